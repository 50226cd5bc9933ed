// The real Codex on its own, with a scripted Responses provider in the proxy's place, to see just what it sends.
import { Codex } from '../../main/codex/codex.ts';
import { Settings } from '../../main/settings/settings.ts';
import { startProvider } from './provider.ts';
import { cleanUp, type Sandbox } from './sandbox.ts';

const TOOL = {
  type: 'function',
  name: 'look',
  description: 'Looks.',
  inputSchema: { type: 'object', properties: {} },
};

export async function startCodex({ home, env }: Sandbox, script = undefined) {
  const proxy = await startProvider('openai-responses', script);
  // The proxy takes whatever bearer Codex sends, or none.
  proxy.keys.includes = () => true;
  const settings = new Settings({ home, env });
  const codex = new Codex({ home, env, settings, proxyUrl: async () => proxy.config.baseUrl });
  cleanUp(async () => {
    await codex.close();
    settings.close();
    await proxy.close();
  });
  const options = (model: string, more = {}) =>
    codex.threadOptions({ model, effort: null, reasoningSummary: 'auto', token: 'seat', delegation: null, ...more });

  /** One turn on a new thread. `heard` is every notification meanwhile. */
  async function turn(model: string, more = {}) {
    const server = await codex.server();
    const heard = [];
    const stop = server.onNotification((notification) => heard.push(notification));
    const { thread } = await server.request('thread/start', {
      ...(await options(model, more)),
      baseInstructions: 'You are a seat.',
      dynamicTools: [TOOL],
    });
    const ended = new Promise((resolve) =>
      server.onNotification(({ method, params }) => {
        if (method === 'turn/completed' && params.threadId === thread.id) resolve(params.turn);
      }),
    );
    await server.request('turn/start', {
      threadId: thread.id,
      input: [{ type: 'text', text: 'Go.', text_elements: [] }],
    });
    const { status, error } = await ended;
    stop();
    return { status, error, heard, request: proxy.requests.at(-1) };
  }
  return { codex, settings, proxy, options, turn };
}
