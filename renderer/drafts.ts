import { create } from 'zustand';
import type { Attachment } from '../main/contract/journal.ts';

export interface Draft {
  text: string;
  to: string[];
  images: Attachment[];
  /** Set at the first try to send, and kept until the draft changes, so that a second try cannot double it. */
  key?: string;
}

const EMPTY: Draft = { text: '', to: [], images: [] };
const storageKey = (room: string) => `draft:${room}`;

/** Each draft is stored apart, so a key press writes one and two browser tabs do not overwrite each other's rooms. */
const useDrafts = create<Record<string, Draft>>(() =>
  Object.fromEntries(
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith(storageKey('')))
      .map(([key, json]) => [key, JSON.parse(json)]),
  ),
);

export const useDraft = (room: string): Draft => useDrafts((drafts) => drafts[storageKey(room)] ?? EMPTY);
export const draftOf = (room: string): Draft => useDrafts.getState()[storageKey(room)] ?? EMPTY;

export function editDraft(room: string, change: Partial<Draft>): void {
  const draft = { ...draftOf(room), key: undefined, ...change };
  useDrafts.setState({ [storageKey(room)]: draft });
  if (draft.text || draft.images.length > 0) localStorage.setItem(storageKey(room), JSON.stringify(draft));
  else localStorage.removeItem(storageKey(room));
}

export const clearDraft = (room: string): void => editDraft(room, EMPTY);

export const COMPOSER_ID = 'composer';
export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();

/** Adds a paragraph, such as a quoted hunk, to the room's draft and moves the focus there. */
export function addToDraft(room: string, paragraph: string): void {
  const { text } = draftOf(room);
  editDraft(room, { text: `${text.trim() && `${text.trimEnd()}\n\n`}${paragraph}\n` });
  focusComposer();
}
