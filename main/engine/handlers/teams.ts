import { sameName, type Team } from '../../contract/agent.ts';
import type { Config } from '../../contract/config.ts';
import { Refusal } from '../../contract/refusal.ts';
import { DEFAULT_TEAM, PRESETS } from '../../seat/presets.ts';
import type { Services } from '../services.ts';
import type { RoomHandlers } from './rooms.ts';

const without = <Item extends { name: string }>(items: Item[], name: string) =>
  items.filter((item) => !sameName(item.name, name));

function removing<Item extends { name: string }>(items: Item[], name: string, noun: string): Item[] {
  const rest = without(items, name);
  if (rest.length === items.length) throw new Refusal(`You have saved no ${noun} called "${name}".`);
  return rest;
}

const findTeam = ({ teams }: Config, name = '') =>
  [...teams, ...PRESETS].find((team) => sameName(team.name, name.trim()));

/** The team of that name, or with none the default one. */
export function requireTeam(config: Config, name?: string): Team {
  const team = name ? findTeam(config, name) : (findTeam(config, config.defaultTeam) ?? findTeam(config, DEFAULT_TEAM));
  if (team) return team;
  const names = [...PRESETS, ...config.teams].map((known) => `"${known.name}"`).join(', ');
  throw new Refusal(`There is no team "${name}". Pick one of ${names}.`);
}

export const teamHandlers = ({ settings }: Services): RoomHandlers<`${'teams' | 'agents'}.${string}`> => ({
  'teams.list': () => ({
    teams: [...PRESETS, ...settings.config.teams].map((team) => ({ ...team, preset: PRESETS.includes(team) })),
    defaultTeam: requireTeam(settings.config).name,
    agents: settings.config.agents,
  }),
  'teams.save'({ team }) {
    if (PRESETS.some(({ name }) => sameName(name, team.name))) {
      throw new Refusal(`"${team.name}" is a preset. Save your team under another name.`);
    }
    settings.update({ teams: [...without(settings.config.teams, team.name), team] });
  },
  'teams.delete'({ name }) {
    const { teams, defaultTeam = '' } = settings.config;
    settings.update({
      teams: removing(teams, name, 'team'),
      ...(sameName(defaultTeam, name) && { defaultTeam: null }),
    });
  },
  'agents.save': ({ agent }) => settings.update({ agents: [...without(settings.config.agents, agent.name), agent] }),
  'agents.delete': ({ name }) => settings.update({ agents: removing(settings.config.agents, name, 'agent') }),
});
