import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { entryOf } from '../contract/objects.ts';
import { messageOf } from '../contract/refusal.ts';
import { HttpRefusal } from './http.ts';

const MAX_BODY_BYTES = 128 * 1024 * 1024;
const ZLIB_DECODERS = { gzip: 'gunzip', 'x-gzip': 'gunzip', deflate: 'inflate', br: 'brotliDecompress' } as const;

const tooLarge = () =>
  new HttpRefusal(413, 'The request is larger than 128 MiB. Send fewer or smaller images and files.');

function collect(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return reject(tooLarge());
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) return void chunks.push(chunk);
      // The rest is read and thrown away, so that the caller gets the answer and not a reset.
      chunks.length = 0;
      reject(tooLarge());
    });
    request.on('end', () => resolve(Buffer.concat(chunks.splice(0))));
    request.on('error', reject);
  });
}

/** What a frame's header says that decoding needs: the whole content for a single segment, else the window. */
function zstdNeeds(frame: Buffer): { bytes: number; whole: boolean } {
  const flags = frame.readUInt8(4);
  if (!(flags & 0x20)) return { bytes: 2 ** (10 + (frame.readUInt8(5) >> 3)), whole: false };
  const at = 5 + ((1 << (flags & 3)) >> 1);
  const width = 1 << (flags >> 6);
  const bytes = width === 8 ? Number(frame.readBigUInt64LE(at)) : frame.readUIntLE(at, width);
  return { bytes: width === 2 ? bytes + 256 : bytes, whole: true };
}

/** Node has a decoder of its own only from 22.15. */
async function unzstd(frames: Buffer): Promise<Buffer> {
  const { Decompress, decompress } = await import('fzstd');
  const { bytes, whole } = zstdNeeds(frames);
  if (bytes > MAX_BODY_BYTES) throw tooLarge();
  // The streaming decoder moves its window for each block, which is slow where the window is the whole content.
  if (whole && bytes > 8 * 1024 * 1024) return Buffer.from(decompress(frames, new Uint8Array(bytes)).buffer);
  const blocks: Uint8Array[] = [];
  let size = 0;
  new Decompress((block) => {
    size += block.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    blocks.push(block);
  }).push(frames, true);
  return Buffer.concat(blocks);
}

async function decode(body: Buffer, encoding: string): Promise<Buffer> {
  if (encoding === 'zstd') return unzstd(body);
  const decoder = entryOf(ZLIB_DECODERS, encoding);
  if (!decoder) {
    throw new HttpRefusal(415, `The content encoding "${encoding}" is not supported. Use zstd, gzip, deflate or br.`);
  }
  const zlib = await import('node:zlib');
  return promisify<Buffer, { maxOutputLength: number }, Buffer>(zlib[decoder])(body, {
    maxOutputLength: MAX_BODY_BYTES,
  });
}

/** A request's body, decoded. */
export async function readBody(request: IncomingMessage): Promise<Buffer> {
  let body = await collect(request);
  const encodings = request.headers['content-encoding']?.toLowerCase().match(/[^\s,]+/g) ?? [];
  for (const encoding of encodings.filter((name) => name !== 'identity').reverse()) {
    body = await decode(body, encoding).catch((error: NodeJS.ErrnoException) => {
      if (error instanceof HttpRefusal) throw error;
      if (error.code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge();
      throw new HttpRefusal(400, `The body is not valid ${encoding}: ${messageOf(error)}.`);
    });
  }
  return body;
}
