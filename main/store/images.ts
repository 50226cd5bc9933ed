import { mkdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { MAX_IMAGE_BYTES } from '../contract/journal.ts';
import { Refusal } from '../contract/refusal.ts';
import { hashOf } from './hash.ts';
import { imageTypeOf } from './image-type.ts';

/** Attached images and those that tools returned, as files named by their content. */
export class Images {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = join(home, 'images');
  }

  async add(name: string, base64: string): Promise<string> {
    if (Buffer.byteLength(base64, 'base64') > MAX_IMAGE_BYTES) {
      throw new Refusal(`${name} is over 20 MiB. Attach a smaller image.`);
    }
    const bytes = Buffer.from(base64, 'base64');
    const type = imageTypeOf(bytes);
    if (!type) throw new Refusal(`${name} is not a PNG, JPEG, GIF or WebP image. Convert it to one of those.`);
    const id = `${hashOf(bytes)}.${type}`;
    await mkdir(this.#folder, { recursive: true });
    await writeFileAtomic(this.path(id), bytes);
    return id;
  }

  path(id: string): string {
    return join(this.#folder, id);
  }

  async dataUrl(id: string): Promise<string> {
    const base64 = await readFile(this.path(id), 'base64').catch(() => {
      throw new Refusal('That image is no longer in the data folder.');
    });
    return `data:image/${extname(id).slice(1)};base64,${base64}`;
  }
}
