import { z } from 'zod';
import { takes } from './command.ts';

export type ProxyEvent = never;

interface ProxyListener {
  port: number;
  /** The base of the Responses API, ending in `/v1`. */
  url: string;
}

const port = z.number().int().min(0).max(65_535);

export const proxyCommands = {
  /** With no port, the one in config.json, else any free one. */
  'proxy.listen': takes(z.object({ port: port.optional() })).returns<ProxyListener>(),
  'proxy.unlisten': takes(z.object({ port })).returns(),
  /** `problem` says why the seats' own listener cannot start. Each call tries it again. */
  'proxy.status': takes(z.object({})).returns<{ listeners: ProxyListener[]; problem: string | null }>(),
};
