import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addKey, addProvider, removeKey, removeProvider } from '../../../main/settings/provider-edits.ts';
import { viewProvider } from '../../../main/settings/provider-views.ts';
import { withoutSecrets } from '../../../main/settings/redact.ts';
import { chat, cipher, openSettings } from './support.ts';

const KEY = 'sk-canary/0123456789';
const secretsIn = (home) => readFileSync(join(home, 'secrets.json'), 'utf8');
const storages = (settings, id) => viewProvider(settings, settings.source(id)).keys.map(({ storage }) => storage);

test('keys and headers may name variables, and a pool outlives one that is missing', () => {
  const apiKeyPool = ['$GONE', `\${TWO}`, '$ONE'].map((key) => ({ id: key, key }));
  const { settings } = openSettings(
    { providers: { a: chat({ apiKey: '$ONE', apiKeyPool, headers: { 'x-team': '$TWO' } }) } },
    { env: { ONE: ' first\n', TWO: 'second' } },
  );
  expect([settings.keys('a'), settings.provider('a').headers]).toEqual([['first', 'second'], { 'x-team': 'second' }]);
  expect(settings.defaultModel()).toBe('a/m');
});

test('a typed key goes through the keychain, and says so where that is out of reach', () => {
  const { settings, env, home, text, open } = openSettings(undefined, { cipher });
  addProvider(settings, env, { preset: 'anthropic', key: KEY });
  expect(text() + secretsIn(home)).not.toContain(KEY);
  expect([open().keys('anthropic'), storages(settings, 'anthropic')]).toEqual([[KEY], ['keychain']]);
  expect(() => open({ cipher: undefined }).defaultModel()).toThrow('only the desktop app can open');
});

test('with no keychain it goes to a private file', () => {
  const { settings, env, home, text, open } = openSettings();
  addProvider(settings, env, { preset: 'anthropic', key: KEY });
  expect(text()).not.toContain(KEY);
  expect([open().keys('anthropic'), storages(settings, 'anthropic')]).toEqual([[KEY], ['file']]);
  if (process.platform !== 'win32') expect(statSync(join(home, 'secrets.json')).mode & 0o777).toBe(0o600);
});

test('a stored key ends with its last use, and with an edit that is refused', () => {
  const { settings, env, home } = openSettings();
  expect(() => addProvider(settings, env, { preset: 'xai', baseUrl: 'nowhere', key: 'refused' })).toThrow('base URL');
  addProvider(settings, env, { preset: 'xai', key: 'first' });
  addKey(settings, settings.source('xai'), 'second');
  removeKey(settings, settings.source('xai'), null);
  expect(Object.values(JSON.parse(secretsIn(home)))).toEqual(['second']);
  removeProvider(settings, settings.source('xai'));
  expect(JSON.parse(secretsIn(home))).toEqual({});
});

test("what is shown of the settings holds no secret, ours or another program's", () => {
  const { settings } = openSettings({
    providers: {
      key: chat({
        baseUrl: `https://me:${encodeURIComponent(KEY)}@models.test/v1?api-version=1&key=${KEY}`,
        apiKey: KEY,
        apiKeyPool: [{ id: 'b', key: KEY }],
        headers: { 'X-Gateway': KEY, 'X-Title': 'Mine', Authorization: '$NAME' },
        oauth: { refreshToken: KEY },
      }),
    },
    apiKeys: [{ value: KEY }],
  });
  const shown = withoutSecrets(settings.config);
  expect(JSON.stringify([shown, viewProvider(settings, settings.source('key'))])).not.toContain('canary');
  expect(shown.providers.key).toMatchObject({ models: ['m'], headers: { 'X-Title': 'Mine', Authorization: '$NAME' } });
});

test('a key or a secret header is taken out of what a provider says', () => {
  const headers = { authorization: 'Bearer gateway-secret' };
  const { settings } = openSettings({ providers: { a: chat({ apiKey: KEY, headers }) } });
  expect(settings.redact(`${KEY} ${encodeURIComponent(KEY)} ${KEY.replace('/', '\\/')} gateway-secret.`)).toBe(
    '[hidden] [hidden] [hidden] [hidden].',
  );
});
