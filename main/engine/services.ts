import type { Api } from '../contract/api.ts';
import type { Demo } from '../demo/demo.ts';
import type { RoomParts } from './room.ts';
import type { Rooms } from './rooms.ts';

/** The parts of one engine, for its handlers. */
export interface Services extends RoomParts {
  /** The data folder. */
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly token: string;
  readonly api: Api;
  readonly rooms: Rooms;
  readonly demo: Demo;
}
