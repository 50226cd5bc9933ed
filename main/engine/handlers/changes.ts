import type { changesCommands } from '../../contract/changes.ts';
import type { Handlers } from '../../contract/command.ts';
import { Refusal } from '../../contract/refusal.ts';
import { listFolders } from '../../workspace/folder.ts';
import { homeOf } from '../../workspace/paths.ts';
import { findFiles } from '../../workspace/ripgrep.ts';
import type { Services } from '../services.ts';

const nothingChanged = () => {
  throw new Refusal('No checkpoint holds that change.');
};

export const changesHandlers = ({ api, env, workspaces }: Services): Handlers<typeof changesCommands> => ({
  'changes.exchanges': () => [],
  'changes.list': ({ exchange }) => ({ exchange, files: [], added: 0, removed: 0, gap: null }),
  'changes.diff': nothingChanged,
  'changes.undo': nothingChanged,
  'changes.redo': nothingChanged,
  'files.find': async ({ room, query }) =>
    findFiles(workspaces.fence((await api.call('room.get', { room })).workspace), query),
  'folders.list': ({ path }) => listFolders(path ?? homeOf(env)),
});
