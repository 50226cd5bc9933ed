import type { codexCommands } from '../../contract/codex.ts';
import type { Handlers } from '../../contract/command.ts';
import type { Services } from '../services.ts';

export const codexHandlers = (_services: Services): Handlers<typeof codexCommands> => ({});
