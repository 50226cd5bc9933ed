import { join } from 'node:path';
import { Journal } from '../../main/store/journal.ts';
import { openDatabase } from '../../main/store/migrations.ts';
import { runCli } from './cli.ts';

const COPIES = 'WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)';

/**
 * Gives the sandbox's project a room with a long past: one real exchange on its default model, copied until the room
 * has at least this many messages and steps. Returns the room's id.
 */
export async function seedHistory(sandbox, { messages, steps }): Promise<string> {
  const { code, stderr } = await runCli(sandbox, ['run', 'Say how the work stands.']);
  if (code !== 0) throw new Error(stderr);
  const database = openDatabase(join(sandbox.home, 'roundtable.db'));
  const first = database.get(
    `SELECT room, max(seq) AS last, count(*) AS entries, sum(kind = 'said') AS messages,
       (SELECT count(*) FROM steps) AS steps FROM journal WHERE exchange = 1`,
  );
  const copies = Math.ceil(messages / first.messages) - 1;
  database.transaction(() => {
    database.run(
      `${COPIES}, moved AS (SELECT journal.*, n, n * ? AS shift FROM copies, journal WHERE exchange = 1)
       INSERT INTO journal (room, seq, at, exchange, kind, body)
       SELECT room, seq + shift, at, 1 + n, kind, json_replace(body, '$.through', CAST(body ->> 'through' + shift AS INTEGER))
       FROM moved ORDER BY n, seq`,
      copies,
      first.entries,
    );
    database.exec(`INSERT INTO journal_text (rowid, text)
      SELECT id, body ->> 'text' FROM journal WHERE kind = 'said' AND exchange > 1`);
    const stepCopies = Math.ceil(steps / first.steps) - 1;
    database.run(
      `${COPIES}, moved AS (
         SELECT steps.*, CAST(id + n * ? AS INTEGER) AS newId, CAST(1 + n * ? AS INTEGER) AS newExchange FROM copies, steps
       )
       INSERT INTO steps (id, room, exchange, seat, at, tool, size, brief)
       SELECT newId, room, newExchange, seat, at, NULL, size, json_set(brief, '$.id', newId, '$.exchange', newExchange)
       FROM moved ORDER BY newId`,
      stepCopies,
      first.steps,
      copies / stepCopies,
    );
  });
  // A write leaves a snapshot, as a room in use has one.
  new Journal(database, first.room).commit([{ type: 'configure', settings: { goal: 'Keep going.' } }], Date.now());
  database.close();
  return first.room;
}
