import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits, undoEdits, yieldToOwn } from '../../main/codex/own-config.ts';
import { addMarked, parseToml, removeMarked, valueAt } from '../../main/codex/toml-edit.ts';
import { writeOwn } from '../support/chatgpt.ts';
import { makeSandbox } from '../support/sandbox.ts';

const KEYS = {
  model_provider: 'roundtable',
  'model_providers.roundtable': { name: 'Roundtable', http_headers: { 'x-token': 't' } },
  'agents.default_subagent_model': 'p/m',
  'features.multi_agent_v2.multi_agent_mode_hint_text': 'Say "yes" # always,\n[agents]\\ é\u2028\x7f',
};

const PIECES = [
  '# My settings, ünïcode and all',
  'model = "gpt-5.5"   # the usual',
  'notes = """\n[agents]\nmodel_provider = "quoted"\n"""',
  'big = 9007199254740993',
  '',
  '[model_providers]',
  '[model_providers.mine]\nname = "Mine"',
  '  [ "agents" ] # spaced\n  max_depth = 2',
  '[agents.reviewer]\ndescription = "Reviews"',
  '[features]\nhooks = true',
  '[features.multi_agent_v2]',
  '[[skills.config]]\npath = "a"',
];

test('whatever the file looks like, our keys land and taking them out restores it', () => {
  const files = fc
    .tuple(
      fc.constantFrom('', '\uFEFF', '#:schema x\n'),
      fc.subarray(PIECES),
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
    )
    .map(([start, pieces, eol, ends]) => (start + pieces.join('\n') + (ends ? '\n' : '')).replaceAll('\n', eol));
  fc.assert(
    fc.property(files, (text) => {
      const edited = Object.entries(KEYS).reduce((sofar, [key, value]) => addMarked(sofar, key, value), text);
      for (const [key, value] of Object.entries(KEYS)) expect(valueAt(parseToml(edited), key)).toEqual(value);
      expect(parseToml(edited)).toMatchObject(parseToml(text));
      if (text.includes('\r\n')) expect(edited).not.toMatch(/(?<!\r)\n/);
      expect(removeMarked(edited)).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a line that was only reformatted is still ours, and one with a new value is theirs', () => {
  const edited = addMarked('a = 1\r\n', 'model_provider', 'roundtable');
  expect(removeMarked(edited.replace('model_provider = "roundtable"', "  model_provider='roundtable'  "))).toBe(
    'a = 1\r\n',
  );
  expect(removeMarked(edited.replace('"roundtable"', '"ollama"'))).toBe('model_provider = "ollama"\r\na = 1\r\n');
});

describe('on disk', () => {
  const start = (content?: string | Buffer) => {
    const sandbox = makeSandbox();
    const file =
      content === undefined ? join(sandbox.userHome, '.codex/config.toml') : writeOwn(sandbox, 'config.toml', content);
    return { sandbox, file };
  };

  test.each([
    ['model_provider = "mine"', /sets model_provider/],
    ['[model_providers.roundtable]\nname = "Mine"', /sets model_providers.roundtable/],
    ['agents = { max_depth = 2 }', /inline table where agents.default_subagent_model belongs/],
    ['a = 1\nb = "secret', /line 2(?!.*secret)/s],
    [Buffer.from('\uFEFFa = 1', 'utf16le'), /UTF-8/],
  ])('%s is refused untouched', (content, message) => {
    const { sandbox, file } = start(content);
    expect(() => applyEdits(sandbox, KEYS)).toThrow(message);
    expect(readFileSync(file)).toEqual(Buffer.from(content));
    expect(undoEdits(sandbox)).toBeUndefined();
  });

  test("the person's own values win, and a model of theirs never gets an effort of ours", () => {
    const { file } = start('[agents]\ndefault_subagent_model = "mine"\n[features]\nmulti_agent_v2 = true');
    const { keys, notes } = yieldToOwn(file, {
      'agents.default_subagent_model': 'p/m',
      'agents.default_subagent_reasoning_effort': 'high',
      'agents.max_depth': 2,
      'features.multi_agent_v2.enabled': false,
    });
    expect(keys).toEqual({ 'agents.max_depth': 2 });
    expect(notes).toEqual([
      expect.stringContaining('default_subagent_model'),
      expect.stringContaining('multi_agent_v2'),
    ]);
  });

  test('a file that was not there goes again, unless the person added to it', () => {
    const { sandbox, file } = start();
    applyEdits(sandbox, KEYS);
    applyEdits(sandbox, { model_provider: 'roundtable' });
    expect(Object.keys(parseToml(readFileSync(file, 'utf8')))).toEqual(['model_provider']);
    undoEdits(sandbox);
    expect(existsSync(file)).toBe(false);

    applyEdits(sandbox, KEYS);
    writeFileSync(file, 'model = "mine"\n', { flag: 'a' });
    undoEdits(sandbox);
    expect(readFileSync(file, 'utf8')).toBe('model = "mine"\n');
  });

  test.skipIf(process.platform === 'win32')(
    'a link into a dotfiles folder stays a link, and is private until undone',
    () => {
      const { sandbox, file } = start();
      const target = writeOwn(sandbox, 'dotfiles/codex.toml', 'a = 1\n');
      chmodSync(target, 0o640);
      symlinkSync(target, file);
      applyEdits(sandbox, KEYS);
      expect(readFileSync(target, 'utf8')).toContain('roundtable');
      expect(statSync(target).mode & 0o777).toBe(0o600);
      undoEdits(sandbox);
      expect([lstatSync(file).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
      expect(readFileSync(target, 'utf8')).toBe('a = 1\n');
    },
  );
});
