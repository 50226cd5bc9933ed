import { expect, test } from 'vitest';
import { calls, inTurn, startRoom } from '../../support/engine.ts';

test("a seat that leaves one of OpenAI's models keeps its thread, its tools and its running command", async () => {
  const script = inTurn(calls('bash', { command: 'sleep 100', wait: 0 }), {}, calls('ps', {}), {}, {});
  const { room, providers } = await startRoom({
    lead: { script, model: 'lead/gpt-5.5', provider: { models: ['gpt-5.5', 'm'] } },
  });
  await room.ask('Start it');
  await room.call('seat.save', { agent: { name: 'lead', model: 'lead/m' } });
  await room.ask('Is it running?');
  const [first, , , last] = providers.lead.requests;
  expect(first.tools).toContain('apply_patch');
  expect(last).toMatchObject({ model: 'm', tools: first.tools, last: expect.stringContaining('sleep 100') });
  expect(last.messages.slice(0, 1)).toEqual(first.messages);

  await room.call('seat.reset', { name: 'lead' });
  await room.ask('And afresh?');
  expect(providers.lead.requests.at(-1).tools).not.toContain('apply_patch');
});
