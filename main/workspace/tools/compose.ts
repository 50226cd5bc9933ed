import { Worker } from 'node:worker_threads';
import { z } from 'zod';
import { plural } from '../../contract/format.ts';
import { messageOf, Refusal } from '../../contract/refusal.ts';
import { KIB, MIB } from '../limits.ts';
import { defineTool, type ToolContext, type ToolResult } from '../tool.ts';

const MAX_CALLS = 64;
const MAX_AT_ONCE = 8;
const TIMEOUT_MS = 120_000;
const MEMORY_BYTES = 64 * MIB;
const RESULT_BYTES = 64 * KIB;

const Call = z.object({ id: z.number(), tool: z.string(), input: z.unknown() });
/** The script can change what `JSON.stringify` gives, so its messages are checked like any input. */
const Message = z.union([Call, z.object({ error: z.string() }), z.object({ value: z.string().optional() })]);

export const composeTool = (offered: string[]) =>
  defineTool({
    name: 'compose',
    description:
      'Run JavaScript that calls your other tools, to do many calls in one step or to boil large results down: ' +
      'you get only what it returns. `await tools.read({path: "a.ts"})` gives that tool\'s text, or throws where it fails. ' +
      'There is no console, import, timer or other I/O. Limits: 64 calls, 8 at once, 120 seconds, 64 MiB, a 64 KiB result.',
    input: z.object({
      uses: z.array(z.string()).describe(`The tools that the code calls, from: ${offered.join(', ')}.`),
      code: z.string().max(MIB).describe('The body of an async function. Return a string or a JSON value.'),
    }),
    subject: ({ uses }) => uses.join(', '),
    run({ uses, code }, context) {
      const unknown = uses.find((name) => !offered.includes(name));
      if (unknown !== undefined)
        throw new Refusal(`compose cannot call "${unknown}". It can call ${offered.join(', ')}.`);
      return compose(uses, code, context);
    },
  });

async function compose(uses: string[], code: string, context: ToolContext): Promise<ToolResult> {
  context.signal.throwIfAborted();
  const workerData = { code, uses, memoryBytes: MEMORY_BYTES, maxCalls: MAX_CALLS };
  const worker = new Worker(new URL('./compose-worker.js', import.meta.url), { workerData, env: {}, execArgv: [] });
  const queue: z.output<typeof Call>[] = [];
  let [calls, active] = [0, 0];
  let cleanUp = () => {};

  async function drain(): Promise<void> {
    active++;
    for (let call = queue.shift(); call; call = queue.shift()) {
      const answer = await context.call(call.tool, call.input).then(
        ({ text }) => ({ ok: true, text }),
        (error) => ({ ok: false, text: messageOf(error) }),
      );
      worker.postMessage({ id: call.id, ...answer });
    }
    active--;
  }

  try {
    const value = await new Promise<string | undefined>((resolve, reject) => {
      const fail = (cause: string) => {
        const made = Math.min(calls, MAX_CALLS) - queue.splice(0).length;
        reject(
          new Refusal(
            `${cause.slice(0, 2_000)}.${made > 0 ? ` The ${plural(made, 'call')} that it made took effect.` : ''}`,
          ),
        );
      };
      const onAbort = () => reject(context.signal.reason);
      const timer = setTimeout(() => fail('The script ran for over 120 seconds: split the work'), TIMEOUT_MS);
      context.signal.addEventListener('abort', onAbort);
      cleanUp = () => {
        clearTimeout(timer);
        context.signal.removeEventListener('abort', onAbort);
      };
      worker.on('error', (error) =>
        fail(`The script broke its engine, as running out of its 64 MiB does (${messageOf(error)})`),
      );
      worker.on('message', (json: string) => {
        const message = Message.safeParse(parseOrNull(json)).data;
        if (!message || ('tool' in message && !uses.includes(message.tool)))
          fail('The script tampered with its messages');
        else if ('error' in message) fail(`The script failed: ${message.error}`);
        else if (!('tool' in message)) resolve(message.value);
        else if (++calls > MAX_CALLS) fail(`The script made over ${MAX_CALLS} calls: split the work`);
        else if (queue.push(message) && active < MAX_AT_ONCE) void drain();
      });
    });
    if (Buffer.byteLength(value ?? '') > RESULT_BYTES) {
      throw new Refusal('The script returned over 64 KiB. Its calls took effect; return less.');
    }
    return { text: value ?? '[The script returned nothing.]', note: plural(calls, 'call') };
  } finally {
    cleanUp();
    queue.length = 0;
    worker.removeAllListeners('message');
    await worker.terminate();
  }
}

function parseOrNull(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
