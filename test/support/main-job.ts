import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProvider } from './provider.ts';
import { cleanUp, makeSandbox } from './sandbox.ts';

export async function provide(adapter: string, script) {
  const provider = await startProvider(adapter, script);
  cleanUp(provider.close);
  return provider;
}

/** A sandbox whose one model, `p/m`, follows `script`, and whose new rooms have one seat. */
export async function soloSandbox(script = undefined, config = {}) {
  const provider = await provide('openai-chat', script);
  const sandbox = makeSandbox({
    config: { defaultProvider: 'p', providers: { p: provider.config }, defaultTeam: 'Solo', ...config },
    files: { 'notes.txt': 'one\n' },
  });
  return { sandbox, provider };
}

/** A script whose answers wait until `release` is called. */
export function heldScript(answer: object = { text: 'Done.' }) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = () => resolve(answer);
  });
  return { script: () => released, release };
}

/** A lead on a Chat provider mends a file and asks a reviewer on an Anthropic provider, who reads it and answers. */
export async function mainJobSandbox() {
  const call = (name, input) => ({ calls: [{ name, input }] });
  const inTurn = (answers) => (request) =>
    answers[request.messages.filter(({ role }) => role === 'assistant').length] ?? {};
  const lead = await provide('openai-chat', (request) => {
    if (request.last.includes('It adds now')) return { text: 'Fixed, and the reviewer agrees.' };
    return inTurn([
      call('read', { path: 'add.js' }),
      call('edit', { path: 'add.js', edits: [{ oldText: 'a - b', newText: 'a + b' }] }),
      call('say', { to: 'reviewer', text: 'Please check add.js.' }),
    ])(request);
  });
  const usage = { input: 70, cacheRead: 900, cacheWrite: 40, output: 11 };
  const reviewer = await provide(
    'anthropic',
    inTurn([
      { ...call('read', { path: 'add.js' }), usage },
      { text: 'It adds now.', usage },
    ]),
  );
  const agents = [
    { name: 'lead', model: 'chat/m' },
    { name: 'reviewer', model: 'claude/m', access: 'read' },
  ];
  const sandbox = makeSandbox({
    config: {
      defaultProvider: 'chat',
      providers: { chat: lead.config, claude: reviewer.config },
      teams: [{ name: 'Pair', agents }],
      defaultTeam: 'Pair',
    },
    files: { 'add.js': 'export const add = (a, b) => a - b;\n' },
  });
  const isMended = () =>
    readFileSync(join(sandbox.workspace, 'add.js'), 'utf8') === 'export const add = (a, b) => a + b;\n';
  return { sandbox, lead, reviewer, isMended };
}
