// Each folder of test/fixtures is a data folder as a release wrote it. They never change.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../support/engine.ts';
import { startProvider } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures');

async function open(format) {
  const provider = await startProvider('openai-chat', () => ({ text: 'Carrying on.' }));
  cleanUp(() => provider.close());
  const sandbox = makeSandbox({ files: { 'hours.txt': 'opens at 8\n' }, env: { LEAD_KEY: provider.config.apiKey } });
  cpSync(join(FIXTURES, format), sandbox.home, { recursive: true });
  const engine = startEngine(sandbox);
  async function carryOn(room) {
    await room.call('room.configure', { settings: { workspace: sandbox.workspace } });
    await engine.call('settings.update', { patch: { providers: { lead: { baseUrl: provider.config.baseUrl } } } });
    await room.call('room.continue');
    return room.rest();
  }
  const roomCalled = async (name) => engine.inRoom((await engine.call('room.get', { room: name })).id);
  return { engine, sandbox, roomCalled, carryOn };
}

test.each(readdirSync(FIXTURES))('a data folder of %s opens whole, and its work goes on', async (format) => {
  const { engine, sandbox, roomCalled, carryOn } = await open(format);
  expect(existsSync(join(sandbox.home, `roundtable.db.${format}.backup`))).toBe(
    format !== readdirSync(FIXTURES).at(-1),
  );
  expect(await engine.call('settings.get', {})).toMatchObject({
    problem: null,
    config: { effortCap: 'high', teams: [{ name: 'Pair' }] },
  });
  const room = await roomCalled('Opening hours');
  expect(await room.call('room.get')).toMatchObject({
    settings: { goal: 'Keep the hours right.', budgets: { cost: 2 } },
    seats: [{ agent: { model: 'lead/m' }, state: 'paused' }, { agent: { access: 'read' } }],
    exchange: { number: 14, pause: { cause: 'interrupted' } },
  });
  const said = await room.said();
  expect([said.length, said[3]]).toEqual([29, 'lead → you: Fixed: the café opens at 8.']);
  const { images } = (await room.call('room.lines')).find((line) => line.images);
  expect(await engine.call('image.get', { id: images[0].id })).toMatch(/^data:image\/png/);
  expect(await engine.call('rooms.search', { query: 'cafe' })).toHaveLength(1);
  expect(await room.steps(1)).toContainEqual(expect.objectContaining({ tool: 'edit', subject: 'hours.txt' }));
  expect((await engine.call('usage.report', { room: room.id })).total).toMatchObject({
    requests: 17,
    input: 1_600,
    output: 320,
  });

  expect(await carryOn(room)).toMatchObject({ exchange: { number: 14, outcome: 'complete' } });
  await room.call('changes.undo', { exchange: 1 });
  expect(readFileSync(join(sandbox.workspace, 'hours.txt'), 'utf8')).toBe('opens at 9\n');
});

test("format 2 keeps a held answer, and a room's own cap", async () => {
  const { roomCalled, carryOn } = await open('format-2');
  const room = await roomCalled('Menu');
  expect((await room.call('delegation.get')).settings.effortCap).toBe('low');
  await carryOn(room);
  expect((await room.said()).slice(-2)).toEqual(['lead → you: Tea and coffee.', 'lead → you: Carrying on.']);
});
