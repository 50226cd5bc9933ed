import { formatCost, formatTokens } from '../contract/format.ts';
import { textOf } from '../contract/journal.ts';
import type { Line, RoomView } from '../contract/rooms.ts';
import { totalTokens } from '../contract/usage.ts';

function paragraph(line: Line): string {
  switch (line.kind) {
    case 'closed':
      return `*Exchange ${line.exchange}: ${line.outcome}, ${formatTokens(totalTokens(line.usage))} tokens, ${formatCost(line.usage)}*\n\n---`;
    case 'paused':
      return `*Paused. ${line.pause.reason}*`;
    case 'ended':
      return `*${line.seat} failed. ${line.failure?.message ?? ''}*`;
    case 'said': {
      const to = line.to ? ` to ${line.to.join(', ')}` : '';
      const images = line.images?.map(({ name }) => `\n\n(Image: ${name})`).join('') ?? '';
      return `### ${line.from}${to}, ${new Date(line.at).toISOString()}\n\n${line.text}${images}`;
    }
    default:
      return textOf(line).replace(/^/gm, '> ');
  }
}

/** A room's whole conversation as a file. Seats' private instructions are left out. */
export function transcript(
  room: RoomView,
  lines: Line[],
  format: 'markdown' | 'json',
): { fileName: string; content: string } {
  const { name, workspace, settings } = room;
  const seats = room.seats.map(({ agent }) => ({ name: agent.name, model: agent.model, identity: agent.identity }));
  const stem = name.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'room';
  if (format === 'json') {
    return {
      fileName: `${stem}.json`,
      content: `${JSON.stringify({ name, workspace, goal: settings.goal, seats, lines }, null, 2)}\n`,
    };
  }
  const roster = seats.map((seat) => `- **${seat.name}**: ${seat.model}`).join('\n');
  const sections = [`# ${name}`, settings.goal, roster, ...lines.map(paragraph)];
  return { fileName: `${stem}.md`, content: `${sections.filter(Boolean).join('\n\n')}\n` };
}
