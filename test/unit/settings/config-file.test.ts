import { existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { JsonText } from '../../../main/settings/json-text.ts';
import { chat, openSettings } from './support.ts';

describe('reading config.json', () => {
  test('a missing file means the defaults, and is not made by reading', () => {
    const { settings, configFile } = openSettings();
    expect([settings.problem, settings.config.theme, existsSync(configFile)]).toEqual([null, 'system', false]);
  });

  test('a file as people save it reads like a clean one', () => {
    const { settings } = openSettings(
      '\uFEFF// mine\r\n{"providers": {"a": {"adapter": " OpenAI-Chat ", "baseUrl": " https://models.test/v1/ ",\r\n' +
        '"apiKey": " secret-key\\n", "models": [" m ",], "contextWindow": null,},},}',
    );
    expect(settings.provider('a')).toMatchObject({ adapter: 'openai-chat', baseUrl: 'https://models.test/v1' });
    expect([settings.keys('a'), settings.defaultModel()]).toEqual([['secret-key'], 'a/m']);
  });

  test.each([
    ['a missing comma', '{\n"theme": "dark"\n"paused": true}', 'line 3: a comma is missing'],
    ['a key without quotes', '{\n"apiKey": sk-secret}', 'line 2: this is not JSON'],
    ['a key set twice', '{"theme": "dark",\n"theme": "light"}', 'line 2: "theme" is set twice'],
    ['a wrong type', '{"budgets": {\n\n"cost": "5"}}', 'line 3: budgets.cost: must be a number, not text'],
    ['a wrong choice', '{"theme": "sk-secret"}', 'theme: must be one of system, light, dark'],
    [
      'a missing field',
      '{"providers": {\n"a": {"adapter": "anthropic"}}}',
      'line 2: providers.a.baseUrl: is missing; give text',
    ],
    ['a misspelt key', '{"providers": {"a": {\n"api_key": "sk-secret"}}}', 'write it as "apiKey"'],
    ['a misspelt route', '{"combos": {"c": {"targets": [{"last_resort": true}]}}}', 'write it as "lastResort"'],
    ["a misspelt agent's model", '{"agents": [{"name": "a", "Model": "a/m"}]}', 'write it as "model"'],
    ['a list', '[]', 'must hold one object'],
    ['a newer format', '{"formatVersion": 2, "providers": 7}', 'a newer Roundtable wrote format 2'],
  ])('%s is named, stops requests and is never written over', (_, text, cause) => {
    const { settings, configFile, text: read } = openSettings(text, { env: { ANTHROPIC_API_KEY: 'a-key-at-hand' } });
    expect(settings.problem).toContain(configFile);
    expect(settings.problem).toContain(cause);
    expect(settings.problem).not.toContain('sk-secret');
    expect(() => settings.defaultModel()).toThrow(cause);
    expect(() => settings.model('anthropic/claude-opus-5')).toThrow(cause);
    expect(() => settings.update({ theme: 'dark' })).toThrow(cause);
    expect(read()).toBe(text);
  });

  test.each([
    [{ providers: { a: chat({ modles: [] }) } }, 'providers.a.modles: "modles" has no effect; did you mean "models"?'],
    [{ providers: { a: chat({ modelCosts: { m: { input: 1, output: 1, cache_read: 1 } } }) } }, '"cacheRead"?'],
    [{ providers: { a: chat({ allow_missing_finish: true }) } }, 'did you mean "allowMissingFinish"?'],
    [{ agents: [{ name: 'a', REASONING_SUMMARY: 'none' }] }, 'did you mean "reasoningSummary"?'],
    [{ providers: { a: chat({ allowMissingFinish: 'yes' }) } }, 'must be true or false, not text, so it has no effect'],
    [{ combos: { c: { stickyLimit: 0, targets: [] } } }, 'combos.c.stickyLimit: must be above 0'],
    [{ combos: { c: { alias: ['x'], targets: [] } } }, 'combos.c.alias: must be text'],
    [{ effortCpa: 'low' }, 'did you mean "effortCap"?'],
    [{ teams: [{ name: 'Mine', agents: [{ name: 'a', acess: 'read' }] }] }, 'did you mean "access"?'],
    [{ providers: { a: chat({ authMode: 'locl' }) } }, 'did you mean "local"?'],
    [{ combos: { c: { strategy: 'round_robin', targets: [] } } }, 'did you mean "round-robin"?'],
    [{ defaultTeam: 'Sollo' }, 'there is no team "Sollo"; use one of "Solo"'],
  ])('a slip is named until it is put right, and the settings stay in force: %j', (config, warning) => {
    const { settings, configFile } = openSettings(config);
    expect([settings.problem, settings.warnings]).toEqual([null, [expect.stringContaining(warning)]]);
    writeFileSync(configFile, '{}');
    settings.refresh();
    expect(settings.warnings).toEqual([]);
  });

  test("another program's keys, and every key of ours, draw no warning", () => {
    const a = chat({ allowPrivateNetwork: true, allowMissingFinish: true, modelAliases: {}, note: '' });
    const combos = { c: { strategy: 'jev', targets: [{ provider: 'a', model: 'm', metered: true }] } };
    const { settings } = openSettings({ providers: { a }, combos, hostname: '', pool: {}, defaultTeam: ' solo ' });
    expect([settings.problem, settings.warnings]).toEqual([null, []]);
  });

  test('UTF-16 is refused by name', () => {
    const { configFile, open } = openSettings();
    writeFileSync(configFile, '\uFEFF{}', 'utf16le');
    expect(open().problem).toContain('save it as UTF-8');
  });

  test('a hand edit applies by itself, and a broken one keeps the last good settings', async () => {
    const { settings, configFile } = openSettings({});
    const changed = vi.fn();
    settings.onChange(changed);
    const good = JSON.stringify({ providers: { a: chat() } });

    writeFileSync(configFile, good);
    await vi.waitFor(() => expect(changed).toHaveBeenCalledOnce(), 10_000);
    writeFileSync(configFile, '{"providers": ');
    await vi.waitFor(() => expect(settings.problem).toContain('line 1'), 10_000);
    expect(settings.defaultModel()).toBe('a/m');
    writeFileSync(configFile, good);
    await vi.waitFor(() => expect(settings.problem).toBeNull(), 10_000);
    expect(changed).toHaveBeenCalledTimes(3);
  });
});

describe('updating config.json', () => {
  test('comments, layout and unknown keys survive', () => {
    const before =
      '\uFEFF{\r\n\t// why\r\n\t"formatVersion": 1,\r\n\t"theme": "dark", /* here */\r\n\t"later": { "x": null }\r\n}\r\n';
    const { settings, text } = openSettings(before);
    settings.update({ theme: 'light' });
    expect(text()).toBe(before.replace('dark', 'light'));
  });

  test('a new file is private and carries the format', () => {
    const { settings, configFile, text } = openSettings();
    settings.update({ budgets: { cost: 5, requests: null } });
    expect(JSON.parse(text())).toEqual({ formatVersion: 1, budgets: { cost: 5 } });
    if (process.platform !== 'win32') expect(statSync(configFile).mode & 0o777).toBe(0o600);
  });

  test('a linked file stays a link', () => {
    const { settings, configFile, root } = openSettings();
    const target = join(root, 'dotfiles.json');
    writeFileSync(target, '{}');
    symlinkSync(target, configFile);
    settings.update({ paused: true });
    expect([lstatSync(configFile).isSymbolicLink(), JSON.parse(readFileSync(target, 'utf8')).paused]).toEqual([
      true,
      true,
    ]);
  });

  test('a hand edit made just before is kept', () => {
    const { settings, configFile } = openSettings({});
    writeFileSync(configFile, '{"theme": "dark"}');
    settings.update({ paused: true });
    expect(settings.config).toMatchObject({ theme: 'dark', paused: true });
  });

  test.each([
    [{ theme: 'dark', budgets: { cost: -1 } }, 'budgets.cost: must be above 0'],
    [{ budgets: { requests: 1.5 } }, 'budgets.requests: must be a whole number'],
    [{ teams: [{ name: 'Empty', agents: [] }] }, 'teams.0.agents: must not be empty'],
    [{ providers: { a: { adapter: 'kiro' } } }, 'no "kiro" adapter'],
    [{ providers: { a: { baseUrl: 'models.test' } } }, 'starts with https://'],
    [{ providers: { 'b/c': chat() } }, 'Rename it'],
    [{ providers: { a: { apiKey: '[hidden]' } } }, 'only stands for a secret'],
    [{ providers: { a: { baseUrl: 'https://[hidden]@models.test' } } }, 'only stands for a secret'],
    [{ formatVersion: 9 }, 'newer Roundtable'],
  ])('an invalid update changes nothing: %j', (patch, cause) => {
    const { settings, text } = openSettings({ providers: { a: chat() } });
    const [config, before] = [settings.config, text()];
    expect(() => settings.update(patch)).toThrow(cause);
    expect(settings.config).toBe(config);
    expect(text()).toBe(before);
  });

  test('removing a setting keeps the comments of its neighbours', () => {
    const text = '{\n  "a": 1, // about a\n  "b": 2,\n  // about c\n  "c": 3, // more on c\n  "d": 4\n}\n';
    expect(new JsonText(text).patched({ b: null, d: null })).toBe(
      '{\n  "a": 1, // about a\n  // about c\n  "c": 3 // more on c\n}\n',
    );
  });

  test('a new setting leaves a comment with the line that it is on', () => {
    expect(new JsonText('{\n  "a": [1, 2] // about a\n}\n').patched({ b: { c: 2 } })).toBe(
      '{\n  "a": [1, 2], // about a\n  "b": {\n    "c": 2\n  }\n}\n',
    );
  });

  test('editing the text equals merging the values, whatever the layout', () => {
    const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
    const merge = (target, patch) => {
      if (!isObject(patch)) return patch;
      const merged = { ...(isObject(target) && target) };
      for (const [name, value] of Object.entries(patch)) {
        if (value === null) delete merged[name];
        else merged[name] = merge(merged[name], value);
      }
      return merged;
    };
    const leaf = fc.constantFrom(null, 1, 'x "y"', true, [1, 2]);
    const objectOf = (value) => fc.dictionary(fc.constantFrom('a', 'b', 'c.d', '0'), value, { noNullPrototype: true });
    const object = objectOf(fc.oneof(leaf, objectOf(fc.oneof(leaf, objectOf(leaf)))));
    const layout = fc.constantFrom(
      (value) => JSON.stringify(value),
      (value) => JSON.stringify(value, null, 4).replaceAll('\n', ' // note\r\n'),
      (value) => JSON.stringify(value, null, '\t').replace(/([^{[,\s])(\n\s*[}\]])/g, '$1,$2'),
      (value) => JSON.stringify(value).replace(/[,{}]/g, ' /* note */ $&'),
    );
    const notes = (text) => text.split('note').length;
    fc.assert(
      fc.property(object, object, layout, (target, patch, write) => {
        const text = new JsonText(write(target)).patched(patch);
        expect(new JsonText(text).value).toEqual(merge(merge({}, target), patch));
        if (Object.keys(patch).every((name) => !(name in target))) expect(notes(text)).toBe(notes(write(target)));
      }),
      { seed: 4, numRuns: 400 },
    );
  });
});
