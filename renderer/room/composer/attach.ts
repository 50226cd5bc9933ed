import { MAX_IMAGE_BYTES, MAX_MESSAGE_BYTES } from '../../../main/contract/journal.ts';
import { messageOf, Refusal } from '../../../main/contract/refusal.ts';
import type { RoomView } from '../../../main/contract/rooms.ts';
import { addToDraft, draftOf, editDraft, focusComposer } from '../../drafts.ts';
import { engine, host } from '../../engine.ts';
import { relativeTo } from '../../paths.ts';
import { toast } from '../../ui/toast.tsx';

const IMAGE = /^image\/(png|jpeg|gif|webp)$/;

/** Puts files into the room's draft: an image as an image, a workspace's file by its path, any other as its text. */
export async function attach(room: RoomView, files: File[]): Promise<void> {
  const refusals: string[] = [];
  for (const file of files) {
    const attaching = IMAGE.test(file.type) ? attachImage(room.id, file) : attachText(room, file);
    await attaching.catch((error) => refusals.push(messageOf(error)));
  }
  if (refusals.length > 0) toast(refusals.join(' '), 'error');
  focusComposer();
}

async function attachImage(room: string, file: File) {
  if (file.size > MAX_IMAGE_BYTES) {
    throw new Refusal(`${file.name} is over ${MAX_IMAGE_BYTES / 2 ** 20} MiB. Attach a smaller image.`);
  }
  const image = await engine.call('image.add', { name: file.name, base64: await base64Of(file) });
  editDraft(room, { images: [...draftOf(room).images.filter(({ id }) => id !== image.id), image] });
}

const base64Of = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*?,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

async function attachText(room: RoomView, file: File) {
  const path = relativeTo(room.workspace, host.desktop?.pathOf(file) ?? '');
  if (path) return addToDraft(room.id, `\`${path}\``);

  const advice = "Put it in the room's folder, where seats can read it.";
  if (file.size > MAX_MESSAGE_BYTES) throw new Refusal(`${file.name} is too long for a message. ${advice}`);
  const text = await file.text();
  if (/[\0\uFFFD]/.test(text)) throw new Refusal(`${file.name} is neither UTF-8 text nor an image. ${advice}`);
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  addToDraft(room.id, `${fence}${file.name.split('.').at(-1)} ${file.name}\n${text.trimEnd()}\n${fence}`);
}
