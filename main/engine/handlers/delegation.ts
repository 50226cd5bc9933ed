import type { Handlers } from '../../contract/command.ts';
import type { delegationCommands } from '../../contract/delegation.ts';
import { catalogFor } from '../../proxy/caller-catalog.ts';
import { explain } from '../../proxy/policy/explain.ts';
import { roomPatchFor, setInRoom } from '../../proxy/policy/room.ts';
import { describeDelegation, patchFor } from '../../proxy/policy/settings.ts';
import { codexModel } from '../../settings/describe-model.ts';
import type { Services } from '../services.ts';

export function delegationHandlers(services: Services): Handlers<typeof delegationCommands> {
  const { settings, proxy, rooms, api } = services;
  const idOf = (room: string | undefined) => (room === undefined ? undefined : rooms.open(room).id);
  const describe = (room?: string) =>
    describeDelegation(room ? setInRoom(settings.config, room) : settings.config, settings.models());
  const saveRoom = (room: string, patch: object | null) => settings.update({ delegationByRoom: { [room]: patch } });

  api.subscribe((event) => {
    if (event.type !== 'room.deleted' || !settings.config.delegationByRoom?.[event.room]) return;
    try {
      saveRoom(event.room, null);
    } catch {
      // The room is gone all the same, and an entry that stays in a file that cannot be written binds nobody.
    }
  });

  return {
    'delegation.get': ({ room }) => describe(idOf(room)),
    'delegation.update'(update) {
      settings.update(patchFor(update, settings.config));
      return describe();
    },
    'delegation.updateRoom'({ room, update }) {
      const { id } = rooms.open(room);
      saveRoom(id, update && roomPatchFor(update, settings.config, id));
      return describe(id);
    },
    async 'delegation.explain'(question) {
      const catalog = await catalogFor(
        services,
        { ...question, seat: question.caller === 'seat' },
        idOf(question.room),
      );
      return explain(question, catalog, proxy.availability, codexModel(question.model));
    },
  };
}
