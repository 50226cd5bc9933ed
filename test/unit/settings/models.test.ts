import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitForUpdate } from '@pydantic/genai-prices';
import { describe, expect, test } from 'vitest';
import published from '../../../main/settings/context-windows.json';
import { CODEX_MODELS } from '../../../main/settings/describe-model.ts';
import { PRESETS } from '../../../main/settings/presets.ts';
import { addProvider, updateProvider } from '../../../main/settings/provider-edits.ts';
import { chat, openSettings } from './support.ts';

const [BEST] = CODEX_MODELS;
const CHATGPT = 'https://chatgpt.com/backend-api/codex';
const API = 'https://api.openai.com/v1';
const PLAN = { tokens: { id_token: 'e30.e30.signature', account_id: 'account' } };

function withSignIn(auth, env = {}, config = undefined) {
  const opened = openSettings(config, { env });
  mkdirSync(join(opened.userHome, '.codex'));
  if (auth) writeFileSync(join(opened.userHome, '.codex/auth.json'), JSON.stringify(auth));
  opened.settings.refresh();
  return opened.settings;
}

describe('OpenAI', () => {
  test.each([
    ['CODEX_API_KEY wins over the sign-in', PLAN, { CODEX_API_KEY: 'codex', OPENAI_API_KEY: 'other' }, API, ['codex']],
    ['the sign-in wins over OPENAI_API_KEY', PLAN, { OPENAI_API_KEY: 'other' }, CHATGPT, []],
    ['a sign-in with a key uses that key', { OPENAI_API_KEY: 'stored' }, { OPENAI_API_KEY: 'other' }, API, ['stored']],
    ['OPENAI_API_KEY comes last', null, { OPENAI_API_KEY: 'other' }, API, ['other']],
  ])('%s', (_, auth, env, baseUrl, keys) => {
    const settings = withSignIn(auth, env);
    const chatgpt = baseUrl === CHATGPT;
    expect([settings.provider('openai').baseUrl, settings.keys('openai')]).toEqual([baseUrl, keys]);
    expect(settings.model(settings.defaultModel())).toMatchObject({
      id: BEST,
      chatgpt,
      billing: chatgpt ? 'subscription' : 'metered',
      contextWindowGuessed: false,
    });
  });

  test("opencodex's entry for it follows the same order", () => {
    const openai = { adapter: 'openai-responses', baseUrl: CHATGPT, authMode: 'forward' };
    expect(withSignIn(PLAN, { CODEX_API_KEY: 'codex' }, { providers: { openai } }).keys('openai')).toEqual(['codex']);
  });

  test('with nothing at hand, the refusals say what to do', () => {
    const settings = withSignIn(null);
    expect(settings.models()).toEqual([]);
    expect(() => settings.model(BEST)).toThrow(/codex login.*OPENAI_API_KEY/);
    expect(() => settings.defaultModel()).toThrow('No model is set up');
  });
});

