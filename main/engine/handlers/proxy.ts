import type { Handlers } from '../../contract/command.ts';
import type { proxyCommands } from '../../contract/proxy.ts';
import { messageOf } from '../../contract/refusal.ts';
import { urlAt } from '../../proxy/proxy.ts';
import type { Services } from '../services.ts';

const listenerAt = (port: number) => ({ port, url: urlAt(port) });

export const proxyHandlers = ({ proxy, settings }: Services): Handlers<typeof proxyCommands> => ({
  'proxy.listen': async ({ port = settings.config.port ?? 0 }) => listenerAt(await proxy.listen(port)),
  'proxy.unlisten': ({ port }) => proxy.unlisten(port),
  'proxy.status': async () => ({
    problem: await proxy.url().then(() => null, messageOf),
    listeners: proxy.ports.map(listenerAt),
  }),
});
