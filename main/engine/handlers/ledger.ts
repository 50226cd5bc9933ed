import type { Handlers } from '../../contract/command.ts';
import type { ledgerCommands, Scope, Share } from '../../contract/ledger.ts';
import { Refusal } from '../../contract/refusal.ts';
import { cacheSavingsOf } from '../../proxy/prices.ts';
import { readLog } from '../../store/ledger-log.ts';
import { readReport, roomNames } from '../../store/ledger-report.ts';
import { dailyBudget } from '../allowance.ts';
import type { Services } from '../services.ts';

export function ledgerHandlers(services: Services): Handlers<typeof ledgerCommands> {
  const { api, database, ledger, rooms, settings, emit } = services;
  ledger.onRow((request) => emit({ type: 'request', request }));
  api.subscribe((event) => {
    if (event.type === 'room.changed') ledger.nameRoom(event.room.id, event.room.name);
  });

  /** A room that exists wins over a deleted one of the same name. */
  function withRoomId<Given extends Scope>(scope: Given): Given {
    const wanted = scope.room?.trim().toLowerCase();
    if (wanted === undefined) return scope;
    const known = [...rooms.list(), ...[...roomNames(database)].map(([id, name]) => ({ id, name }))];
    const room = known.find(({ id }) => id === scope.room) ?? known.find(({ name }) => name.toLowerCase() === wanted);
    if (!room) throw new Refusal(`There is no room "${scope.room}". "roundtable usage --all" lists those with usage.`);
    return { ...scope, room: room.id };
  }

  async function cacheSavings(shares: Share[]): Promise<number> {
    let dollars = 0;
    for (const share of shares) {
      const model = settings.directory.find(share.name);
      if (typeof model === 'string' || model.billing === 'local' || share.cacheRead + share.cacheWrite === 0) continue;
      const provider = settings.provider(model.provider);
      if (provider) dollars += await cacheSavingsOf(provider, model.name, share);
    }
    return dollars;
  }

  return {
    'usage.today': () => ({
      cost: ledger.costToday(),
      budget: dailyBudget(services),
      problem: ledger.problem,
    }),
    async 'usage.report'(scope) {
      ledger.flush();
      const report = readReport(database, withRoomId(scope), new Set(rooms.list().map(({ id }) => id)));
      return { ...report, cacheSavings: await cacheSavings(report.models) };
    },
    'usage.requests'(filter) {
      ledger.flush();
      return readLog(database, withRoomId(filter));
    },
  };
}
