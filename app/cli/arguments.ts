import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { AgentDraft } from '../../main/contract/agent.ts';
import type { Budgets } from '../../main/contract/budgets.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import type { RoomView } from '../../main/contract/rooms.ts';

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is from 0 to 65535.');
  return Number(text);
}

export function count(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text.trim())) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

/** A blank one, as an unset shell variable gives, would resolve to the current folder. */
export function absolutePath(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('The path is blank. Give "." for the current folder.');
  return resolve(text);
}

export function existingPath(text: string): string {
  const path = absolutePath(text);
  if (!existsSync(path)) throw new InvalidArgumentError(`There is nothing at ${path}. Check the path.`);
  return path;
}

function dollars(text: string): number {
  const amount = Number(text.trim().replace(/^\$/, ''));
  if (!(amount > 0 && amount < Infinity)) throw new InvalidArgumentError('Give an amount above 0, such as 2.50.');
  return amount;
}

/** For `--exchange`. */
export function requireExchange({ name, exchange }: RoomView, number = 0): void {
  if (number <= (exchange?.number ?? 0)) return;
  throw new Refusal(
    `"${name}" has no exchange ${number}. ${exchange ? `Its last is ${exchange.number}` : 'It has had none'}.`,
  );
}

/** For an option that may be given several times. */
export const each =
  <Value>(parse: (text: string) => Value) =>
  (text: string, earlier: Value[] = []): Value[] => [...earlier, parse(text)];

export const SPEC = 'NAME=MODEL[,effort=E][,attention=A][,access=read][,delegate]';

/** Reads the form of a seat's SPEC. The engine judges its values. */
export function seatSpec(text: string): AgentDraft {
  const pairs = text.split(',').map((part) => {
    const [key = '', ...value] = part.split('=');
    return [key.trim(), value.join('=').trim()] as const;
  });
  const [[name, model] = [], ...options] = pairs;
  if (!name || !model) throw new InvalidArgumentError(`A seat is ${SPEC}.`);
  const draft: Record<string, string | boolean> = {};
  for (const [key, value] of options.map((pair) => pair.map((word) => word.toLowerCase()))) {
    if (key === 'delegate' && ['', 'true', 'false'].includes(value ?? '')) draft.delegate = value !== 'false';
    else if (value && (key === 'effort' || key === 'attention' || key === 'access')) draft[key] = value;
    else throw new InvalidArgumentError(`"${value ? `${key}=${value}` : key}" is not understood. A seat is ${SPEC}.`);
  }
  return { ...draft, name, model };
}

const BUDGETS = [
  ['cost', '--max-cost <dollars>', 'maxCost', 'billed dollars per exchange'],
  ['requests', '--max-requests <n>', 'maxRequests', 'model requests per exchange'],
  ['agentMessages', '--max-messages <n>', 'maxMessages', 'agent messages since you last spoke'],
  ['tokens', '--max-tokens <n>', 'maxTokens', 'uncached tokens per exchange, on a plan or at an unknown price'],
  ['subagents', '--max-subagents <n>', 'maxSubagents', 'sub-agents per exchange'],
  ['subagentsAtOnce', '--max-parallel <n>', 'maxParallel', 'sub-agents of one seat at once'],
] as const;

export type BudgetOptions = { [Option in (typeof BUDGETS)[number][2]]?: number };

export function addBudgetOptions(command: Command): Command {
  command.optionsGroup('Budgets, which the room keeps:');
  for (const [budget, flag, , meaning] of BUDGETS) command.option(flag, meaning, budget === 'cost' ? dollars : count);
  return command.optionsGroup('Options:');
}

export const budgetsOf = (options: BudgetOptions): Partial<Budgets> =>
  Object.fromEntries(BUDGETS.flatMap(([budget, , option]) => (options[option] ? [[budget, options[option]]] : [])));
