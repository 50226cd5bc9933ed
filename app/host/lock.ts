import { join } from 'node:path';
import { Database } from '../../main/store/database.ts';

/**
 * Takes the data folder's lock and returns the way to release it, or null when another process holds it.
 * It is an open SQLite transaction, since that is a file lock on every system, and so dies with its holder.
 */
export function tryLock(home: string): (() => void) | null {
  const database = new Database(join(home, 'engine.lock'));
  try {
    database.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return () => database.close();
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return null;
    throw error;
  }
}
