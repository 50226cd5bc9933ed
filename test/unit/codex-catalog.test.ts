import { expect, test } from 'vitest';
import { ownCatalog, seatCatalog } from '../../main/codex/catalog.ts';
import { Config } from '../../main/contract/config.ts';

const levels = (...efforts) => efforts.map((effort) => ({ effort, description: effort }));
const binary = (version: string) => ({
  path: '/opt/codex',
  version,
  models: [
    {
      slug: 'code',
      tool_mode: 'code_mode_only',
      base_instructions: 'Use exec.',
      supported_reasoning_levels: levels('high'),
    },
    {
      slug: 'plain',
      base_instructions: 'You are Codex, based on GPT-5. Work.',
      supported_reasoning_levels: levels('high'),
    },
  ],
});
const model = (id: string, efforts: string[]) => {
  const [provider, name] = id.split('/');
  return { id, provider, name, efforts, contextWindow: 1_000, vision: false, chatgpt: false };
};
const config = Config.parse({ combos: { c: { targets: [], defaultEffort: 'max' } } });
const models = [
  model('combo/c', ['low', 'xhigh', 'max', 'ultra']),
  model('p/top', ['max', 'ultra']),
  model('p/none', []),
];

const ladders = ({ models: entries }) =>
  entries
    .slice(0, 3)
    .map((entry) => [
      entry.supported_reasoning_levels.map(({ effort }) => effort).join(),
      entry.default_reasoning_level,
    ]);

test.each(['0.99.0', '0.137.9', '0.138.0-alpha.1'])('Codex %s gets only the efforts that it can read', (version) => {
  const catalog = ownCatalog(binary(version), config, models);
  expect(ladders(catalog)).toEqual([
    ['low,xhigh', 'xhigh'],
    ['low,medium,high', 'high'],
    ['', null],
  ]);
  expect(catalog.notes).toEqual([
    expect.stringMatching(`^Codex ${version} at /opt/codex .*\nRemoved max, ultra from combo/c, p/top.$`),
  ]);
  expect(JSON.stringify(seatCatalog(binary(version), config, models).models)).not.toMatch(/"(max|ultra)"/);
});

test.each(['0.138.0', '0.143.0', '1.0.0'])('Codex %s keeps max and ultra, though it lists neither', (version) => {
  const catalog = ownCatalog(binary(version), config, models);
  expect(ladders(catalog)).toEqual([
    ['low,xhigh,max,ultra', 'max'],
    ['max,ultra', 'max'],
    ['', null],
  ]);
  expect(catalog.notes).toEqual([]);
});

test("the person's Codex keeps its own entries, and routed ones get its prompt for ordinary tools", () => {
  const entries = ownCatalog(binary('1.0.0'), config, models).models;
  expect(entries.slice(3)).toMatchObject(binary('1.0.0').models);
  expect(entries.map(({ visibility }) => visibility)).toEqual(['list', 'list', 'list', 'hide', 'hide']);
  expect(entries[0]).toMatchObject({ base_instructions: 'You are Codex. Work.', input_modalities: ['text'] });
});
