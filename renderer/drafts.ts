import { create } from 'zustand';
import type { Attachment } from '../main/contract/journal.ts';
import { messageOf } from '../main/contract/refusal.ts';
import { engine } from './engine.ts';
import { followLatestExchange } from './navigation.ts';

interface Draft {
  text: string;
  to: string[];
  images: Attachment[];
  /** Set at the first try to send, and kept until the draft changes, so that a second try cannot double it. */
  key?: string;
}

/** What the person has written for a room, and the room does not have yet. */
interface Unsent {
  draft: Draft;
  /** Oldest first. They wait here for as long as the connection is down. */
  sending: Draft[];
  /** Why a message came back into the draft. */
  error?: string;
}

const NOTHING: Unsent = { draft: { text: '', to: [], images: [] }, sending: [] };
const STORED = 'draft:';

/** Each room's is stored apart, so a key press writes one and two browser tabs do not overwrite each other's rooms. */
const useStore = create<Record<string, Unsent>>(() =>
  Object.fromEntries(
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith(STORED))
      .map(([key, json]) => [key.slice(STORED.length), { ...NOTHING, draft: JSON.parse(json) }]),
  ),
);

export const useUnsent = (room: string): Unsent => useStore((rooms) => rooms[room] ?? NOTHING);
const unsentOf = (room: string): Unsent => useStore.getState()[room] ?? NOTHING;
export const draftOf = (room: string): Draft => unsentOf(room).draft;
export const isBlank = ({ text, images }: Draft): boolean => !text.trim() && images.length === 0;

function joined(first: Draft, second: Draft): Draft {
  if (isBlank(second)) return first;
  const images = new Map([...first.images, ...second.images].map((image) => [image.id, image]));
  return { text: `${first.text.trimEnd()}\n\n${second.text}`, to: first.to, images: [...images.values()] };
}

function update(room: string, change: Partial<Unsent>): void {
  const unsent = { ...unsentOf(room), ...change };
  useStore.setState({ [room]: unsent });
  // Should the window close now, what was on its way is the draft again.
  const kept = [...unsent.sending, unsent.draft].reduce(joined);
  try {
    if (isBlank(kept)) localStorage.removeItem(STORED + room);
    else localStorage.setItem(STORED + room, JSON.stringify(kept));
  } catch {
    // The browser's store is full. The draft is still on the screen, and can be sent.
  }
}

export const editDraft = (room: string, change: Partial<Draft>): void =>
  update(room, { draft: { ...draftOf(room), key: undefined, ...change } });

export const clearDraft = (room: string): void => update(room, NOTHING);

const refusals = new WeakMap<Draft, string>();

/** Once nothing is on its way, what was refused comes back in the order it was written, before what was typed since. */
function takeBackRefused(room: string): void {
  const { sending, draft } = unsentOf(room);
  const [first] = sending;
  if (!first || !sending.every((message) => refusals.has(message))) return;
  update(room, { draft: [...sending, draft].reduce(joined), sending: [], error: refusals.get(first) });
}

/** Empties the composer at once. */
export async function sendDraft(room: string): Promise<void> {
  const message = { ...draftOf(room), key: draftOf(room).key ?? crypto.randomUUID() };
  if (isBlank(message)) return;
  const others = () => unsentOf(room).sending.filter((other) => other !== message);
  update(room, { draft: { ...NOTHING.draft, to: message.to }, sending: [...others(), message], error: undefined });
  try {
    await engine.call('room.send', { room, ...message, text: message.text.trimEnd() });
    update(room, { sending: others() });
    followLatestExchange(room);
  } catch (error) {
    refusals.set(message, messageOf(error));
  }
  takeBackRefused(room);
}

export const COMPOSER_ID = 'composer';
export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();

/** Adds a paragraph, such as a quoted hunk, to the room's draft and moves the focus there. */
export function addToDraft(room: string, paragraph: string): void {
  const { text } = draftOf(room);
  editDraft(room, { text: `${text.trim() && `${text.trimEnd()}\n\n`}${paragraph}\n` });
  focusComposer();
}
