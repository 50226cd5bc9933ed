import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clockOf } from '../../renderer/inspector/clock.ts';
import { asPrinted, piecesOf } from '../../renderer/inspector/output.ts';
import { rowsOf } from '../../renderer/inspector/rows.ts';
import { relativeTo, shortPath } from '../../renderer/paths.ts';
import { isSlowToParse, splitBlocks } from '../../renderer/room/conversation/markdown-blocks.ts';
import { requestRow } from '../support/requests.ts';

const textsOf = (markdown) => splitBlocks(markdown).map(({ text }) => text);

test('streaming markdown is cut between blocks, never inside a fence or a list item', () => {
  expect(textsOf('One\n\n````\na\n\n```\n\nb\n````\n\n- item\n\n  more\n\n~~~\nopen\n\nstill')).toEqual([
    'One\n\n',
    '````\na\n\n```\n\nb\n````\n\n',
    '- item\n\n  more\n\n',
    '~~~\nopen\n\nstill',
  ]);
});

test('a line that only looks like a fence opens or closes none', () => {
  expect(textsOf('```a``` b\n\nc')).toHaveLength(2);
  expect(textsOf('```\n```js\n\ncode\n```')).toHaveLength(1);
});

test('pasted data is too slow to parse, unless it is fenced; a long report is not', () => {
  const json = JSON.stringify(Array.from({ length: 2_000 }, (_, id) => ({ id, line_items: [1] })));
  const report = '## Finding\n\n- **One** thing in `some_file.ts`, and a sentence or two that say why it matters.\n\n';
  const texts = [json, `\`\`\`a\`\`\`\n${json}`, `\`\`\`json\n${json}\n\`\`\``, report.repeat(400)];
  expect(texts.map(isSlowToParse)).toEqual([true, true, false, false]);
});

test("a step's text is cut only after whole lines, whatever ends them", () => {
  const text = 'a\r\nb\u2028c\n'.repeat(150);
  expect(piecesOf(text).map((piece) => piece.text)).toEqual([text.slice(0, 700), text.slice(700)]);
  expect(piecesOf('')).toEqual([]);
});

test("a command's output reads as a terminal would leave it", () => {
  expect(asPrinted('\u001b[32mok\u001b[0m\r\n10%\r55%\r100%\r\n\ndone')).toBe('ok\n100%\n\ndone');
});

test('more text loses nothing and changes only the last block', () => {
  const markdown = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\n\n', '```', '~~~', '`'), maxLength: 30 });
  const property = fc.property(markdown, markdown, (start, more) => {
    const [settled, grown] = [textsOf(start).slice(0, -1), textsOf(start + more)];
    expect(grown.join('')).toBe(start + more);
    expect(grown.slice(0, settled.length)).toEqual(settled);
  });
  fc.assert(property, { seed: 1 });
});

const capped = requestRow({ reasons: [{ rule: 'cap', text: 'The cap is high.' }] });
const scout = { parent: 2, subagent: 'scout' };
const STEPS = [
  { kind: 'request', request: requestRow() },
  { kind: 'tool_call', tool: 'spawn_agent', subject: 'scout' },
  { kind: 'tool_call', tool: 'read', subject: 'a.ts', seat: 'reviewer' },
  { kind: 'request', request: capped, ...scout },
  { kind: 'tool_result', call: 3, ok: false, text: 'No such file.', seat: 'reviewer' },
  { kind: 'request', request: capped, ...scout },
].map((step, place) => ({ id: place + 1, seat: 'lead', text: '', ...step }));

const shown = (filter, steps = STEPS) =>
  rowsOf(steps, { view: 'Activity', seat: null, query: '', ...filter }).map(
    ({ step, depth, heading = '' }) => `${'>'.repeat(depth)}${step.id}${heading}`,
  );

test("the trace nests a sub-agent under its spawn, and shows a cap's change once", () => {
  expect(shown({})).toEqual(['2lead', '>4', '3reviewer']);
  expect(shown({ view: 'Everything' })).toEqual(['1lead', '2', '>4', '>6', '3reviewer']);
  expect(shown({}, STEPS.slice(3))).toEqual(['4lead / scout']);
});

test('the trace is filtered by view, seat and words, but keeps the row that was asked for', () => {
  expect(shown({ view: 'Problems' })).toEqual(['3reviewer']);
  expect(shown({ query: ' NO such' })).toEqual(['3reviewer']);
  expect(shown({ seat: 'reviewer', keep: 1 })).toEqual(['1lead', '3reviewer']);
});

test("the trace's clock skips a night's pause, but not a short wait or a long command", () => {
  const night = 36_000;
  const spans = [[1, 5], [35, 400], [40, 41], [400 + night, 410 + night], [411 + night], [900 + night, 901 + night]];
  const steps = spans.map(([from, to]) => ({ at: from * 1_000, endedAt: to && to * 1_000 }));
  const clock = clockOf(steps, 0);
  expect(steps.map(({ at }) => clock(at) / 1_000)).toEqual([1, 35, 40, 400, 411, 900]);
});

test('paths are shortened and made relative on every platform', () => {
  expect(['/srv/code/app', 'C:\\Users\\me\\app', '/srv/app'].map(shortPath)).toEqual([
    '…/code/app',
    '…\\me\\app',
    '/srv/app',
  ]);
  expect(relativeTo('/srv/app', '/srv/app/src/a.ts')).toBe('src/a.ts');
  expect(relativeTo('/srv/app', '/srv/apple/a.ts')).toBeUndefined();
});
