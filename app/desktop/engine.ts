import { EventEmitter } from 'node:events';
import type { Api, EngineEvent } from '../../main/contract/api.ts';
import { type Connection, connectEngine } from '../host/connection.ts';
import { keychain, personalEnvironment } from './environment.ts';

/** The app's engine, usable while it starts. Where it was another process's and that one ends, the app takes over. */
export class AppEngine extends EventEmitter<{ event: [EngineEvent]; takeover: []; error: [unknown] }> implements Api {
  connection: Promise<Connection>;

  constructor(home: string) {
    super();
    this.connection = this.#connect(home);
  }

  readonly call: Api['call'] = async (name, input) => (await this.connection).api.call(name, input);

  readonly subscribe: Api['subscribe'] = (listener) => {
    this.on('event', listener);
    return () => this.off('event', listener);
  };

  async #connect(home: string): Promise<Connection> {
    try {
      const connection = await connectEngine({ home, env: await personalEnvironment(), cipher: keychain() });
      connection.api.subscribe((event) => this.emit('event', event));
      void connection.lost.then(() => {
        this.connection = this.#connect(home);
        this.emit('takeover');
      });
      return connection;
    } catch (error) {
      this.emit('error', error);
      throw error;
    }
  }
}
