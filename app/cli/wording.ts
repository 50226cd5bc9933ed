import { formatCost, formatTokens, plural } from '../../main/contract/format.ts';
import { isMessage, type Message, type Outcome, textOf } from '../../main/contract/journal.ts';
import type { Line } from '../../main/contract/rooms.ts';
import type { Step } from '../../main/contract/trace.ts';
import { totalTokens, type Usage } from '../../main/contract/usage.ts';

export const messageObject = (message: Message) => ({
  type: 'message',
  seq: message.seq,
  kind: message.kind,
  from: ('from' in message && message.from) || null,
  to: ('to' in message && message.to) || null,
  text: textOf(message),
});

export const stepObject = (step: Step) => ({ type: 'step', ...step });

export const describeUsage = (usage: Usage): string =>
  `${plural(usage.requests, 'request')} · ${formatTokens(totalTokens(usage))} tokens · ${formatCost(usage)}`;

/** A line of the conversation. A message's text is indented, so that it cannot pass for a heading. */
export function describeLine(line: Line): { heading: string; body?: string } {
  if (isMessage(line)) {
    const { from, to, text } = messageObject(line);
    const heading = `#${line.seq} ${from ?? 'room'}${to ? ` → ${to.join(', ')}` : ''}`;
    return { heading, body: text.trimEnd().replace(/^(?=.)/gm, '  ') };
  }
  if (line.kind === 'paused') return { heading: `Paused: ${line.pause.reason}` };
  if (line.kind === 'ended') return { heading: `${line.seat} failed: ${line.failure?.message ?? 'no cause is known'}` };
  return { heading: describeClose(line.exchange, line.outcome, line.usage) };
}

export const describeClose = (exchange: number, outcome: Outcome, usage: Usage): string =>
  `Exchange ${exchange}: ${outcome} · ${describeUsage(usage)}`;

export const takerOf = ({ seat, subagent }: Step): string => (subagent ? `${seat}/${subagent}` : seat);

export const firstLine = (text: string): string => text.trim().split('\n', 1)[0]?.slice(0, 160) ?? '';

/** One line for a step that tells of progress, and null for the others. */
export function describeStep(step: Step): string | null {
  const who = takerOf(step);
  if (step.kind === 'tool_call' && step.tool !== 'say') return `${who} · ${step.tool} ${firstLine(step.subject)}`;
  if (step.kind === 'tool_result' && !step.ok) return `${who} · ${firstLine(step.text)}`;
  if (step.kind === 'approval' && step.granted === false) {
    const [grant] = step.text.split(':', 1);
    return `${who} · Refused, since nobody is there to ask. Run with --allow-${grant} to grant it.`;
  }
  if (step.kind === 'notice') return `${who} · ${step.text}`;
  return null;
}
