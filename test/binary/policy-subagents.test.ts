import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_BUDGETS } from '../../main/contract/budgets.ts';
import { totalTokens } from '../../main/contract/usage.ts';
import { calls, inTurn, startRoom } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp } from '../support/sandbox.ts';

const TASK = 'Put the word "fixed" into note.txt.';
const NAMESPACES = { v1: 'multi_agent_v1', v2: 'collaboration' };

async function routed(adapter, script) {
  const provider = await startProvider(adapter, script);
  cleanUp(() => provider.close());
  return provider;
}

const spawn = (surface, input = {}, name = 'helper') =>
  calls(`${NAMESPACES[surface]}__spawn_agent`, {
    message: TASK,
    ...(surface === 'v2' && { task_name: name, fork_turns: 'none' }),
    ...input,
  });

const rowsOf = (engine) => [
  ...new Map(
    engine.events.filter(({ type }) => type === 'request').map(({ request }) => [request.id, request]),
  ).values(),
];
const childrenOf = (engine) =>
  new Set(rowsOf(engine).flatMap(({ subagent, threadId }) => (subagent ? threadId : []))).size;
const textOf = ({ messages }) => messages.map(({ text }) => text).join('\n');

describe.each(['v1', 'v2'])('on %s', (surface) => {
  test('a child on another provider gets its task, works under the cap, and falls back on a 429', async () => {
    const worker = await routed(
      'anthropic',
      inTurn(calls('write', { path: 'note.txt', content: 'fixed\n' }), { status: 429 }),
    );
    const spare = await routed('google', () => ({ text: 'CHILD REPORT' }));
    const lead = (request) => {
      if (textOf(request).includes('CHILD REPORT')) return { text: 'The note is fixed.' };
      return request.messages.at(-1).role === 'tool'
        ? {}
        : spawn(surface, { model: 'worker/m', reasoning_effort: 'high' });
    };
    const { room, engine, sandbox, providers } = await startRoom(
      { lead: { script: lead, delegate: true, effort: 'high' } },
      {
        config: {
          multiAgentMode: surface,
          subagentEffortCap: 'low',
          subagentModelFallback: ['spare/m'],
          providers: { worker: worker.config, spare: spare.config },
        },
      },
    );

    const { exchange } = await room.ask('Have the note fixed.');

    expect(exchange.outcome).toBe('complete');
    expect((await room.said()).at(-1)).toBe('lead → you: The note is fixed.');
    expect(readFileSync(join(sandbox.workspace, 'note.txt'), 'utf8')).toBe('fixed\n');
    expect([worker, spare, providers.lead].flatMap(({ refused }) => refused)).toEqual([]);
    expect(worker.requests[0].last).toContain(TASK);
    expect(worker.requests[0].tools).toContain('write');
    expect(worker.requests[0].tools).not.toContain('say');
    expect(textOf(spare.requests[0])).toContain(TASK);

    const asked = { modelAsked: 'worker/m', effortAsked: 'high', effortSent: 'low' };
    const cap = { rule: 'cap', text: 'The sub-agent cap is low, so high became low.' };
    const fallback = { rule: 'fallback', text: expect.stringContaining('worker/m answered 429') };
    const expected = [
      { ...asked, modelSent: 'worker/m', state: 'done', reasons: [cap] },
      { ...asked, modelSent: 'worker/m', state: 'failed', httpStatus: 429, reasons: [cap] },
      { ...asked, modelSent: 'spare/m', state: 'done', reasons: [fallback, cap] },
    ];
    expect(rowsOf(engine).filter(({ subagent }) => subagent)).toMatchObject(expected);
    expect(new Set(providers.lead.requests.map(({ effort }) => effort))).toEqual(new Set(['high']));

    const steps = await room.steps();
    const { id } = steps.find(({ tool }) => tool === 'spawn_agent');
    const nested = steps.filter(({ parent }) => parent === id);
    expect(nested.filter(({ kind }) => kind === 'request').map(({ request }) => request)).toMatchObject(expected);
    expect(nested.filter(({ kind }) => kind === 'tool_call').map(({ tool }) => tool)).toEqual(['write']);
    const reported = [worker, spare, providers.lead].reduce((sum, { totals }) => sum + totalTokens(totals), 0);
    expect(totalTokens(exchange.usage)).toBe(reported);
  });

  test('a seat that spawns without end is stopped by the defaults', { timeout: 180_000 }, async () => {
    let count = 0;
    let latest: string | undefined;
    const child = await routed('openai-chat', () => ({ text: 'Done.' }));
    const lead = ({ messages }) => {
      const spawned = /"agent_id":"([^"]+)"/.exec(messages.findLast(({ role }) => role === 'tool')?.text ?? '')?.[1];
      if (spawned) {
        latest = spawned;
        return calls('multi_agent_v1__wait_agent', { targets: [spawned] });
      }
      // A v1 child keeps its place until it is closed, so this parent closes each one to go on.
      const close = latest ? calls('multi_agent_v1__close_agent', { target: latest }).calls : [];
      return { calls: [...close, ...spawn(surface, { model: 'child/m' }, `helper_${++count}`).calls] };
    };
    const { room, engine } = await startRoom(
      { lead: { script: lead, delegate: true } },
      { config: { ...(surface === 'v1' && { multiAgentMode: 'v1' }), providers: { child: child.config } } },
    );

    const { exchange } = await room.ask('Go.');

    expect(exchange.pause).toMatchObject({ cause: 'budget', reason: expect.stringContaining('32 sub-agents') });
    expect(childrenOf(engine)).toBe(DEFAULT_BUDGETS.subagents);
  });

  test('the thread limit bounds the children that run at once, and Stop reaches them', async () => {
    const child = await routed('openai-chat', () => ({ fault: 'stall' }));
    const spawns = [1, 2, 3].map((n) => spawn(surface, { model: 'child/m' }, `helper_${n}`));
    const { room, providers } = await startRoom(
      { lead: { script: inTurn(...spawns), delegate: true } },
      { config: { multiAgentMode: surface, maxConcurrentThreadsPerSession: 3, providers: { child: child.config } } },
    );

    await room.send('Go.');
    await expect.poll(() => [providers.lead.requests.length, child.requests.length]).toEqual([4, 2]);
    expect(providers.lead.requests[3].last).toContain('limit');
    expect((await room.until(({ seats }) => seats[0].state === 'waiting')).exchange.outcome).toBeUndefined();

    await room.call('room.stop');
    await expect.poll(() => child.requests.map(({ signal }) => signal.aborted)).toEqual([true, true]);
  });

  test('with the sync on, a child that names nothing gets the preferred model and effort', async () => {
    const child = await routed('openai-chat', () => ({ text: 'Done.' }));
    const preferred = { injectionModel: 'child/m', injectionEffort: 'low', syncCodexSubagentDefaults: true };
    const { room } = await startRoom(
      { lead: { script: inTurn(spawn(surface)), delegate: true, effort: 'high' } },
      { config: { multiAgentMode: surface, ...preferred, providers: { child: child.config } } },
    );
    await room.ask('Go.');
    expect(child.requests.map(({ effort }) => effort)).toEqual(['low']);
  });
});

