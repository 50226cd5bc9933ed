import type { Handlers } from '../../contract/command.ts';
import type { ledgerCommands } from '../../contract/ledger.ts';
import type { Services } from '../services.ts';

export const ledgerHandlers = (_services: Services): Handlers<typeof ledgerCommands> => ({});
