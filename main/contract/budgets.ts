import { z } from 'zod';

const count = z.number().int().positive();
const dollars = z.number().positive();

export const Budgets = z.object({
  /** Agent messages since the person last spoke. */
  agentMessages: count,
  requests: count,
  cost: dollars,
  /** Uncached tokens, on a subscription or at an unknown price. */
  tokens: count,
  subagents: count,
  subagentsAtOnce: count,
  /** Over all rooms, so only config.json sets it. */
  dailyCost: dollars,
});
export type Budgets = z.output<typeof Budgets>;

export const RoomBudgets = Budgets.omit({ dailyCost: true }).partial();

export const DEFAULT_BUDGETS: Budgets = {
  agentMessages: 30,
  requests: 500,
  cost: 10,
  tokens: 5_000_000,
  subagents: 32,
  subagentsAtOnce: 6,
  dailyCost: 100,
};
