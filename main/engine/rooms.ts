import { Refusal } from '../contract/refusal.ts';
import type { RoomSummary } from '../contract/rooms.ts';

export class Rooms {
  list(): RoomSummary[] {
    return [];
  }

  open(reference: string): never {
    throw new Refusal(`There is no room "${reference}".`);
  }
}
