import type { Handlers } from '../../contract/command.ts';
import type { delegationCommands } from '../../contract/delegation.ts';
import type { Services } from '../services.ts';

export const delegationHandlers = (_services: Services): Handlers<typeof delegationCommands> => ({});
