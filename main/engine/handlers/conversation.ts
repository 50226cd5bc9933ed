import { existsSync } from 'node:fs';
import { textOf } from '../../contract/journal.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { ExchangeView } from '../../contract/rooms.ts';
import type { Page } from '../../store/entries.ts';
import { isLine, toLine } from '../lines.ts';
import type { Room } from '../room.ts';
import { latestExchange } from '../room-view.ts';
import type { Services } from '../services.ts';
import { transcript } from '../transcript.ts';
import type { RoomHandlers } from './rooms.ts';

const HITS = 50;
const EXCERPT = { before: 40, length: 160 };

type Conversation =
  | `room.${'send' | 'stop' | 'pause' | 'continue' | 'approve' | 'dismiss' | 'lines' | 'exchanges' | 'export'}`
  | `rooms.${'search' | 'pauseAll'}`
  | `${'trace' | 'image'}.${string}`;

function excerpt(text: string, query: string): string {
  const flat = text.replace(/\s+/g, ' ');
  const [word = ''] = query.trim().toLowerCase().split(/\s+/);
  const start = Math.max(0, flat.toLowerCase().indexOf(word) - EXCERPT.before);
  return `${start > 0 ? '…' : ''}${flat.slice(start, start + EXCERPT.length)}`;
}

/** Talking to a room, and reading what was said and done there. */
export function conversationHandlers(services: Services): RoomHandlers<Conversation> {
  const { rooms, settings, ledger, entries, steps, images, demo } = services;
  const linesOf = ({ id }: Room, page: Page) =>
    entries
      .lines(id, page)
      .filter(isLine)
      .map((entry) => toLine(services, id, entry));

  /** Refuses before anything is written, so the person keeps their draft. */
  async function readyRoom(reference: string): Promise<Room> {
    const room = rooms.open(reference);
    const { workspace, demo: isDemo } = room.state.settings;
    if (!existsSync(workspace)) {
      throw new Refusal(`The room's folder ${workspace} is gone. Put it back, or point the room at its new place.`);
    }
    if (isDemo) await demo.start();
    return room;
  }

  return {
    async 'room.send'({ room: reference, key, text, to, images: attached, unattended }) {
      const room = await readyRoom(reference);
      const lost = attached?.find(({ id }) => !existsSync(images.path(id)));
      if (lost) throw new Refusal(`${lost.name} is no longer in the data folder. Attach it again.`);
      const { message } = room.proceed({ type: 'send', text, to, images: attached }, unattended, `you:${key}`);
      return { seq: message?.seq ?? 0, exchange: message?.exchange ?? 0 };
    },
    async 'room.continue'({ room: reference, unattended }) {
      const room = await readyRoom(reference);
      room.proceed({ type: 'resume' }, unattended);
      return { exchange: room.state.exchange?.number ?? 0 };
    },
    'room.stop': ({ room }) => rooms.open(room).stop(),
    'room.pause'({ room }) {
      rooms.open(room).commit([{ type: 'pause', pause: { cause: 'person', reason: 'You paused it.' } }]);
    },
    'rooms.pauseAll': ({ paused }) => settings.update({ paused }),
    'room.dismiss'({ room, seq }) {
      rooms.open(room).commit([{ type: 'dismiss', message: seq }]);
    },
    'room.approve'({ room: reference, approval, answer }) {
      const room = rooms.open(reference);
      const { grant } = room.approvals.require(approval);
      const always = answer === 'always';
      if (always) room.commit([{ type: 'configure', settings: { grants: [...room.state.settings.grants, grant] } }]);
      room.approvals.settle(answer !== 'no', (other) => other.id === approval || (always && other.grant === grant));
    },

    'room.lines': ({ room, ...page }) => linesOf(rooms.open(room), { ...page, newest: page.after === undefined }),
    'room.exchanges'({ room: reference, before = Number.MAX_SAFE_INTEGER, limit }) {
      const room = rooms.open(reference);
      const latest = latestExchange(room);
      const open = latest && !latest.outcome && latest.number < before ? [latest] : [];
      const closed = entries.closes(room.id, before, limit - open.length).map(
        ({ exchange, openedAt, at, outcome }): ExchangeView => ({
          number: exchange,
          openedAt,
          closedAt: at,
          outcome,
          usage: ledger.usage({ room: room.id, exchange }),
        }),
      );
      return [...open, ...closed];
    },
    'room.export'({ room: reference, format }) {
      const room = rooms.open(reference);
      return transcript(room.view(), linesOf(room, {}), format);
    },
    'rooms.search'({ query }) {
      const names = new Map(rooms.list().map(({ id, name }) => [id, name]));
      return entries.search(query, HITS).map(({ room, message }) => ({
        room,
        roomName: names.get(room) ?? room,
        seq: message.seq,
        at: message.at,
        from: ('from' in message && message.from) || null,
        excerpt: excerpt(textOf(message), query),
      }));
    },

    'trace.list': ({ room, exchange, before, limit }) => steps.list(rooms.open(room).id, exchange, before, limit),
    'trace.step'({ room, id }) {
      const step = steps.get(rooms.open(room).id, id);
      if (!step) throw new Refusal('That step has expired: old traces make room for new ones.');
      return step;
    },
    'image.add': async ({ name, base64 }) => ({ id: await images.add(name, base64), name }),
    'image.get': ({ id }) => images.dataUrl(id),
  };
}
