import { readFileSync } from 'node:fs';
import { Settings } from '../../../main/settings/settings.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';

/** Stands in for the system keychain. */
export const cipher = {
  encrypt: (text: string) => Buffer.from(text).map((byte) => byte ^ 0x5a) as Buffer,
  decrypt: (data: Buffer) => Buffer.from(data.map((byte) => byte ^ 0x5a)).toString(),
};

export const chat = (rest = {}) => ({
  adapter: 'openai-chat',
  baseUrl: 'https://models.test/v1',
  models: ['m'],
  ...rest,
});

export function openSettings(config = undefined, { env = {}, cipher = undefined } = {}) {
  const sandbox = makeSandbox({ config, env });
  const open = (options = {}) => {
    const settings = new Settings({ home: sandbox.home, env: sandbox.env, cipher, ...options });
    cleanUp(() => settings.close());
    return settings;
  };
  return { ...sandbox, settings: open(), open, text: () => readFileSync(sandbox.configFile, 'utf8') };
}
