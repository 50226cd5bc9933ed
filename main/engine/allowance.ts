import { type Budgets, DEFAULT_BUDGETS } from '../contract/budgets.ts';
import type { Pause } from '../contract/journal.ts';
import { dayOf } from '../contract/usage.ts';
import { exhausted } from '../room/budgets.ts';
import type { RoomState } from '../room/state.ts';
import type { Services } from './services.ts';

type Books = Pick<Services, 'database' | 'settings' | 'ledger'>;

export const HELD: Pause = { cause: 'held', reason: 'You paused everything.' };

const usualBudgets = ({ settings }: Books): Budgets => ({ ...DEFAULT_BUDGETS, ...settings.config.budgets });

/** Today's budget for all rooms, with what Continue has added. */
export function dailyBudget(books: Books): number {
  const sql = 'SELECT dollars FROM daily_raises WHERE day = ?';
  return (
    usualBudgets(books).dailyCost + (books.database.get<{ dollars: number }>(sql, dayOf(Date.now()))?.dollars ?? 0)
  );
}

/** Where today's budget is spent, allows as much again and gives the new total. */
export function raiseDailyBudget(books: Books): number | undefined {
  const spent = books.ledger.costToday();
  if (spent < dailyBudget(books)) return undefined;
  books.database.run('INSERT OR REPLACE INTO daily_raises VALUES (?, ?)', dayOf(Date.now()), spent);
  return dailyBudget(books);
}

/** One room's spending against its budgets, read from the ledger. */
export class Allowance {
  readonly #books: Books;
  readonly #room: string;
  #subagents = { from: 0, threads: new Set<string>() };

  constructor(books: Books, room: string) {
    this.#books = books;
    this.#room = room;
  }

  budgets(state: RoomState): Budgets {
    return { ...usualBudgets(this.#books), ...state.settings.budgets, dailyCost: dailyBudget(this.#books) };
  }

  spent(state: RoomState) {
    return this.#books.ledger.spent(this.#room, state.allowanceFrom);
  }

  /** Why one more request, of the seat's or of the sub-agent with this thread, may not start. */
  obstacle(state: RoomState, subagent: string | null): Pause | null {
    const { settings, ledger } = this.#books;
    if (settings.config.paused) return HELD;
    if (this.#subagents.from !== state.allowanceFrom)
      this.#subagents = { from: state.allowanceFrom, threads: new Set() };
    const { threads } = this.#subagents;
    if (subagent) threads.add(subagent);
    const { agentMessages } = state;
    return exhausted(this.budgets(state), {
      ...this.spent(state),
      agentMessages,
      subagents: threads.size,
      today: ledger.costToday(),
    });
  }
}
