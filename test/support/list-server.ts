import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { cleanUp } from './sandbox.ts';

/** A JSON server on loopback. `answer({url, headers, body})` gives a body, or `{status, body, headers}`. */
export async function startListServer(answer) {
  const requests = [];
  const server = createServer(async (req, res) => {
    const request = {
      url: new URL(req.url, origin),
      headers: req.headers,
      body: JSON.parse((await text(req)) || '{}'),
    };
    requests.push(request);
    const given = await answer(request);
    const { status = 200, body, headers = {} } = given.status ? given : { body: given };
    res.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, requests };
}

const OLLAMA_MODELS = {
  'qwen3:8b': ['qwen3', 40_960, ['completion', 'tools', 'thinking']],
  'llava:7b': ['llama', 4_096, ['completion', 'vision']],
  'nomic-embed-text': ['nomic-bert', 2_048, ['embedding']],
};

/** Ollama's `/api/tags` and `/api/show`. */
export function ollamaAnswers({ url, body }) {
  if (url.pathname === '/api/tags') return { models: Object.keys(OLLAMA_MODELS).map((name) => ({ name })) };
  if (url.pathname !== '/api/show') return { status: 404, body: '404 page not found' };
  const [family, window, capabilities] = OLLAMA_MODELS[body.model];
  return { capabilities, model_info: { 'general.architecture': family, [`${family}.context_length`]: window } };
}
