import { join } from 'node:path';
import type { Command } from 'commander';
import type { Api } from '../../main/contract/api.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { port } from './arguments.ts';
import { withEngine } from './engine.ts';
import { note, print } from './output.ts';

/** What a server's operator should know of its settings. */
export async function noteWarnings(api: Api): Promise<void> {
  const [settings, delegation] = await Promise.all([api.call('settings.get', {}), api.call('delegation.get', {})]);
  const warnings = [settings.problem, ...settings.warnings, ...delegation.warnings];
  for (const warning of warnings) if (warning) note(`Warning: ${warning}`);
}

export function addProxyCommand(program: Command): void {
  program
    .command('proxy')
    .description('run the model proxy alone, for other programs')
    .option('--port <number>', 'the loopback port (default: "port" in config.json, else a free one)', port)
    .action((options: { port?: number }) =>
      withEngine(async (api, { home, owner, interrupted }) => {
        const stopped = interrupted();
        const { listeners } = await api.call('proxy.status', {});
        const listener = await api.call('proxy.listen', options);
        // Sharing the port would let whichever command ends first close it under the other.
        if (listeners.some(({ port }) => port === listener.port)) {
          throw new Refusal(`The proxy is already at ${listener.url}. Use that one, or pick another port with --port.`);
        }
        print(`The proxy is at ${listener.url}`);
        if (!owner) note('It is part of the Roundtable that was already running, and takes that one’s token.');
        else note(`Its token is in ${process.env.ROUNDTABLE_TOKEN ? 'ROUNDTABLE_TOKEN' : join(home, 'token')}`);
        await noteWarnings(api);
        await stopped;
        await api.call('proxy.unlisten', { port: listener.port });
      }),
    );
}
