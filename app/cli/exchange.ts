import { randomUUID } from 'node:crypto';
import type { Api } from '../../main/contract/api.ts';
import type { Grant } from '../../main/contract/journal.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import type { ExchangeView, RoomView } from '../../main/contract/rooms.ts';
import type { RequestRow } from '../../main/contract/usage.ts';
import { budgetsOf } from './arguments.ts';
import { readConfig } from './config.ts';
import { withEngine } from './engine.ts';
import { note } from './output.ts';
import { jsonReporter, type Reporter, textReporter } from './reporters.ts';
import { attachImage, readMessage } from './request.ts';
import { findRoom, seatRoom } from './room-choice.ts';
import type { RunOptions } from './run.ts';

const EXIT_CODES = { complete: 0, awaiting: 0, failed: 1, cancelled: 1, paused: 3 };

const grantsOf = ({ allowNetwork, allowGit, allowUnsandboxed }: RunOptions) =>
  [allowNetwork && 'network', allowGit && 'git', allowUnsandboxed && 'unsandboxed'].filter(Boolean) as Grant[];

async function prepare(api: Api, options: RunOptions, message: string | null) {
  if (options.demo) {
    const demo = await api.call('room.demo', {});
    note(`This is the scripted demo: Codex, the proxy and the tools are real, and the models are a script.`);
    return { room: demo.room, text: message ?? demo.message };
  }
  await readConfig(api);
  const known = await findRoom(api, options);
  if (message === null && !known) {
    throw new Refusal('There is no message, and no room to continue. Give a message, or "-" to read one from a pipe.');
  }
  return { room: await seatRoom(api, known, options), text: message };
}

/**
 * Tells of what happens in a room, from `start` until that exchange has closed or paused, its seats are still and its
 * requests have ended: Stop closes an exchange before their usage is known.
 */
async function follow(api: Api, id: string, reporter: Reporter, start: () => Promise<{ exchange: number }>) {
  const told = new Set<number>();
  const underWay = new Map<string, RequestRow>();
  let onRequestEnd: (() => void) | undefined;
  let onChange: ((room: RoomView) => void) | undefined;
  let onDeleted: (() => void) | undefined;
  const unsubscribe = api.subscribe((event) => {
    if (event.type === 'step' && event.step.room === id) reporter.step(event.step);
    if (event.type === 'room.changed' && event.room.id === id) onChange?.(event.room);
    if (event.type === 'room.deleted' && event.room === id) onDeleted?.();
    if (event.type === 'request' && event.request.room === id) {
      if (event.request.state === 'streaming') underWay.set(event.request.id, event.request);
      else if (underWay.delete(event.request.id)) onRequestEnd?.();
    }
    if (event.type === 'line' && event.room === id && event.line.kind !== 'closed' && !told.has(event.line.seq)) {
      told.add(event.line.seq);
      reporter.line(event.line);
    }
  });
  try {
    const { exchange: number } = await start();
    const room = await new Promise<RoomView>((resolve, reject) => {
      onDeleted = () => reject(new Error('The room was deleted while it worked.'));
      onChange = (view) => {
        reporter.room(view);
        const { exchange, busy } = view;
        if (exchange && (exchange.number > number || (!busy && (exchange.outcome || exchange.pause)))) resolve(view);
      };
      api.call('room.get', { room: id }).then(onChange, reject);
    });
    while ([...underWay.values()].some(({ exchange }) => exchange === number)) {
      await new Promise<void>((resolve) => {
        onRequestEnd = resolve;
      });
    }
    const [exchange] = await api.call('room.exchanges', { room: id, before: number + 1, limit: 1 });
    return { room, exchange: exchange as ExchangeView };
  } finally {
    unsubscribe();
  }
}

/** `roundtable run`. Gives the exit code. */
export async function runExchange(words: string[], options: RunOptions): Promise<number> {
  const message = options.demo && words.length === 0 ? null : await readMessage(words);
  if (message === null && options.image) throw new Refusal('An image needs a message to go with it.');

  return withEngine(async (api, { interrupted, lost }) => {
    const interruption = interrupted();
    const images = options.image && (await Promise.all(options.image.map((file) => attachImage(api, file))));
    const { room, text } = await prepare(api, options, message);
    const budgets = budgetsOf(options);
    if (Object.keys(budgets).length > 0) {
      await api.call('room.configure', {
        room: room.id,
        settings: { budgets: { ...room.settings.budgets, ...budgets } },
      });
    }
    if (!options.json) note(`Room "${room.name}" in ${room.workspace}\n`);

    const start = async () => {
      const call = { room: room.id, unattended: grantsOf(options) };
      const started = await (text === null
        ? api.call('room.continue', call)
        : api.call('room.send', { ...call, key: randomUUID(), text, images }));
      interruption.then(() => api.call('room.stop', { room: room.id })).catch(() => {});
      return started;
    };
    const reporter = options.json ? jsonReporter() : textReporter();
    try {
      const ended = await Promise.race([follow(api, room.id, reporter, start), lost]);
      reporter.close(ended.room, ended.exchange);
      return EXIT_CODES[ended.exchange.outcome ?? 'paused'];
    } finally {
      reporter.dispose();
    }
  });
}
