import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { Refusal } from '../contract/refusal.ts';

/** A refusal that has a status of its own. Any other is a 400. */
export class HttpRefusal extends Refusal {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers?: OutgoingHttpHeaders): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
