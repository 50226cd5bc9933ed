import type { Handlers } from '../../contract/command.ts';
import type { settingsCommands } from '../../contract/settings.ts';
import type { Services } from '../services.ts';

export const settingsHandlers = (_services: Services): Handlers<typeof settingsCommands> => ({});
