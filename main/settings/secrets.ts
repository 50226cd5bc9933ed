import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Refusal } from '../contract/refusal.ts';
import type { KeyStorage } from '../contract/settings.ts';
import { describeBrokenFile, readText } from './config-file.ts';
import { type JsonObject, JsonText } from './json-text.ts';

/** The system keychain's encryption, as Electron's `safeStorage` gives it. */
export interface SecretCipher {
  encrypt(text: string): Buffer;
  decrypt(data: Buffer): string;
}

const VARIABLE = /^\$(?:(\w+)|\{(\w+)\})$/;
const STORED = /^(keychain|file):/;

/** The name in `$NAME` or `${NAME}`. */
export const variableOf = (reference: string): string | undefined => VARIABLE.exec(reference)?.slice(1).find(Boolean);

/** Where a key in config.json really is. */
export function storageOf(reference: string): KeyStorage {
  if (variableOf(reference)) return 'environment';
  return (STORED.exec(reference)?.[1] as KeyStorage | undefined) ?? 'config';
}

/** Turns the references in config.json into keys, and keeps typed keys in secrets.json. */
export class Secrets {
  readonly storage: 'keychain' | 'file';
  private readonly path: string;

  constructor(
    home: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly cipher?: SecretCipher,
  ) {
    this.path = join(home, 'secrets.json');
    this.storage = cipher ? 'keychain' : 'file';
  }

  /** Keeps a key, and returns the reference that stands for it. A `$NAME` is a reference already. */
  store(key: string): string {
    if (variableOf(key)) return key;
    const reference = `${this.storage}:${randomBytes(6).toString('hex')}`;
    this.write({ [reference]: this.cipher ? this.cipher.encrypt(key).toString('base64') : key });
    return reference;
  }

  forget(references: string[]): void {
    const stored = references.filter((reference) => STORED.test(reference));
    if (stored.length > 0) this.write(Object.fromEntries(stored.map((reference) => [reference, null])));
  }

  /** Refuses where the key cannot be had. */
  resolve(reference: string): string {
    const variable = variableOf(reference);
    if (variable) {
      const key = this.env[variable]?.trim();
      if (key) return key;
      throw new Refusal(`$${variable} is not set. Set it and start Roundtable again, or enter a key under Models.`);
    }
    if (!STORED.test(reference)) return reference;
    const stored = this.read().value[reference];
    if (typeof stored !== 'string') throw new Refusal('Its key is not in this data folder. Enter it under Models.');
    return storageOf(reference) === 'keychain' ? this.decrypt(stored) : stored;
  }

  private decrypt(stored: string): string {
    if (!this.cipher) {
      throw new Refusal(
        'Its key is in the system keychain, which only the desktop app can open. Start the app first, or use "$NAME".',
      );
    }
    try {
      return this.cipher.decrypt(Buffer.from(stored, 'base64'));
    } catch {
      throw new Refusal('The system keychain did not unlock its key. Enter the key again under Models.');
    }
  }

  private read(): JsonText {
    try {
      return new JsonText(readText(this.path));
    } catch (error) {
      throw new Refusal(describeBrokenFile(this.path, error));
    }
  }

  private write(patch: JsonObject): void {
    writeFileAtomic.sync(this.path, this.read().patched(patch), { mode: 0o600 });
  }
}
