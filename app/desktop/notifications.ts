import { Notification } from 'electron';
import { PERSON } from '../../main/contract/agent.ts';
import type { Api } from '../../main/contract/api.ts';
import type { Line } from '../../main/contract/rooms.ts';
import type { Activity } from './activity.ts';
import type { MainWindow } from './window.ts';

const HEADLINES = { complete: 'is done', awaiting: 'has a question', failed: 'has failed' };

/** Linux's notification servers read a body as markup. */
const asText = (text: string) =>
  process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : text;

/** Tells a person who is looking elsewhere that a room is done, has a question, wants an approval or has paused. */
export function notifyOfRooms(api: Api, activity: Activity, window: MainWindow): void {
  /** For each room: the newest line seen, the last words that are worth showing, and the approvals already told of. */
  const rooms = new Map<string, { seq: number; words: string; approvals: string[]; shown?: Notification }>();
  const stateOf = (room: string) => {
    const state = rooms.get(room) ?? { seq: 0, words: '', approvals: [] };
    rooms.set(room, state);
    return state;
  };

  function notify(room: string, headline: string, body: string) {
    if (window.native.isDestroyed() || window.native.isFocused()) return;
    const state = stateOf(room);
    state.shown?.close();
    state.shown = new Notification({ title: `${activity.nameOf(room)} ${headline}`, body: asText(body.slice(0, 240)) });
    state.shown.on('click', () => window.show({ type: 'show-room', room })).show();
  }

  function hear(room: string, line: Line) {
    const state = stateOf(room);
    if (line.seq <= state.seq) return;
    state.seq = line.seq;
    if (line.kind === 'said') state.words = line.from === PERSON ? '' : `${line.from}: ${line.text}`;
    if (line.kind === 'ended') state.words = line.failure?.message ?? '';
    if (line.kind === 'paused' && !['person', 'held'].includes(line.pause.cause))
      notify(room, 'is paused', line.pause.reason);
    if (line.kind === 'closed' && line.outcome !== 'cancelled') notify(room, HEADLINES[line.outcome], state.words);
  }

  api.subscribe((event) => {
    if (event.type === 'line') hear(event.room, event.line);
    if (event.type === 'room.deleted') rooms.delete(event.room);
    if (event.type !== 'room.changed') return;
    const { id, approvals } = event.room;
    const state = stateOf(id);
    const fresh = approvals.find((approval) => !state.approvals.includes(approval.id));
    state.approvals = approvals.map((approval) => approval.id);
    if (fresh) notify(id, 'needs your approval', `${fresh.seat}: ${fresh.subject}`);
  });
}