describe('the default model', () => {
  test('there are at least 25 presets, each with its own id', () => {
    expect(new Set(PRESETS.map(({ id }) => id)).size).toBe(PRESETS.length);
    expect(PRESETS.length).toBeGreaterThanOrEqual(25);
  });

  test.each(PRESETS.filter(({ models }) => models))('a key for $name is enough', ({ id, keyVariables, models }) => {
    const { settings } = openSettings(undefined, { env: { [keyVariables.at(-1)]: 'the-key' } });
    expect([settings.defaultModel(), settings.keys(id)]).toEqual([`${id}/${models[0]}`, ['the-key']]);
  });

  test("it is defaultProvider's defaultModel, else its first", () => {
    const { settings } = openSettings({ providers: { a: chat(), b: chat({ models: ['x', 'y'] }) } });
    expect(settings.defaultModel()).toBe('a/m');
    settings.update({ defaultProvider: 'b' });
    expect(settings.defaultModel()).toBe('b/x');
    settings.update({ providers: { b: { defaultModel: 'y' } } });
    expect(settings.defaultModel()).toBe('b/y');
  });

  test('a chosen default that cannot work is refused rather than swapped', () => {
    const { settings } = openSettings({ defaultProvider: 'b', providers: { a: chat(), b: chat({ apiKey: '$GONE' }) } });
    expect(() => settings.defaultModel()).toThrow('$GONE is not set');
  });

  test('adding a provider leaves it where it was, and turning its provider off moves it on', () => {
    const { settings, env } = openSettings(undefined, { env: { XAI_API_KEY: 'the-key' } });
    const before = settings.defaultModel();
    addProvider(settings, env, { preset: 'groq', key: 'another-key' });
    expect(settings.defaultModel()).toBe(before);
    updateProvider(settings, settings.source('xai'), { disabled: true });
    expect(settings.defaultModel()).toMatch(/^groq\//);
  });

  test('it follows a provider from the environment that is added under another name', () => {
    const { settings, env } = openSettings(undefined, { env: { XAI_API_KEY: 'the-key' } });
    addProvider(settings, env, { preset: 'xai', id: 'work' });
    expect(settings.defaultModel()).toMatch(/^work\//);
  });

  test('an added provider answers, but is never listed or the default', () => {
    const { settings } = openSettings();
    settings.addProvider('demo', chat());
    expect([settings.model('demo/m').id, settings.models()]).toEqual(['demo/m', []]);
    expect(() => settings.defaultModel()).toThrow('No model is set up');
  });
});

describe('looking up a model', () => {
  const config = {
    providers: {
      a: chat({ models: ['m', 'org/big', 'old'] }),
      open: chat({ models: undefined }),
      off: chat({ disabled: true }),
      exotic: chat({ adapter: 'kiro' }),
    },
    disabledModels: ['a/old'],
    combos: { dead: { targets: [{ provider: 'off', model: 'm' }] } },
  };

  test.each([
    ['a/typo', 'provider "a" has m, org/big'],
    ['m', 'Did you mean "a/m"?'],
    ['org/big', 'Did you mean "a/org/big"?'],
    ['A/M', 'Did you mean "a/m"?'],
    ['nonsense', 'pick one of a/m, a/org/big'],
    ['xai/grok-4.3', 'Set XAI_API_KEY'],
    ['constructor/m', 'no provider "constructor"'],
    ['off/m', 'is off'],
    ['a/old', 'switched off'],
    ['exotic/m', 'no "kiro" adapter'],
    ['combo/toString', 'The combos are dead'],
    ['combo/dead', 'no target that works'],
  ])('%s is refused with the fix', (id, fix) => {
    expect(() => openSettings(config).settings.model(id)).toThrow(fix);
  });

  test('only what works is listed, and a provider with no list takes any name', () => {
    const { settings } = openSettings(config);
    expect(settings.models().map(({ id }) => id)).toEqual(['a/m', 'a/org/big']);
    expect(settings.model('open/any/thing').name).toBe('any/thing');
  });

  test('answers are kept until the settings change', () => {
    const { settings } = openSettings(config);
    const [model, models] = [settings.model('a/m'), settings.models()];
    settings.refresh();
    expect(settings.model('a/m')).toBe(model);
    expect(settings.models()).toBe(models);
    settings.update({ providers: { a: { contextWindow: 9_000 } } });
    expect(settings.model('a/m').contextWindow).toBe(9_000);
  });

  test("an alias names its combo, but never takes a provider's name or a target's", () => {
    const combo = (alias, provider = 'a') => ({ alias, targets: [{ provider, model: 'm' }] });
    const { settings } = openSettings({
      providers: { a: chat() },
      combos: { one: combo('daily'), two: combo('team/fast'), shadow: combo('a/m'), loop: combo('gone/m', 'gone') },
    });
    expect(settings.models().map(({ id, provider, name }) => `${id}: ${provider} ${name}`)).toEqual([
      'a/m: a m',
      'combo/one: combo one',
      'combo/two: combo two',
      'combo/shadow: combo shadow',
      'daily: combo one',
      'team/fast: combo two',
    ]);
  });

  test("a gateway named openai keeps the models that have another provider's id in their name", () => {
    const { settings } = openSettings({ providers: { openai: chat({ models: ['a/m'] }), a: chat() } });
    expect(settings.model(settings.defaultModel())).toMatchObject({ provider: 'openai', name: 'a/m' });
  });

  test('a combo has the smallest window and every effort of the targets that work', () => {
    const { settings } = openSettings({
      providers: {
        a: chat({ contextWindow: 50_000, reasoningEfforts: ['max', 'high'] }),
        b: chat({ contextWindow: 20_000, reasoningEfforts: ['low'] }),
        c: chat({ contextWindow: 2_000, disabled: true }),
      },
      combos: { all: { targets: ['a', 'b', 'c'].map((provider) => ({ provider, model: 'm' })) } },
    });
    expect(settings.model('combo/all')).toMatchObject({ contextWindow: 20_000, efforts: ['low', 'high', 'max'] });
  });
});

describe('context windows', () => {
  test.each([
    ['published', { baseUrl: 'https://api.anthropic.com/v1' }, 'claude-haiku-4-5-20251001', 200_000, false],
    ["another provider's figure", {}, 'anthropic/claude-haiku-4.5', 200_000, true],
    ['unknown', {}, 'unheard-of', 128_000, true],
    ['unknown and local', { authMode: 'local' }, 'gpt-oss-120b', 32_768, true],
    ['stated', { contextWindow: 5_000, modelContextWindows: { x: 7_000 } }, 'x', 7_000, false],
  ])('%s', (_, provider, name, contextWindow, contextWindowGuessed) => {
    const { settings } = openSettings({ providers: { a: chat({ models: [name], ...provider }) } });
    expect(settings.model(`a/${name}`)).toMatchObject({ contextWindow, contextWindowGuessed });
  });

  test('the table matches the installed library (else run build/context-windows.mjs)', async () => {
    const windows = (await waitForUpdate()).flatMap(({ models }) =>
      models.flatMap((model) => model.context_window ?? []),
    );
    expect(published.flatMap((vendor) => Object.values(vendor.windows))).toEqual(windows);
  });
});
