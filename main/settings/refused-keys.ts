import { EventEmitter } from 'node:events';

/** The keys that their provider turned down when they were last used, since the engine started. */
export class RefusedKeys extends EventEmitter<{ change: [] }> {
  private readonly refused = new Set<string>();

  has(provider: string, key: string): boolean {
    return this.refused.has(`${provider} ${key}`);
  }

  note(provider: string, key: string, refused: boolean): void {
    if (refused === this.has(provider, key)) return;
    this.refused[refused ? 'add' : 'delete'](`${provider} ${key}`);
    this.emit('change');
  }
}
