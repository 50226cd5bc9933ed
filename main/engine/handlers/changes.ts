import { paths } from '../../codex/paths.ts';
import type { changesCommands, Restoration } from '../../contract/changes.ts';
import type { Handlers } from '../../contract/command.ts';
import { Refusal } from '../../contract/refusal.ts';
import { listFolders, requireFolder } from '../../workspace/folder.ts';
import { findFiles } from '../../workspace/ripgrep.ts';
import type { Services } from '../services.ts';

type ChangesHandlers = Handlers<typeof changesCommands>;
type Direction = 'undo' | 'redo';

const MAX_NAMED_FILES = 12;

export function changesHandlers({ api, home, env, rooms, workspaces }: Services): ChangesHandlers {
  const view = (room: string) => api.call('room.get', { room });
  const open = async (room: string) => ({ checkpoints: await workspaces.checkpoints(), id: (await view(room)).id });

  const restore =
    (direction: Direction): ChangesHandlers['changes.undo'] =>
    async ({ room, exchange: asked, ...options }) => {
      const { checkpoints, id } = await open(room);
      await checkpoints.catchUp(id);
      const { busy, name, workspace } = await view(id);
      if (busy) throw new Refusal(`Seats are at work in "${name}". Stop or pause the room, then ${direction}.`);
      // Undoing twice must not reach further back unasked.
      const exchange = asked ?? checkpoints.exchanges(id, direction === 'redo' || undefined)[0];
      if (exchange === undefined) throw new Refusal(`"${name}" has no changes to ${direction}.`);
      const root = requireFolder(workspace);
      return rooms.keepOpen(id, async (room) => {
        const result = await checkpoints.restore({ ...options, room: id, exchange, direction, root });
        if (!options.dryRun && result.restored.length > 0) room.notify(noticeOf(direction, result));
        return result;
      });
    };

  return {
    async 'changes.exchanges'({ room }) {
      const { checkpoints, id } = await open(room);
      return checkpoints.exchanges(id);
    },
    async 'changes.list'({ room, exchange }) {
      const { checkpoints, id } = await open(room);
      return checkpoints.list({ room: id, exchange });
    },
    async 'changes.diff'({ room, exchange, path }) {
      const { checkpoints, id } = await open(room);
      return checkpoints.diff({ room: id, exchange }, path);
    },
    'changes.undo': restore('undo'),
    'changes.redo': restore('redo'),
    'files.find': async ({ room, query }) => findFiles(workspaces.fence((await view(room)).workspace), query),
    'folders.list': ({ path }) => listFolders(path ?? paths({ home, env }).hostHome),
  };
}

function noticeOf(direction: Direction, { exchange, restored }: Restoration): string {
  const more = restored.length - MAX_NAMED_FILES;
  const files = restored.slice(0, MAX_NAMED_FILES).join(', ') + (more > 0 ? ` and ${more} more` : '');
  return `The changes of exchange ${exchange} were ${direction === 'undo' ? 'undone' : 'redone'} in ${files}.`;
}
