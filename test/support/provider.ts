// A scripted model provider on loopback. It speaks one vendor's wire API and refuses what that vendor would.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { anthropic } from './provider-anthropic.ts';
import { chat } from './provider-chat.ts';
import { google } from './provider-google.ts';
import { ollama } from './provider-ollama.ts';
import { azure, responses } from './provider-responses.ts';

export const WIRES = {
  'openai-chat': chat,
  'openai-responses': responses,
  anthropic,
  google,
  'ollama-native': ollama,
  'azure-openai': azure,
};

const USAGE = { input: 100, cacheRead: 0, cacheWrite: 0, output: 20 };

/** A text that is given as a list is sent in exactly those pieces; a string goes word by word. */
const piecesOf = (text = []) => (Array.isArray(text) ? text : (text.match(/\s*\S{1,24}|\s+/gu) ?? []));

/**
 * `script(request)` gets `{model, effort, system, messages, last, tools, declared, body, raw, url, headers, signal}`.
 * A tool in a namespace is called `namespace__name` on every wire. The script answers with one of:
 *
 * - `{thinking?, text?, calls?: [{name, input, id?}], usage?, stop?: 'length', paceMs?, edit?}`. `input` is an object,
 *   or a string for a freeform tool. `edit(frames)` rewrites the stream; a frame may be an async function to wait on.
 * - `{status, message?, body?, headers?}`, an HTTP error.
 * - `{fault: 'stall' | 'drop' | 'garbage'}`, after whatever `text` is given.
 *
 * `requests` holds the accepted requests, and `refused` the reason for each other one.
 */
export async function startProvider(adapter, script = (_request): object => ({ text: 'Done.' })) {
  const wire = WIRES[adapter];
  const key = `sk-test-${randomBytes(12).toString('hex')}`;
  const requests = [];
  const refused = [];
  const totals = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  /** What the provider has signed, by signature. */
  const signed = new Map();
  const sign = (content = '') => {
    const signature = randomBytes(48).toString('base64');
    signed.set(signature, content);
    return signature;
  };

  function fail(res, { status, message = 'Scripted failure.', body = wire.error(status, message), headers = {} }) {
    res.writeHead(status, { 'content-type': 'application/json', ...headers });
    res.end(typeof body === 'string' ? body : JSON.stringify(body));
  }

  function refuse(res, status, message) {
    refused.push(message);
    fail(res, { status, message });
  }

  async function stream(res, answer, request) {
    const usage = wire.reports({ ...USAGE, ...answer.usage });
    const reply = {
      thinking: piecesOf(answer.thinking),
      text: piecesOf(answer.text),
      calls: (answer.calls ?? []).map(({ id = `call_${randomBytes(8).toString('hex')}`, name, input = {} }) => {
        const object = typeof input === 'string' ? { input } : input;
        return { id, name, input, object, pieces: piecesOf(JSON.stringify(object)) };
      }),
      cutOff: answer.stop === 'length',
      usage,
    };
    const { body, ending } = wire.frames(reply, request, sign);
    const frames = answer.fault ? body : [...body, ...ending];
    res.writeHead(200, { 'content-type': wire.contentType ?? 'text/event-stream' }).flushHeaders();
    for (const frame of answer.edit?.(frames) ?? frames) {
      if (answer.paceMs) await sleep(answer.paceMs);
      if (request.signal.aborted) return;
      if (typeof frame === 'function') await frame(res);
      else res.write(frame);
    }
    if (answer.fault === 'stall') return;
    if (answer.fault === 'drop') return res.socket.end();
    if (answer.fault === 'garbage') return res.end('data: {"choices": [{\u0000<html>\n\n');
    for (const kind of Object.keys(totals)) totals[kind] += usage[kind];
    res.end();
  }

  async function serve(req, res) {
    const closed = new AbortController();
    res.on('close', () => closed.abort());
    const request = { raw: await readText(req), url: req.url, headers: req.headers, signal: closed.signal };
    if (req.method !== 'POST' || !wire.path.test(req.url)) return refuse(res, 404, `No route ${req.url}.`);
    if (wire.keyOf && !provider.keys.includes(wire.keyOf(req.headers))) return refuse(res, 401, 'Incorrect API key.');
    try {
      request.body = JSON.parse(request.raw);
      Object.assign(request, wire.read(request, signed));
    } catch (error) {
      return refuse(res, 400, error.message);
    }
    request.tools = request.declared.map(({ name }) => name);
    request.last = request.messages.at(-1)?.text ?? '';
    requests.push(request);
    const answer = await script(request);
    return answer.status ? fail(res, answer) : stream(res, answer, request);
  }

  const server = createServer((req, res) =>
    serve(req, res).catch((error) => {
      if (req.destroyed && !req.complete) return;
      console.error('The provider script failed:', error);
      if (res.headersSent) res.destroy();
      else refuse(res, 400, `The script failed: ${error.message}`);
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const provider = {
    config: {
      adapter,
      baseUrl: `http://127.0.0.1:${server.address().port}${wire.base}`,
      apiKey: key,
      models: ['m'],
      liveModels: false,
      contextWindow: 200_000,
      reasoningEfforts: ['low', 'medium', 'high'],
      modelCosts: { m: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 } },
    },
    /** The keys that it accepts. */
    keys: [key],
    requests,
    refused,
    signed,
    totals,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return provider;
}
