import { expect, test, vi } from 'vitest';
import { codexLogin, startChatgpt } from '../support/chatgpt.ts';
import { ciphertext, startBackend } from '../support/chatgpt-backend.ts';
import { calls, inTurn, startEngine } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

vi.mock('../../main/proxy/outbound.ts', async (original) =>
  (await import('../support/chatgpt-backend.ts')).redirected(await original()),
);

const TASK = 'Count the quokkas.';

/** Spawns a routed child with the tool on offer, and encrypts the task where that tool's schema asks for it. */
function spawn({ declared }) {
  const { name, schema } = declared.find((tool) => tool.name.endsWith('spawn_agent'));
  const { message, task_name } = schema.properties;
  return calls(name, {
    model: 'child/m',
    message: message.encrypted ? ciphertext() : TASK,
    ...(task_name && { task_name: 'helper' }),
  });
}

async function delegate(config) {
  const [accounts, backend, child] = await Promise.all([
    startChatgpt(),
    startBackend(inTurn(spawn)),
    startProvider('anthropic'),
  ]);
  cleanUp(() => child.close());
  const sandbox = makeSandbox({ env: accounts.env, config: { providers: { child: child.config }, ...config } });
  backend.keys.push(codexLogin(sandbox, 'person').tokens.access_token);
  const room = await startEngine(sandbox).createRoom([{ name: 'lead', model: 'gpt-6.2-sol', delegate: true }]);
  await room.ask('Go.');
  expect([...backend.refused, ...child.refused]).toEqual([]);
  return { backend, child, steps: await room.steps() };
}

test.each([
  ['by default, on v1', {}, 'multi_agent_v1__spawn_agent'],
  ['on v2 with plaintext messages', { multiAgentMode: 'v2-plaintext' }, 'roundtable_agents__roundtable_spawn_agent'],
])("a ChatGPT seat's routed child reads its task %s", async (_, config, tool) => {
  const { backend, child } = await delegate(config);
  expect(backend.requests[0].tools).toContain(tool);
  expect(child.requests.map(({ last }) => last)).toEqual([expect.stringContaining(TASK)]);
});

test('on plain v2 the child is refused, and the trace says why', async () => {
  const { child, steps } = await delegate({ multiAgentMode: 'v2' });
  expect(child.requests).toEqual([]);
  expect(steps.find(({ ending }) => ending === 'failed').text).toContain('ChatGPT encrypted');
});
