import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Api } from '../../main/contract/api.ts';
import { type Attachment, MAX_IMAGE_BYTES, MAX_MESSAGE_BYTES } from '../../main/contract/journal.ts';
import { Refusal } from '../../main/contract/refusal.ts';

/** A caller may leave standard input open with nothing to say, so only "-" waits for it longer than this. */
const INPUT_PATIENCE_MS = 1_000;

const tooLong = () =>
  new Refusal(`A message holds at most ${MAX_MESSAGE_BYTES / 1024} KiB. Put the text in a file, and name that.`);

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_MESSAGE_BYTES) throw tooLong();
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  if (text.includes('\0'))
    throw new Refusal('The input is not UTF-8 text. Convert it, or attach a picture with --image.');
  return text.replaceAll('\r\n', '\n').trimEnd();
}

async function readOfferedInput(): Promise<string> {
  if (process.stdin.isTTY) return '';
  try {
    await once(process.stdin, 'readable', { signal: AbortSignal.timeout(INPUT_PATIENCE_MS) });
  } catch {
    process.stdin.destroy();
    return '';
  }
  return readInput();
}

/** The message in the arguments or on standard input; null where there is none. */
export async function readMessage(words: string[]): Promise<string | null> {
  if (words.length === 0) return (await readOfferedInput()) || null;
  const text = words.join(' ') === '-' ? await readInput() : words.join(' ');
  if (text.trim() === '') throw new Refusal('The message is blank. Say what the team should do.');
  if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) throw tooLong();
  return text;
}

export async function attachImage(api: Api, file: string): Promise<Attachment> {
  const info = await stat(file).catch(() => null);
  if (!info?.isFile()) throw new Refusal(`There is no file at ${file}. Check the path given to --image.`);
  if (info.size > MAX_IMAGE_BYTES)
    throw new Refusal(`${file} is over ${MAX_IMAGE_BYTES / 2 ** 20} MiB. Make it smaller.`);
  return api.call('image.add', { name: basename(file), base64: await readFile(file, 'base64') });
}