test('a tree of v2 children that all spawn without end is stopped by the defaults', async () => {
  let count = 0;
  const script = () => ({ ...spawn('v2', {}, `helper_${++count}`), usage: { input: 100_000 } });
  const { room, engine } = await startRoom({ lead: { script, delegate: true } });
  const { exchange } = await room.ask('Go.');
  expect(exchange.pause).toMatchObject({ cause: 'budget', reason: expect.stringContaining('$10') });
  expect(childrenOf(engine)).toBe(DEFAULT_BUDGETS.subagentsAtOnce);
});

test("a change of surface, hint or cap reaches a seat's next request", async () => {
  const { room, engine, providers } = await startRoom({
    lead: { script: () => ({ text: 'Done.' }), delegate: true, effort: 'high' },
  });
  const next = async (update) => {
    await engine.call('delegation.update', update);
    await room.ask('Go.');
    return providers.lead.requests.at(-1);
  };

  expect((await next({})).tools).toContain('collaboration__spawn_agent');
  const hinted = await next({ multiAgentModeHintText: 'Spawn freely.', effortCap: 'medium' });
  expect(hinted.effort).toBe('medium');
  expect(hinted.raw.match(/<multi_agent_mode>[^<]*/g)).toEqual(['<multi_agent_mode>Spawn freely.']);
  expect((await next({ multiAgentMode: 'v1' })).tools).toContain('multi_agent_v1__spawn_agent');
  expect((await next({ multiAgentMode: 'v2' })).tools).toContain('collaboration__spawn_agent');
});
