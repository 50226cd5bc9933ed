import type { Config } from '../../contract/config.ts';
import { CAPS, ROOM_KEYS, RoomDelegation, type RoomUpdate } from '../../contract/delegation.ts';
import { entryOf } from '../../contract/objects.ts';
import { patchFor } from './settings.ts';

// A room follows the settings of all rooms until one is changed for it. It then has its own copy of `ROOM_KEYS`.

const UNSET = Object.fromEntries(Object.keys(ROOM_KEYS).map((key) => [key, undefined]));

/** The room's own settings, or what they would start as: with no caps, since those of all rooms bind anyway. */
const ownOf = (config: Config, room: string): RoomDelegation =>
  entryOf(config.delegationByRoom, room) ??
  RoomDelegation.parse({ ...config, effortCap: undefined, subagentEffortCap: undefined });

/** The settings as the person sees them for one room. */
export const setInRoom = (config: Config, room: string): Config => ({ ...config, ...UNSET, ...ownOf(config, room) });

/** The settings that bind a room's requests: it can lower a cap, but not lift one. */
export function inForce(config: Config, room: string): Config {
  const own = entryOf(config.delegationByRoom, room);
  if (!own) return config;
  const lower = (key: 'effortCap' | 'subagentEffortCap') => CAPS.find((cap) => cap === own[key] || cap === config[key]);
  return { ...setInRoom(config, room), effortCap: lower('effortCap'), subagentEffortCap: lower('subagentEffortCap') };
}

/** The merge patch for the room's entry in config.json. */
export function roomPatchFor(update: RoomUpdate, config: Config, room: string): object {
  const own = ownOf(config, room);
  const patch = patchFor(update, setInRoom(config, room));
  const merged = (key: 'modelPinnedEfforts' | 'subagentModelFallbackByModel') =>
    patch[key] && { [key]: { ...own[key], ...patch[key] } };
  return { ...own, ...patch, ...merged('modelPinnedEfforts'), ...merged('subagentModelFallbackByModel') };
}
