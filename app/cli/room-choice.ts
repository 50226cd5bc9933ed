import { AgentDraft, sameName } from '../../main/contract/agent.ts';
import type { Api } from '../../main/contract/api.ts';
import { describeIssues, Refusal, tryParse } from '../../main/contract/refusal.ts';
import type { RoomSummary, RoomView } from '../../main/contract/rooms.ts';
import { requireFolder } from '../../main/workspace/folder.ts';
import type { RunOptions } from './run.ts';

const folderOf = ({ workspace = process.cwd() }: RunOptions) => requireFolder(workspace);

/** The room that `--room` names or, with no name, the latest one on the folder. */
export async function findRoom(api: Api, options: RunOptions): Promise<RoomSummary | undefined> {
  const rooms = await api.call('rooms.list', {});
  const wanted = options.room?.trim();
  if (wanted === '') throw new Refusal('--room is blank. Give a name, or leave it out.');
  if (wanted === undefined) {
    const folder = folderOf(options);
    const onFolder = rooms.filter(({ workspace, archived }) => workspace === folder && !archived);
    return onFolder.sort((a, b) => b.updatedAt - a.updatedAt)[0];
  }
  const room = rooms.find(({ id, name }) => id === wanted || sameName(name, wanted));
  if (room && options.workspace !== undefined && room.workspace !== folderOf(options)) {
    throw new Refusal(
      `The room "${room.name}" works in ${room.workspace}. Name another room, or move this one with ` +
        '"roundtable configure ROOM --workspace DIR".',
    );
  }
  return room;
}

async function membersOf(api: Api, team: string) {
  const { teams } = await api.call('teams.list', {});
  const found = teams.find(({ name }) => sameName(name, team.trim()));
  if (!found)
    throw new Refusal(`There is no team "${team}". The teams are: ${teams.map(({ name }) => name).join(', ')}.`);
  return found.agents;
}

/** Makes the room or brings it up to date: the team's missing members join, and each `--seat` applies. */
export async function seatRoom(api: Api, known: RoomSummary | undefined, options: RunOptions): Promise<RoomView> {
  const specs = options.seat ?? [];
  const specOf = (name: string) => specs.find((spec) => sameName(spec.name, name));
  const twice = specs.find((spec) => specOf(spec.name) !== spec);
  if (twice) throw new Refusal(`Two seats are named "${twice.name}". Give each --seat a name of its own.`);
  for (const spec of specs) {
    const { error } = tryParse(AgentDraft, spec);
    if (error) throw new Refusal(`--seat ${spec.name}: ${describeIssues(error)}.`);
  }

  let room = known && (await api.call('room.get', { room: known.id }));
  const members = (options.team === undefined ? [] : await membersOf(api, options.team)).filter(
    ({ name }) => !room?.seats.some(({ agent }) => sameName(agent.name, name)),
  );
  const agents = [
    ...members.map((member) => ({ ...member, ...specOf(member.name) })),
    ...specs.filter((spec) => !members.some(({ name }) => sameName(name, spec.name))),
  ];
  if (!room) {
    const workspace = folderOf(options);
    return api.call('room.create', { workspace, name: options.room, agents: agents.length > 0 ? agents : undefined });
  }
  for (const agent of agents) room = await api.call('seat.save', { room: room.id, agent, seated: true });
  return room;
}
