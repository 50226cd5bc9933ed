import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../settings/settings.ts';
import { AGENTS, MESSAGE, MODELS, nextTurn, SAMPLE } from './script.ts';

/** About the pace of a real model, so that there is something to watch. */
const WORD_MS = 25;

interface ChatRequest {
  model: string;
  messages: { role: string; content: unknown }[];
}

/** The demo's models: a script behind a Chat Completions endpoint on loopback. All the rest of the way is real. */
export class Demo {
  readonly #settings: Settings;
  readonly #key = randomUUID();
  #server: Promise<Server> | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async prepare(workspace: string) {
    const files = Object.entries(SAMPLE).map(([name, content]) => writeFile(join(workspace, name), content));
    await Promise.all([this.start(), ...files]);
    return { agents: AGENTS, message: MESSAGE };
  }

  async start(): Promise<void> {
    this.#server ??= this.#listen();
    await this.#server;
  }

  async close(): Promise<void> {
    (await this.#server)?.close().closeAllConnections();
  }

  async #listen(): Promise<Server> {
    const server = createServer((request, response) => {
      if (request.headers.authorization !== `Bearer ${this.#key}`) response.writeHead(401).end();
      else respond(request, response).catch(() => response.destroy());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.#settings.addProvider('demo', {
      adapter: 'openai-chat',
      baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      apiKey: this.#key,
      models: MODELS,
      contextWindow: 32_000,
      reasoningEfforts: [],
      modelCosts: Object.fromEntries(MODELS.map((model) => [model, { input: 0, output: 0 }])),
    });
    return server;
  }
}

const tokensIn = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);

async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = (await json(request)) as ChatRequest;
  const { model, messages } = body;
  const results = messages
    .slice(messages.findLastIndex(({ role }) => role !== 'tool') + 1)
    .map(({ content }) => String(content));
  const turn = nextTurn(model, messages.filter(({ role }) => role === 'assistant').length, results);

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (delta: object, finish: object = {}) =>
    response.write(`data: ${JSON.stringify({ model, choices: [{ index: 0, delta, ...finish }] })}\n\n`);
  const type = async (text: string | undefined, deltaOf: (word: string) => object) => {
    for (const word of text?.match(/\s*\S+/g) ?? []) {
      await sleep(WORD_MS);
      send(deltaOf(word));
    }
  };
  await type(turn.thinking, (word) => ({ reasoning_content: word }));
  await type(turn.text, (word) => ({ content: word }));
  for (const [index, { name, input }] of (turn.calls ?? []).entries()) {
    send({ tool_calls: [{ index, id: `call_${randomUUID()}`, type: 'function', function: { name, arguments: '' } }] });
    await type(JSON.stringify(input), (word) => ({ tool_calls: [{ index, function: { arguments: word } }] }));
  }
  send({}, { finish_reason: turn.calls ? 'tool_calls' : 'stop' });
  const usage = { prompt_tokens: tokensIn(body), completion_tokens: tokensIn(turn) };
  response.end(`data: ${JSON.stringify({ model, choices: [], usage })}\n\ndata: [DONE]\n\n`);
}
