import { isObject } from '../contract/objects.ts';
import { storageOf } from './secrets.ts';

/** Stands where a secret was. */
export const HIDDEN = '[hidden]';

/** Keys that we do not know are kept too, and another program's secrets may be among them. */
const SECRET_NAME = /(?:keys?|token|secret|password|passphrase|credentials?|cookie|authorization)$/i;

/** Headers that only name the caller or a version. Any other may be a credential. */
const PLAIN_HEADER = /^(?:accept|content-type|user-agent|http-referer|x-title|.*-(?:version|beta))$/i;

/** The password and the query values of a URL. */
const URL_SECRET = /(?<=^\w+:\/\/)[^/]+(?=@)|(?<=[?&][\w-]*(?:key|token|secret|sig|code)=)[^&#]+/gi;

export const isSecretHeader = (name: string): boolean => !PLAIN_HEADER.test(name);

export const secretsInUrl = (url: string): string[] => url.match(URL_SECRET) ?? [];

/** A copy of some settings that is safe to show. References such as `$NAME` stay, as they give nothing away. */
export const withoutSecrets = <Value>(value: Value): Value => hide(value, '', false) as Value;

function hide(value: unknown, name: string, secret: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => hide(item, name, secret));
  if (isObject(value)) {
    const isSecret = (member: string) => (/headers$/i.test(name) ? isSecretHeader(member) : SECRET_NAME.test(member));
    // Under `providers` and `combos` a member's name is the person's own, and says nothing of its value.
    const named = name === 'providers' || name === 'combos';
    return Object.fromEntries(
      Object.entries(value).map(([member, item]) => [
        member,
        hide(item, member, secret || (!named && isSecret(member))),
      ]),
    );
  }
  if (typeof value !== 'string') return value;
  if (secret && value && storageOf(value) === 'config') return HIDDEN;
  return /^\w+:\/\//.test(value) ? value.replace(URL_SECRET, HIDDEN) : value;
}

/** Whether a value that `withoutSecrets` made has come back, to be saved over the real one. */
export const holdsHidden = (value: unknown): boolean =>
  /"(?:\w+:\/\/[^"\s]*)?\[hidden\][@&"]/.test(JSON.stringify(value));

/** Takes secrets out of text that a provider wrote: as they are, and as JSON or a URL would spell them. */
export function redact(text: string, secrets: readonly string[]): string {
  const spellings = secrets
    .flatMap((secret) => [secret, secret.replace(/^(?:bearer|basic)\s+/i, '')])
    // A placeholder such as "x" is no secret, and taking it out would wreck the text.
    .filter((secret) => secret.length >= 6)
    .flatMap((secret) => [secret, encodeURIComponent(secret), secret.replaceAll('/', '\\/')])
    .sort((a, b) => b.length - a.length);
  return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
}
