import { afterEach, expect, test, vi } from 'vitest';
import { composeTool } from '../../../main/workspace/tools/compose.ts';
import { openWorkspace } from '../../support/workspace.ts';

afterEach(() => vi.useRealTimers());

const run = (code, { call = async () => ({ text: 'ok' }), signal = new AbortController().signal } = {}) =>
  composeTool(['read']).run({ uses: ['read'], code }, { call, signal });

test('a script calls the tools that it lists, and only its value comes back', async () => {
  const lead = openWorkspace({ files: { a: 'oné', b: 'two' } }).seat();
  const code = `
    const paths = (await tools.search({})).split('\\n');
    const failure = await tools.read({ path: 'c' }).catch((error) => error.message.slice(0, 16));
    return [await Promise.all(paths.map((path) => tools.read({ path }))), failure, typeof tools.bash];`;
  expect(await lead.compose({ uses: ['read', 'search'], code })).toEqual({
    text: '[["oné","two"],"c does not exist","undefined"]',
    note: '4 calls',
  });
  await expect(lead.compose({ uses: ['compose'], code: '' })).rejects.toThrow('cannot call "compose"');
});

test('it has no I/O of its own', async () => {
  const { text } = await run(
    'return [typeof process, typeof require, typeof fetch, typeof std, await import("node:fs").catch(() => "none")].join()',
  );
  expect(text).toBe('undefined,undefined,undefined,undefined,none');
});

test.each([
  ['return (', 'SyntaxError'],
  ['throw new Error("mine")', 'Error: mine'],
  ['await new Promise(() => {})', 'nothing will settle'],
  ['const f = () => f() + 1; f()', /stack/i],
  ['const all = []; for (let n = 0; n < 65; n++) all.push(new Uint8Array(2 ** 20))', /memory|64 MiB/],
  ['return "x".repeat(65_537)', '64 KiB'],
  ['for (let n = 0; n < 65; n++) await tools.read()', 'over 64 calls'],
  ['for (;;) tools.read()', 'over 64 calls'],
])('%s is refused', (code, message) => expect(run(code)).rejects.toThrow(message));

test('it can go up to each limit, 8 calls at a time', async () => {
  let [active, most] = [0, 0];
  const call = async () => {
    most = Math.max(most, ++active);
    await vi.waitUntil(() => most >= 8, { interval: 1 });
    await new Promise((resolve) => setTimeout(resolve, 5));
    active--;
    return { text: 'x'.repeat(1024) };
  };
  const code =
    'const big = new Uint8Array(48 * 2 ** 20); return (await Promise.all(Array.from({ length: 64 }, () => tools.read()))).join("")';
  expect((await run(code, { call })).text).toHaveLength(65_536);
  expect(most).toBe(8);
});

test('an endless loop leaves the engine free, and ends with a cut or after 120 seconds', async () => {
  const cut = new AbortController();
  const call = async () => ({ text: String(setTimeout(() => cut.abort(new Error('cut')), 20)) });
  await expect(run('await tools.read(); for (;;);', { call, signal: cut.signal })).rejects.toThrow('cut');

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const endless = run('for (;;);');
  vi.advanceTimersByTime(120_000);
  await expect(endless).rejects.toThrow('120 seconds');
});
