import { connectEngine } from '../../app/host/connection.ts';
import { startCli } from './cli.ts';
import { roomsOf } from './engine.ts';

/** The built engine in a process of its own, under `roundtable serve`, and this process attached to it. */
export async function startServed(sandbox) {
  const { child, ended, printed } = startCli(sandbox, ['serve', '--port', '0']);
  await printed(/Open http/);
  const { api } = await connectEngine(sandbox);
  return { child, ended, api, ...roomsOf(api, sandbox) };
}
