import type { Budgets } from '../contract/budgets.ts';
import { formatDollars, formatTokens, plural } from '../contract/format.ts';
import type { Pause } from '../contract/journal.ts';

interface Spent {
  agentMessages: number;
  requests: number;
  cost: number;
  tokens: number;
  /** With the one that asks, where that is a new sub-agent. */
  subagents: number;
  today: number;
}

/** The pause that must come in place of one more model request, if any. */
export function exhausted(budgets: Budgets, spent: Spent): Pause | null {
  if (spent.today >= budgets.dailyCost) {
    const reason = `All rooms have spent today's ${formatDollars(budgets.dailyCost)}. Continue raises it for today.`;
    return { cause: 'daily-budget', reason };
  }
  const limit =
    (spent.cost >= budgets.cost && formatDollars(budgets.cost)) ||
    (spent.agentMessages >= budgets.agentMessages && plural(budgets.agentMessages, 'agent message')) ||
    (spent.requests >= budgets.requests && plural(budgets.requests, 'model request')) ||
    (spent.tokens >= budgets.tokens && `${formatTokens(budgets.tokens)} uncached tokens`) ||
    (spent.subagents > budgets.subagents && plural(budgets.subagents, 'sub-agent'));
  return limit
    ? { cause: 'budget', reason: `The seats reached the budget of ${limit}. Continue allows as much again.` }
    : null;
}
