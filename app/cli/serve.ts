import type { Command } from 'commander';
import { messageOf, Refusal } from '../../main/contract/refusal.ts';
import { port } from './arguments.ts';
import { withEngine } from './engine.ts';
import { print } from './output.ts';
import { noteWarnings } from './proxy.ts';

/** A browser keeps drafts by address, so the same port is tried each time. */
const USUAL_PORT = 7683;
const GRACE_MS = 10 * 60_000;

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the interface to a browser, for SSH, WSL and containers')
    .option('--port <number>', `the loopback port (default: ${USUAL_PORT}, else a free one)`, port)
    .action((options: { port?: number }) =>
      withEngine(async (api, { home, interrupted, lost }) => {
        const stopped = interrupted();
        const [{ serveEngine }, { tokenOf }] = await Promise.all([
          import('../host/server.ts'),
          import('../host/data-folder.ts'),
        ]);
        const listen = (port: number) =>
          serveEngine({ api, token: tokenOf(home, process.env), port, graceMs: GRACE_MS });
        const server = await listen(options.port ?? USUAL_PORT).catch((error) => {
          if (options.port === undefined) return listen(0);
          throw new Refusal(`Port ${options.port} cannot be used (${messageOf(error)}). Pick another with --port.`);
        });
        try {
          print(`Open ${server.url}`);
          await api.call('rooms.attend', {});
          await noteWarnings(api);
          await Promise.race([stopped, lost]);
        } finally {
          server.close();
        }
      }),
    );
}
