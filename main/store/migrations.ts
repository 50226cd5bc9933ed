import { rmSync } from 'node:fs';
import { Refusal } from '../contract/refusal.ts';
import { Database, explained } from './database.ts';
import checkpoints from './schema/1-checkpoints.sql?raw';
import ledger from './schema/1-ledger.sql?raw';
import rooms from './schema/1-rooms.sql?raw';
import roomState from './schema/2-room-state.sql?raw';

/** The nth script takes the database from format n to n + 1. A released script never changes. */
const MIGRATIONS = [rooms + ledger + checkpoints, roomState];

export function openDatabase(file: string, migrations: readonly string[] = MIGRATIONS): Database {
  const database = new Database(file);
  try {
    const format = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (format > migrations.length) {
      throw new Refusal(
        `${file} has format ${format}, and this Roundtable knows formats up to ${migrations.length}. ` +
          'It was left untouched: upgrade Roundtable to open it.',
      );
    }
    database.exec('PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    if (format < migrations.length) migrate(database, file, format, migrations);
    return database;
  } catch (error) {
    database.close();
    throw explained(error);
  }
}

function migrate(database: Database, file: string, format: number, migrations: readonly string[]): void {
  if (format > 0) {
    const backup = `${file}.format-${format}.backup`;
    rmSync(backup, { force: true });
    database.run('VACUUM INTO ?', backup);
  }
  database.durably(() => {
    for (const script of migrations.slice(format)) database.exec(script);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}
