import type { Command } from 'commander';
import type { AgentDraft } from '../../main/contract/agent.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import { SPEC, seatSpec } from './arguments.ts';
import { withEngine } from './engine.ts';
import { printJson, printTable } from './output.ts';

const printRoom = async (room: RoomView) => (await import('./reading.ts')).printRoom(room);

export function addSeatCommands(program: Command): void {
  program
    .command('seat')
    .description('add a seat to a room, or change one')
    .argument('<room>')
    .argument('<spec>', SPEC, seatSpec)
    .option('--identity <text>', 'what the other seats are told about it')
    .option('--instructions <text>', 'what only it is told')
    .option('--reserve', 'keep it off the table until a seat calls it in')
    .action((room: string, spec: AgentDraft, { reserve, ...texts }: { reserve?: boolean }) =>
      withEngine((api) => api.call('seat.save', { room, agent: { ...spec, ...texts }, seated: !reserve })).then(
        printRoom,
      ),
    );

  program
    .command('unseat <room> <name>')
    .description("move a seat to the room's reserve")
    .option('--remove', 'remove the agent from the room altogether')
    .action((room: string, name: string, { remove }: { remove?: boolean }) =>
      withEngine(async (api) => {
        if (remove) return api.call('seat.remove', { room, name });
        const { seats } = await api.call('room.get', { room });
        const names = seats.map(({ agent }) => agent.name);
        const { sameName } = await import('../../main/contract/agent.ts');
        if (names.some((seat) => sameName(seat, name)))
          return api.call('seat.save', { room, agent: { name }, seated: false });
        throw new Refusal(`There is no seat "${name}". The seats are: ${names.join(', ')}.`);
      }).then(printRoom),
    );

  program
    .command('reset <room> <name>')
    .description('give a seat a fresh thread')
    .action((room: string, name: string) => withEngine((api) => api.call('seat.reset', { room, name })));

  const teams = program.command('teams').description('list, save or delete teams');
  teams
    .command('list', { isDefault: true })
    .description('list the presets and your own teams')
    .option('--json', 'print one JSON object a line')
    .action(async ({ json }: { json?: boolean }) => {
      const { teams, defaultTeam } = await withEngine((api) => api.call('teams.list', {}));
      if (json) return teams.forEach(printJson);
      printTable(
        teams.map(({ name, agents, description }) => [
          name === defaultTeam ? `${name} (default)` : name,
          agents.map((agent) => agent.name).join(', '),
          description,
        ]),
      );
    });
  teams
    .command('save <name> <room>')
    .description("save a room's seats as a team")
    .option('--description <text>', 'what the team is for')
    .action((name: string, room: string, { description }: { description?: string }) =>
      withEngine(async (api) => {
        const agents = (await api.call('room.get', { room })).seats.map(({ agent }) => agent);
        await api.call('teams.save', { team: { name, description, agents } });
      }),
    );
  teams
    .command('delete <name>')
    .description('delete a team of your own')
    .action((name: string) => withEngine((api) => api.call('teams.delete', { name })));
}
