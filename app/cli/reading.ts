import type { Agent } from '../../main/contract/agent.ts';
import type { Api } from '../../main/contract/api.ts';
import { formatDollars, formatTokens, plural } from '../../main/contract/format.ts';
import { isMessage } from '../../main/contract/journal.ts';
import type { Line, RoomView } from '../../main/contract/rooms.ts';
import type { Step } from '../../main/contract/trace.ts';
import { requireExchange } from './arguments.ts';
import { print, printJson, printTable } from './output.ts';
import { printLine } from './reporters.ts';
import { describeUsage, firstLine, messageObject, stepObject, takerOf } from './wording.ts';

const PAGE = 1_000;

export async function printLog(api: Api, room: string, json = false): Promise<void> {
  for (let after: number | undefined = 0; after !== undefined && process.stdout.writable; ) {
    const lines: Line[] = await api.call('room.lines', { room, after, limit: PAGE });
    for (const line of lines) {
      if (!json) printLine(line);
      else if (isMessage(line)) printJson(messageObject(line));
    }
    after = lines.at(-1)?.seq;
  }
}

function detailOf(step: Step): string {
  if (step.kind === 'tool_call') return `${step.tool} ${step.subject}`;
  if (step.kind === 'tool_result') return step.note ?? step.text;
  if (step.kind === 'pass') return `${step.model} ${step.effort ?? ''}`;
  if (step.kind === 'end') return step.ending;
  if (step.kind !== 'request') return step.text;
  const { modelSent, effortSent, state, reasons } = step.request;
  return [modelSent, effortSent, state, ...reasons.map(({ text }) => text)].filter(Boolean).join(' · ');
}

export async function printTrace(
  api: Api,
  room: string,
  options: { exchange?: number; json?: boolean },
): Promise<void> {
  const view = await api.call('room.get', { room });
  requireExchange(view, options.exchange);
  const exchange = options.exchange ?? view.exchange?.number ?? 0;
  const pages: Step[][] = [];
  do pages.unshift(await api.call('trace.list', { room, exchange, before: pages[0]?.[0]?.id, limit: PAGE }));
  while (pages[0]?.length === PAGE);
  const steps = pages.flat();
  if (!options.json) return printTable(steps.map((step) => [takerOf(step), step.kind, firstLine(detailOf(step))]));
  for (const step of steps)
    printJson(stepObject(step.clipped ? await api.call('trace.step', { room, id: step.id }) : step));
}

const specOf = ({ name, model, effort, attention, access, delegate }: Agent) =>
  [
    `${name}=${model}`,
    effort && `effort=${effort}`,
    `attention=${attention}`,
    `access=${access}`,
    delegate && 'delegate',
  ]
    .filter(Boolean)
    .join(',');

export function printRoom(room: RoomView): void {
  const { settings, budgets, exchange } = room;
  const limits = [
    formatDollars(budgets.cost),
    plural(budgets.requests, 'request'),
    plural(budgets.agentMessages, 'message'),
    `${formatTokens(budgets.tokens)} tokens`,
    `${plural(budgets.subagents, 'sub-agent')} (${budgets.subagentsAtOnce} at once)`,
  ];
  const state = exchange?.outcome ?? exchange?.pause?.reason ?? 'open';
  const rows = [
    ['Folder', room.workspaceMissing ? `${room.workspace} (missing)` : room.workspace],
    ['Goal', firstLine(settings.goal)],
    ...room.seats.map(({ agent, state }) => ['Seat', `${specOf(agent)} (${state})`]),
    ...room.reserve.map((agent) => ['Reserve', specOf(agent)]),
    ['Budgets', limits.join(' · ')],
    ['Summaries', settings.summaryWriter ?? ''],
    ['May read', settings.readPaths.join(', ')],
    ['Approved', settings.grants.join(', ')],
    ['Exchange', exchange ? `${exchange.number}: ${state} · ${describeUsage(exchange.usage)}` : ''],
    ...room.approvals.map(({ id, seat, grant, subject }) => [
      'Approval',
      `${id}: ${seat} wants ${grant} for ${subject}`,
    ]),
    ...room.scheduled.map(({ seq, seat, dueAt, text }) => [
      'Reminder',
      `${seq}: ${seat}, ${new Date(dueAt).toLocaleString()}: ${firstLine(text)}`,
    ]),
  ];
  print(`${room.name} (${room.archived ? 'archived' : room.status})`);
  printTable(rows.filter(([, value]) => value));
}
