import {
  AlarmClock,
  ArrowLeftRight,
  Braces,
  Brain,
  CircleStop,
  CornerDownRight,
  FilePlus2,
  FileText,
  GitFork,
  Hourglass,
  Inbox,
  Info,
  type LucideIcon,
  MessageSquare,
  Pencil,
  Play,
  Search,
  Shield,
  Split,
  Spool,
  Terminal,
  TriangleAlert,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { formatTokens, plural } from '../../main/contract/format.ts';
import type { Step } from '../../main/contract/trace.ts';
import { type RequestRow, totalTokens } from '../../main/contract/usage.ts';
import { DiffStat } from '../ui/marks.tsx';

/** A step in one line. Without a `note`, the line ends with the time that it took. */
interface Description {
  icon: LucideIcon;
  label: string;
  subject?: ReactNode;
  note?: ReactNode;
  tone?: 'attention' | 'error';
}

/** Each tool's icon and label, and whether its subject is prose rather than a path or a command. */
const TOOLS: Record<string, [LucideIcon, string, 'prose'?]> = {
  read: [FileText, 'Read'],
  search: [Search, 'Search'],
  write: [FilePlus2, 'Write'],
  edit: [Pencil, 'Edit'],
  apply_patch: [Pencil, 'Patch'],
  bash: [Terminal, 'Bash'],
  compose: [Braces, 'Compose'],
  say: [MessageSquare, 'Say', 'prose'],
  schedule: [AlarmClock, 'Schedule', 'prose'],
  spawn_agent: [GitFork, 'Spawn', 'prose'],
  wait_agent: [Hourglass, 'Wait', 'prose'],
};

const ENDINGS = { done: 'Finished', cut: 'Stopped', paused: 'Paused', interrupted: 'Interrupted', failed: 'Failed' };

/** How much of a step's text its one line can draw on. */
export const LINE_CHARACTERS = 160;

const firstLine = (text: string) => /\S.*/.exec(text.slice(0, LINE_CHARACTERS))?.[0];
const gist = (markdown: string) => firstLine(markdown)?.replace(/\*\*|`|^#+ /g, '');
/** A seat gets each message inside a tag, which only the expanded step shows. */
const gistOfDelivery = (text: string) => gist(text.replace(/^<message\b.*\n/, ''));

export function describeStep(step: Step, text: string, result?: Step<'tool_result'>): Description {
  const subject = gist(text);
  switch (step.kind) {
    case 'tool_call':
      return describeCall(step, result);
    case 'request':
      return describeRequest(step.request);
    case 'thinking':
      return { icon: Brain, label: 'Thinking', subject };
    case 'text':
      return { icon: MessageSquare, label: step.endedAt ? 'Wrote' : 'Writing', subject };
    case 'pass':
      return { icon: Play, label: 'Pass', subject: [step.model, step.effort].filter(Boolean).join(' · ') };
    case 'input':
      return { icon: Inbox, label: 'Input', subject: gistOfDelivery(text) };
    case 'steer':
      return {
        icon: CornerDownRight,
        label: 'Steer',
        subject: gistOfDelivery(text),
        note: step.consumed ? 'Read' : 'Unread',
      };
    case 'thread':
      return { icon: Spool, label: step.resumed ? 'Resumed' : 'New thread', note: plural(step.tools.length, 'tool') };
    case 'room':
      return step.seq === null
        ? { icon: MessageSquare, label: 'Not posted', subject }
        : { icon: MessageSquare, label: 'Posted', subject, note: `#${step.seq}` };
    case 'approval': {
      const note = step.granted === null ? 'Waiting' : step.granted ? 'Allowed' : 'Denied';
      return { icon: Shield, label: 'Approval', subject, note, tone: step.granted ? undefined : 'attention' };
    }
    case 'end':
      return {
        icon: CircleStop,
        label: ENDINGS[step.ending],
        subject,
        tone: step.ending === 'failed' ? 'error' : undefined,
      };
    default:
      return step.kind === 'notice' && step.level === 'warning'
        ? { icon: TriangleAlert, label: 'Warning', subject, tone: 'attention' }
        : { icon: Info, label: 'Notice', subject };
  }
}

function describeCall({ tool, input, subject }: Step<'tool_call'>, result?: Step<'tool_result'>): Description {
  // A say's subject is only its recipients.
  const words = [subject, tool === 'say' && (input as { text?: unknown } | null)?.text].filter(Boolean).join(': ');
  const [icon, label, prose] = TOOLS[tool] ?? [
    Wrench,
    tool.charAt(0).toUpperCase() + tool.slice(1).replaceAll('_', ' '),
  ];
  const call = { icon, label, subject: prose ? gist(words) : <code>{firstLine(subject)}</code> };
  if (result?.ok === false) return { ...call, tone: 'error', note: result.note ?? 'Failed' };
  if (result?.added || result?.removed)
    return { ...call, note: <DiffStat added={result.added} removed={result.removed} /> };
  return { ...call, note: result?.note };
}

function describeRequest(request: RequestRow): Description {
  const { modelAsked, modelSent, effortAsked, effortSent, reasons, state, httpStatus } = request;
  const rules = [...new Set(reasons.map(({ rule }) => rule))];
  const tokens = state === 'done' ? `${formatTokens(totalTokens(request))} tokens` : undefined;
  const ending =
    state === 'failed'
      ? { tone: 'error' as const, note: httpStatus && httpStatus >= 400 ? `HTTP ${httpStatus}` : 'Failed' }
      : { note: state === 'cut' ? 'Cut' : tokens };
  if (rules.includes('fallback')) {
    return { icon: Split, label: 'Fallback', subject: `${modelAsked} → ${modelSent}`, tone: 'attention', ...ending };
  }
  const [asked, sent] = effortAsked === effortSent ? [modelAsked, modelSent] : [effortAsked, effortSent];
  const subject = (
    <>
      {rules.length > 0 && asked !== sent ? `asked ${asked ?? 'default'} → sent ${sent ?? 'none'}` : modelSent}{' '}
      {rules.length > 0 && <span className="attention">({rules.join(', ')})</span>}
    </>
  );
  return {
    icon: ArrowLeftRight,
    label: request.purpose === 'compaction' ? 'Compaction' : 'Request',
    subject,
    ...ending,
  };
}
