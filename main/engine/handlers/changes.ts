import type { changesCommands } from '../../contract/changes.ts';
import type { Handlers } from '../../contract/command.ts';
import type { Services } from '../services.ts';

export const changesHandlers = (_services: Services): Handlers<typeof changesCommands> => ({});
