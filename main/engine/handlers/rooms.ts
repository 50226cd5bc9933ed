import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type AgentDraft, sameName } from '../../contract/agent.ts';
import type { Handlers } from '../../contract/command.ts';
import type { RoomSettings } from '../../contract/journal.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { roomCommands } from '../../contract/rooms.ts';
import type { RoomCommand } from '../../room/kernel.ts';
import { findMember } from '../../room/state.ts';
import { requireFolder } from '../../workspace/folder.ts';
import type { Services } from '../services.ts';
import { requireTeam } from './teams.ts';

type Table = typeof roomCommands;
/** The handlers of the room commands whose names fit `Names`. */
export type RoomHandlers<Names> = Pick<Handlers<Table>, Extract<keyof Table, Names>>;

type Composition =
  `room.${'create' | 'demo' | 'get' | 'configure' | 'delete'}` | `rooms.${'list' | 'attend'}` | `seat.${string}`;

/** Making rooms, and saying who sits in them. */
export function roomHandlers({ home, rooms, settings, codex, demo }: Services): RoomHandlers<Composition> {
  function requireFreeName(name: string, except?: string): void {
    if (rooms.list().some((room) => room.id !== except && sameName(room.name, name))) {
      throw new Refusal(`There is a room called "${name}" already. Pick another name.`);
    }
  }

  function freeName(stem: string): string {
    const taken = rooms.list();
    let name = stem;
    for (let count = 2; taken.some((room) => sameName(room.name, name)); count++) name = `${stem} ${count}`;
    return name;
  }

  function scratchFolder(name: string): string {
    const folder = join(home, 'scratch', randomUUID().slice(0, 8), name);
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** A new agent takes after the saved one of its name, and its model must be one that the proxy can reach. */
  function complete(draft: AgentDraft): AgentDraft {
    const agent = { ...settings.config.agents.find(({ name }) => sameName(name, draft.name)), ...draft };
    return { ...agent, model: settings.model(agent.model ?? settings.defaultModel()).id };
  }

  function create(room: Partial<RoomSettings>, agents: AgentDraft[]) {
    const twice = agents.find((agent, index) => agents.findIndex(({ name }) => sameName(name, agent.name)) < index);
    if (twice) throw new Refusal(`Two seats are called "${twice.name}". Give each its own name.`);
    const seats = agents.flatMap((draft): RoomCommand[] => [
      { type: 'define', draft },
      { type: 'seat', name: draft.name },
    ]);
    return rooms.create([{ type: 'configure', settings: room }, ...seats]).view();
  }

  function change(reference: string, commands: RoomCommand[]) {
    const room = rooms.open(reference);
    room.commit(commands);
    return room.view();
  }

  return {
    'rooms.attend'() {
      codex.warm();
      rooms.attend();
    },
    'rooms.list': () => rooms.list(),
    'room.get': ({ room }) => rooms.open(room).view(),
    'room.delete': ({ room }) => rooms.delete(room),

    'room.create'({ workspace, name, team, agents }) {
      const folder = workspace === undefined ? undefined : requireFolder(workspace);
      const seats = (agents?.length ? agents : requireTeam(settings.config, team).agents).map(complete);
      if (name) requireFreeName(name);
      const stem = (folder && basename(folder).slice(0, 100).trim()) || 'New room';
      return create({ name: name ?? freeName(stem), workspace: folder ?? scratchFolder('scratch') }, seats);
    },

    async 'room.demo'() {
      const workspace = scratchFolder('cart');
      const { agents, message } = await demo.prepare(workspace);
      return { room: create({ name: freeName('Scripted demo'), workspace, demo: true }, agents), message };
    },

    'room.configure'({ room, settings: next }) {
      const { id, state } = rooms.open(room);
      if (next.name) requireFreeName(next.name, id);
      const workspace = next.workspace === undefined ? undefined : requireFolder(next.workspace);
      const isBusy = state.members.some(({ activation }) => activation);
      if (workspace && workspace !== state.settings.workspace && isBusy) {
        throw new Refusal('The seats are working in the old folder. Stop them first.');
      }
      return change(id, [{ type: 'configure', settings: { ...next, workspace } }]);
    },

    'seat.save'({ room, agent, seated }) {
      const known = findMember(rooms.open(room).state, agent.name);
      const newModel = agent.model !== undefined && agent.model !== known?.agent.model;
      const draft = known
        ? { ...agent, model: newModel ? settings.model(agent.model ?? '').id : undefined }
        : complete(agent);
      const type = (seated ?? known?.seated ?? true) ? 'seat' : 'unseat';
      return change(room, [
        { type: 'define', draft },
        { type, name: agent.name },
      ]);
    },
    'seat.remove': ({ room, name }) => change(room, [{ type: 'remove', name }]),
    'seat.reset': ({ room, name }) => rooms.open(room).resetSeat(name),
  };
}
