import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importOpencodex } from '../../../main/settings/import.ts';
import { chat, openSettings } from './support.ts';

function prepare(theirs, ours = undefined) {
  const opened = openSettings(ours);
  mkdirSync(join(opened.userHome, '.opencodex'));
  writeFileSync(join(opened.userHome, '.opencodex/config.json'), JSON.stringify(theirs));
  return { ...opened, run: (dryRun = false) => importOpencodex(opened.settings, opened, undefined, dryRun) };
}

const target = (provider) => ({ provider, model: 'm' });

const THEIRS = {
  port: 10100,
  defaultProvider: 'good',
  providers: {
    good: chat({ apiKey: 'sk-canary-key', allowPrivateNetwork: true, novelty: 1 }),
    locked: chat({ apiKey: 'keychain:locked' }),
    exotic: chat({ adapter: 'kiro' }),
    social: chat({ authMode: 'oauth' }),
    unlisted: chat({ models: undefined }),
    broken: { adapter: 'anthropic' },
  },
  combos: {
    mixed: { strategy: 'jev', targets: [target('exotic'), { ...target('good'), metered: true }] },
    lost: { targets: [target('exotic')] },
  },
  effortCap: 'high',
  subagentEffortCap: 'enormous',
};

test('it takes what works, and names each thing that it leaves', () => {
  const { run, settings, text } = prepare(THEIRS);
  const report = run();
  expect(report.taken).toEqual([
    'provider good',
    'provider locked',
    'provider unlisted',
    'combo mixed',
    'defaultProvider',
    'effortCap',
  ]);
  expect(report.left.map(({ what }) => what)).toEqual([
    'providers.good.novelty',
    'the key of locked',
    'provider exotic',
    'provider social',
    'the models of unlisted',
    'provider broken',
    'exotic/m in combo mixed',
    'the jev strategy of combo mixed',
    'the metered mark of good/m in combo mixed',
    'combo lost',
    'subagentEffortCap',
    'port',
  ]);
  expect([settings.defaultModel(), settings.keys('good')]).toEqual(['good/m', ['sk-canary-key']]);
  expect(settings.config.combos.mixed.targets).toMatchObject([target('good')]);
  expect(text() + JSON.stringify(report)).not.toContain('canary');
});

test('a dry run says the same and writes nothing', () => {
  const { run, configFile, home } = prepare(THEIRS);
  const report = run(true);
  expect([configFile, join(home, 'secrets.json')].some(existsSync)).toBe(false);
  expect(run()).toEqual(report);
});

test('what is already set stays, so a second import changes nothing', () => {
  const { run, settings, text } = prepare(THEIRS, {
    effortCap: 'low',
    providers: { good: chat({ models: ['mine'] }) },
  });
  expect(run().left).toContainEqual({ what: 'effortCap', why: 'Roundtable has its own, which was kept.' });
  expect([settings.config.effortCap, settings.defaultModel()]).toEqual(['low', 'good/mine']);
  const once = text();
  run();
  expect(text()).toBe(once);
});

test.each([
  [{ subagentModels: ['gpt-5.5', 'a', 'b', 'c', 'd'] }, ['gpt-6-astra', 'a', 'b', 'c', 'gpt-5.5']],
  [{ subagentModels: [] }, ['gpt-6-astra']],
  [{ subagentModels: [], subagentModelsVersion: 5 }, []],
  [{}, undefined],
])('the roster gets its one-time upgrade: %j', (theirs, roster) => {
  const { run, settings } = prepare(theirs);
  run();
  expect(settings.config.subagentModels).toEqual(roster);
});

test('a missing or broken file is named', () => {
  const opened = openSettings();
  const file = join(opened.root, 'theirs.json');
  expect(() => importOpencodex(opened.settings, opened, file)).toThrow(`no opencodex config at ${file}`);
  writeFileSync(file, '{\n"providers" {}}');
  expect(() => importOpencodex(opened.settings, opened, file)).toThrow('line 2: a colon is missing');
});

test('a path may start with ~, as it does when it is typed into the window', () => {
  const opened = prepare({ effortCap: 'high' });
  expect(importOpencodex(opened.settings, opened, '~/.opencodex').taken).toEqual(['effortCap']);
});
