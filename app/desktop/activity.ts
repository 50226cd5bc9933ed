import { EventEmitter } from 'node:events';
import type { Api } from '../../main/contract/api.ts';
import type { RoomSummary } from '../../main/contract/rooms.ts';

/** Which rooms work, and which wait for the person. It emits `change` when either may have changed. */
export class Activity extends EventEmitter<{ change: [] }> {
  readonly #api: Api;
  #rooms = new Map<string, RoomSummary & { busy?: boolean }>();

  constructor(api: Api) {
    super();
    this.#api = api;
    api.subscribe((event) => {
      if (event.type === 'room.deleted' && this.#rooms.delete(event.room)) this.emit('change');
      if (event.type !== 'room.changed') return;
      const known = this.#rooms.get(event.room.id);
      this.#rooms.set(event.room.id, event.room);
      const shown = ['status', 'busy', 'name', 'archived'] as const;
      if (shown.some((key) => known?.[key] !== event.room[key])) this.emit('change');
    });
  }

  async load(): Promise<void> {
    this.#rooms = new Map((await this.#api.call('rooms.list', {})).map((room) => [room.id, room]));
    this.emit('change');
  }

  nameOf(room: string): string {
    return this.#rooms.get(room)?.name ?? 'Roundtable';
  }

  get working(): RoomSummary[] {
    return [...this.#rooms.values()].filter(({ status, busy }) => busy || status === 'working');
  }

  get waiting(): RoomSummary[] {
    return [...this.#rooms.values()].filter(
      ({ status, archived }) => !archived && status !== 'idle' && status !== 'working',
    );
  }
}
