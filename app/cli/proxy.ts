import type { Command } from 'commander';
import { port } from './arguments.ts';
import { withEngine } from './engine.ts';
import { print } from './output.ts';

export function addProxyCommand(program: Command): void {
  program
    .command('proxy')
    .description('run the model proxy alone, for other programs')
    .option('--port <number>', 'the loopback port (default: "port" in config.json, else a free one)', port)
    .action((options: { port?: number }) =>
      withEngine(async (api, { interrupted }) => {
        const stopped = interrupted();
        const listener = await api.call('proxy.listen', options);
        print(`The proxy is at ${listener.url}`);
        await stopped;
        await api.call('proxy.unlisten', { port: listener.port });
      }),
    );
}
