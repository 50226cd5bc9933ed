import { DEFAULT_BUDGETS } from '../../contract/budgets.ts';
import type { Handlers } from '../../contract/command.ts';
import type { ledgerCommands } from '../../contract/ledger.ts';
import type { Services } from '../services.ts';

export function ledgerHandlers({ api, ledger, settings, emit }: Services): Handlers<typeof ledgerCommands> {
  ledger.onRow((request) => emit({ type: 'request', request }));
  api.subscribe((event) => {
    if (event.type === 'room.changed') ledger.nameRoom(event.room.id, event.room.name);
  });

  return {
    'usage.today': () => ({
      cost: ledger.costToday(),
      budget: settings.config.budgets.dailyCost ?? DEFAULT_BUDGETS.dailyCost,
      problem: ledger.problem,
    }),
  };
}
