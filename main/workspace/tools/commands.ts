import { z } from 'zod';
import { plural } from '../../contract/format.ts';
import type { Command } from '../command.ts';
import { KIB } from '../limits.ts';
import type { Shell } from '../shell.ts';
import { invocationsOf } from '../shell-syntax.ts';
import { defineTool, type Tool, type ToolResult } from '../tool.ts';

const TIMEOUT_SECONDS = 600;
const WAIT_SECONDS = 30;
/** Linux takes 128 KiB in one argument. */
const COMMAND_BYTES = 120 * KIB;

/** Git commands that always write the repository, so that the model need not fail once to learn it. */
const WRITES_GIT =
  /^(add|am|checkout|cherry-pick|commit|fetch|init|merge|mv|pull|rebase|reset|restore|revert|rm|switch)$/;
const writesGit = (line: string) =>
  invocationsOf(line).some(({ program, args }) => program === 'git' && WRITES_GIT.test(args[0] ?? ''));

const SHELL = process.platform === 'win32' ? 'PowerShell 5 (no && or ||)' : 'bash';
const SERVERS =
  process.platform === 'linux'
    ? 'Its ports are its own: start a server and call it in the same command.'
    : 'Listening on a port needs network: true.';

const seconds = z.number().min(0).max(300).optional();
const handles = z.array(z.number().int()).min(1).max(16).describe('Command numbers, as bash or ps gave them.');

export const commandTools = (shell: Shell, writable: boolean): Tool[] => [
  defineTool({
    name: 'bash',
    description: [
      `Run a ${SHELL} command, in a fresh shell at the top of the workspace, with no stdin.`,
      `It is sandboxed: it can ${writable ? 'write the workspace and $TMPDIR' : 'read the workspace and write only $TMPDIR'}, and has no network.`,
      'Returns the exit code and the last 2,000 lines or 50 KiB of output.',
      'One that outlasts the wait keeps running, up to 4 at once, and you are told when it ends.',
      `What a command starts ends with it. ${SERVERS}`,
    ].join(' '),
    input: z.object({
      command: z
        .string()
        .min(1)
        .refine(
          (command) => Buffer.byteLength(command) <= COMMAND_BYTES,
          'It is over 120 KiB: write a script and run that',
        )
        .refine((command) => !command.includes('\0'), 'It holds a NUL character'),
      timeout: z
        .number()
        .positive()
        .max(86_400)
        .optional()
        .describe('Seconds until it is killed: 600 unless given, at most 86400.'),
      wait: seconds.describe('Seconds to wait for its end: 30 unless given, at most 300.'),
      network: z
        .boolean()
        .optional()
        .describe('True to ask the person for network access, as installing packages needs.'),
      ...(writable && {
        git: z
          .boolean()
          .optional()
          .describe('True to ask the person to let it write .git. Reading, as in git diff or log, needs no approval.'),
      }),
      reason: z.string().optional().describe('One sentence for the person, on why it needs their approval.'),
    }),
    subject: ({ command }) => command,
    async run({ command: line, timeout, wait, network, git, reason }, context) {
      const command = await shell.start(
        {
          command: line,
          timeoutSeconds: timeout ?? TIMEOUT_SECONDS,
          network: network === true,
          git: git === true || writesGit(line),
          reason: reason ?? '',
        },
        context,
      );
      await command.attend(wait ?? WAIT_SECONDS, context, context.signal);
      return command.report();
    },
  }),

  defineTool({
    name: 'ps',
    description: 'List your running and recent commands, with their numbers and states.',
    input: z.object({}),
    subject: () => '',
    run: () => ({
      text: shell.all.map(({ summary }) => summary).join('\n') || 'You have no commands.',
      note: `${shell.running.length} running`,
    }),
  }),

  defineTool({
    name: 'wait',
    description: 'Wait until one of these commands ends, or the time is up. Returns their states and their new output.',
    input: z.object({ handles, wait: seconds.describe('Seconds: 30 unless given, at most 300; 0 just to look.') }),
    subject: ({ handles }) => handles.join(', '),
    async run({ handles, wait }, context) {
      const commands = [...new Set(handles)].map((handle) => shell.find(handle));
      const over = new AbortController();
      const until = AbortSignal.any([context.signal, over.signal]);
      await Promise.all(
        commands.map(async (command) => {
          await command.attend(wait ?? WAIT_SECONDS, context, until);
          over.abort();
        }),
      );
      return reportAll(commands);
    },
  }),

  defineTool({
    name: 'cancel',
    description: 'Kill these commands and everything that they started. Returns their last output.',
    input: z.object({ handles }),
    subject: ({ handles }) => handles.join(', '),
    async run({ handles }) {
      const commands = [...new Set(handles)].map((handle) => shell.find(handle));
      for (const command of commands) command.cancel();
      await Promise.all(commands.map(({ ended }) => ended));
      return reportAll(commands);
    },
  }),
];

function reportAll(commands: Command[]): ToolResult {
  const reports = commands.map((command) => command.report(1 / commands.length));
  if (reports.length === 1 && reports[0]) return reports[0];
  return { text: reports.map(({ text }) => text).join('\n\n'), note: plural(reports.length, 'command') };
}
