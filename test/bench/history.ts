import { join } from 'node:path';
import { Journal } from '../../main/store/journal.ts';
import { openDatabase } from '../../main/store/migrations.ts';
import { Steps } from '../../main/store/steps.ts';
import { seeded } from '../support/random.ts';

const WORDS =
  'the handler retries each webhook before it claims an event so that no customer pays twice for one order'.split(' ');
const STEPS_PER_MESSAGE = 10;

/** Gives a data folder a room called "history", with that many messages and ten steps for each. */
export function writeHistory({ home, workspace }, messages: number): void {
  const random = seeded(messages);
  const sentence = () =>
    Array.from({ length: 10 + random() * 50 }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ');
  const texts = Array.from({ length: 997 }, sentence);
  const database = openDatabase(join(home, 'roundtable.db'));
  database.durably = database.transaction;
  const journal = new Journal(database, 'history');
  const steps = new Steps(database);
  let at = Date.now() - messages * 10_000;
  const settings = { name: 'history', workspace };
  journal.commit(
    [
      { type: 'configure', settings },
      { type: 'define', draft: { name: 'lead', model: 'p/m' } },
      { type: 'seat', name: 'lead' },
    ],
    at,
  );
  database.transaction(() => {
    for (let exchange = 1; exchange <= messages / 2; exchange++) {
      at += 20_000;
      journal.commit([{ type: 'send', text: `${texts[exchange % 997]} ticket${exchange}` }], at, `key${exchange}`);
      for (let n = 0; n < 2 * STEPS_PER_MESSAGE; n++) {
        const body =
          n % 2
            ? { kind: 'thinking', text: texts[n] }
            : { kind: 'tool_call', tool: 'read', subject: 'a.ts', input: {}, text: '' };
        steps.save({
          id: steps.nextId(),
          room: 'history',
          exchange,
          seat: 'lead',
          at: at + n,
          endedAt: at + n,
          ...body,
        });
      }
      steps.flush();
      const activation = journal.state.members[0].activation.id;
      const commands = [
        { type: 'read', through: journal.state.seq },
        { type: 'say', to: ['you'], text: texts[(exchange * 7) % 997] },
        { type: 'end', ending: 'done' },
      ];
      journal.commit(
        commands.map((command) => ({ activation, ...command })),
        at + 5_000,
      );
    }
  });
  database.close();
}
