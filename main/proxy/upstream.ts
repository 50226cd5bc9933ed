import type { IncomingMessage } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import type { Channel } from './channel.ts';
import type { Transfer } from './dialects/dialect.ts';
import { Fault, faultOfError } from './faults.ts';
import { parseObject } from './policy/wire.ts';
import { faultOfAnswer } from './provider-errors.ts';

/** Far more than any event holds. A stream that never ends its line must not fill memory. */
const MAX_FRAME_CHARS = 64 * 1024 * 1024;
const MAX_ERROR_CHARS = 64 * 1024;

const endlessFrame = () => new Fault('broken', 'it sent an event with no end');

/** Returns the function that takes a stream's text, in pieces of any size. */
function framer(framing: Transfer['framing'], onFrame: (data: string) => void): (text: string) => void {
  if (framing === 'events') {
    return createParser({
      maxBufferSize: MAX_FRAME_CHARS,
      onEvent: ({ data }) => data && onFrame(data),
      onError({ type }) {
        if (type === 'max-buffer-size-exceeded') throw endlessFrame();
      },
    }).feed;
  }
  let unfinished = '';
  return (text) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > MAX_FRAME_CHARS) throw endlessFrame();
    for (const line of lines) if (line.trim()) onFrame(line);
  };
}

export async function readError(response: IncomingMessage): Promise<Fault> {
  let text = '';
  try {
    for await (const chunk of response.setEncoding('utf8')) {
      text += chunk;
      if (text.length > MAX_ERROR_CHARS) break;
    }
  } catch {
    // The status, and whatever came of the body, still say what went wrong.
  }
  return faultOfAnswer(response.statusCode ?? null, text, response.headers);
}

/** What an answer means that said 200 and then held no event at all. */
function faultOfNoStream(text: string): Fault {
  if (parseObject(text)?.error) return faultOfAnswer(null, text);
  return /^\s*[<{]/.test(text)
    ? new Fault('address', 'it sent a page or a document, not a stream')
    : new Fault('broken', 'it sent nothing');
}

/**
 * Feeds an answer to its dialect, with one write to the caller for each read, and no faster than the caller reads.
 * Resolves when there is no more to read: whether the answer was whole is the dialect's to say.
 */
export function pump(
  response: IncomingMessage,
  transfer: Transfer,
  channel: Channel,
  onData: () => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const decoder = new StringDecoder();
    let opening = '';
    let framed = false;
    let over = false;
    const feed = framer(transfer.framing, (data) => {
      if (over) return;
      over = transfer.read(data) === true;
      framed = true;
    });

    response.on('data', (chunk: Buffer) => {
      if (over) return;
      onData();
      const text = decoder.write(chunk);
      if (!framed && opening.length < MAX_ERROR_CHARS) opening += text;
      try {
        feed(text);
      } catch (error) {
        over = true;
        const unreadable =
          !framed && /^\s*</.test(opening)
            ? faultOfNoStream(opening)
            : new Fault('broken', 'it sent an event that cannot be read');
        return reject(
          error instanceof SyntaxError || error instanceof TypeError ? unreadable : faultOfError(error, 'broken'),
        );
      }
      if (over) return resolve();
      if (channel.flush()) return;
      response.pause();
      channel.response.once('drain', () => response.resume());
    });

    response.on('close', () => {
      if (over) return;
      try {
        // Some servers leave the last event unterminated.
        if (response.complete) feed('\n\n');
      } catch (error) {
        if (error instanceof Fault) return reject(error);
      }
      if (framed) resolve();
      else reject(faultOfNoStream(opening));
    });
  });
}
