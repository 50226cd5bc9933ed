import { styleText } from 'node:util';
import { formatDuration } from '../../main/contract/format.ts';
import { isMessage } from '../../main/contract/journal.ts';
import type { ExchangeView, Line, RoomView, SeatView } from '../../main/contract/rooms.ts';
import type { Step } from '../../main/contract/trace.ts';
import { note, plain, printJson } from './output.ts';
import { describeClose, describeLine, describeStep, describeUsage, messageObject, stepObject } from './wording.ts';

/** How `run` tells of an exchange. `line` is called once for each line, and `step` at each change of a step. */
export interface Reporter {
  line(line: Line): void;
  step(step: Step): void;
  room(room: RoomView): void;
  close(room: RoomView, exchange: ExchangeView): void;
  dispose(): void;
}

export function jsonReporter(): Reporter {
  const open = new Map<number, Step>();
  const printed = new Set<number>();
  return {
    line(line) {
      if (isMessage(line)) printJson(messageObject(line));
      else note(describeLine(line).heading);
    },
    step(step) {
      if (printed.has(step.id)) return;
      if (step.endedAt === undefined) return void open.set(step.id, step);
      open.delete(step.id);
      printed.add(step.id);
      printJson(stepObject(step));
    },
    room() {},
    close(room, { number, outcome, pause, usage }) {
      for (const step of open.values()) printJson(stepObject(step));
      const { input, cacheRead, cacheWrite, output, cost, unpriced } = usage;
      printJson({
        type: 'close',
        outcome: outcome ?? 'paused',
        reason: outcome ? undefined : pause?.reason,
        room: room.name,
        exchange: number,
        usage: { input, cacheRead, cacheWrite, output, cost: unpriced > 0 ? null : cost },
      });
    },
    dispose() {},
  };
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const isLive = (stream: NodeJS.WriteStream) => stream.isTTY && process.env.TERM !== 'dumb';

function styled(stream: NodeJS.WriteStream, style: 'bold' | 'dim', text: string): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, plain(text), { validateStream: false }) : plain(text);
}

/** Prints a line of the conversation. What is no message goes to `asides`. */
export function printLine(line: Line, asides: NodeJS.WriteStream = process.stdout): void {
  const { heading, body } = describeLine(line);
  const stream = body === undefined ? asides : process.stdout;
  stream.write(`${styled(stream, 'bold', heading)}\n${body === undefined ? '' : `${plain(body)}\n\n`}`);
}

const shellWord = (text: string) => (/^[\w.][\w.-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function describeSeat({ agent, state, failure }: SeatView): string {
  const wait = state === 'retrying' && failure?.retryAt ? failure.retryAt - Date.now() : 0;
  return `${agent.name} ${state}${wait > 0 ? ` in ${Math.ceil(wait / 1_000)}s` : ''}`;
}

/** Messages on standard output; progress on standard error, under a status line where that is a terminal. */
export function textReporter(): Reporter {
  const { stderr } = process;
  const startedAt = Date.now();
  const told = new Set<number>();
  let latest: RoomView | undefined;

  const erase = () => isLive(stderr) && stderr.write('\r\x1b[K');
  const draw = () => {
    const elapsed = Date.now() - startedAt;
    const seats = latest?.seats.filter(({ state }) => state !== 'idle').map(describeSeat) ?? [];
    const usage = latest?.exchange ? [describeUsage(latest.exchange.usage)] : [];
    const status = [...seats, formatDuration(elapsed), ...usage].join(' · ');
    const frame = SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length];
    // Wrapping is off for this one line, so that it can be erased at any width.
    stderr.write(`\r\x1b[?7l${styled(stderr, 'dim', `${frame} ${status}`)}\x1b[K\x1b[?7h`);
  };
  const animation = isLive(stderr) ? setInterval(draw, FRAME_MS) : undefined;
  const dispose = () => {
    clearInterval(animation);
    erase();
  };

  return {
    line(line) {
      erase();
      printLine(line, stderr);
    },
    step(step) {
      const text = !told.has(step.id) && describeStep(step);
      if (!text) return;
      told.add(step.id);
      erase();
      stderr.write(`${styled(stderr, 'dim', text)}\n`);
    },
    room(room) {
      latest = room;
    },
    close(room, { number, outcome, pause, usage }) {
      dispose();
      if (outcome) stderr.write(`${styled(stderr, 'bold', describeClose(number, outcome, usage))}\n`);
      const again = `roundtable run --room ${shellWord(room.name)}`;
      if (!outcome) note(`To continue: ${pause?.cause === 'held' ? 'roundtable resume, then ' : ''}${again}`);
      if (outcome === 'failed') note(`To retry: ${again}`);
      if (outcome === 'awaiting') note(`To answer: ${again} "…"`);
      if (room.scheduled.length > 0) note('A seat has set a reminder, which returns only while Roundtable runs.');
    },
    dispose,
  };
}
