import { pipeline } from 'node:stream/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatTokens } from '../../main/contract/format.ts';
import type { Share, UsageReport } from '../../main/contract/ledger.ts';
import { totalTokens } from '../../main/contract/usage.ts';
import { requestsAsCsv } from '../../main/contract/usage-csv.ts';
import {
  describeCost,
  formatCount,
  formatRange,
  headlineFigures,
  roomLabel,
} from '../../main/contract/usage-figures.ts';
import { withEngine } from './engine.ts';
import { note, plain, print, printJson, printTable } from './output.ts';

interface Options {
  days: number;
  all?: boolean;
  room?: string;
  json?: boolean;
  csv?: boolean;
}

export function addUsageCommands(program: Command): void {
  program
    .command('usage')
    .description('show cost, tokens and requests, as the Usage screen does')
    .option('--days <number>', 'how many local days, today included', dayCount, 14)
    .addOption(new Option('--all', 'every day that there has been').conflicts('days'))
    .option('--room <name>', 'one room only; a deleted one will do')
    .option('--json', 'print the report as one JSON object')
    .addOption(new Option('--csv', 'print every request as CSV').conflicts('json'))
    .action(({ days, all, room, json, csv }: Options) =>
      withEngine(async (api) => {
        const scope = { days: all ? undefined : days, room };
        if (csv) {
          const pieces = requestsAsCsv((page) => api.call('usage.requests', { ...scope, ...page }));
          await pipeline(pieces, forOutput, process.stdout, { end: false }).catch((error) => {
            // A failure of standard output is judged once, for every command.
            if (error.syscall !== 'write') throw error;
          });
        } else {
          (json ? printJson : printReport)(await api.call('usage.report', scope));
        }
        const { problem } = await api.call('usage.today', {});
        if (problem) note(problem);
      }),
    );
}

function dayCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1, or use --all.');
  return Number(text);
}

/** A file gets the exact text; a terminal, none of the escape sequences that a provider's error might hold. */
async function* forOutput(pieces: AsyncIterable<string>) {
  for await (const piece of pieces) yield process.stdout.isTTY ? plain(piece) : piece;
}

function printReport(report: UsageReport): void {
  if (report.total.requests === 0) {
    print(`No model requests in ${formatRange(report)}.`);
    return;
  }
  print(`Usage, ${formatRange(report)}\n`);
  printTable(headlineFigures(report).map((figure) => [figure.label, figure.value, figure.note]));
  const rooms = report.rooms.map((room) => ({ ...room, name: roomLabel(room) }));
  printTable([
    ...breakdown('By room', rooms),
    ...breakdown('By seat', report.seats),
    ...breakdown('By model', report.models),
  ]);
}

const breakdown = (title: string, shares: Share[]): string[][] => [
  ['', '', '', ''],
  [title, 'Requests', 'Tokens', 'Cost'],
  ...shares.map((share) => [
    share.name,
    formatCount(share.requests),
    formatTokens(totalTokens(share)),
    describeCost(share),
  ]),
];
