import type { Handlers } from '../../contract/command.ts';
import type { proxyCommands } from '../../contract/proxy.ts';
import type { Services } from '../services.ts';

export const proxyHandlers = (_services: Services): Handlers<typeof proxyCommands> => ({});
