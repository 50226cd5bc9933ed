import type { Step } from '../../main/contract/trace.ts';

export interface Row {
  step: Step;
  /** The result of a tool call, which shares its row. */
  result?: Step<'tool_result'>;
  depth: number;
  /** Set on the first row of each run by one seat or sub-agent. */
  heading?: string;
}

function isProblem({ step, result }: Row): boolean {
  switch (step.kind) {
    case 'request':
      return step.request.state === 'failed';
    case 'notice':
      return step.level === 'warning';
    case 'approval':
      return step.granted === false;
    case 'room':
      return step.seq === null;
    case 'end':
      return step.ending !== 'done';
    default:
      return result?.ok === false;
  }
}

/** A request earns its place among the seats' own doings when the proxy changed it or it failed. */
function isActivity(row: Row): boolean {
  const { step } = row;
  if (step.kind === 'request') return step.request.reasons.length > 0 || isProblem(row);
  // The wait for a sub-agent is told by that sub-agent's own steps.
  if (step.kind === 'tool_call' && step.tool === 'wait_agent') return isProblem(row);
  return !['pass', 'input', 'thread', 'room', 'end'].includes(step.kind) || isProblem(row);
}

export const VIEWS = {
  Activity: isActivity,
  Tools: ({ step }: Row) => step.kind === 'tool_call',
  Requests: ({ step }: Row) => step.kind === 'request',
  Problems: isProblem,
  Everything: () => true,
};

export interface Filter {
  view: keyof typeof VIEWS;
  seat: string | null;
  query: string;
  /** A step that shows whatever the rest says. */
  keep: number | undefined;
}

const actor = ({ step }: Row) => (step.subagent ? `${step.seat} / ${step.subagent}` : step.seat);

function wordsOf({ step, result }: Row): string {
  const own = step.kind === 'tool_call' ? `${step.tool} ${step.subject}` : step.kind;
  const model = step.kind === 'request' ? `${step.request.modelAsked} ${step.request.modelSent}` : '';
  return [step.seat, step.subagent, own, model, step.text, result?.text].join(' ').toLowerCase();
}

/** The steps in order of time, but each sub-agent's and each `compose`'s under the call that started them. */
export function rowsOf(steps: Step[], { view, seat, query, keep }: Filter): Row[] {
  const ids = new Set(steps.map(({ id }) => id));
  const results = new Map<number, Step<'tool_result'>>();
  const children = new Map<number | undefined, Step[]>();
  for (const step of steps) {
    const parent = ids.has(step.parent ?? -1) ? step.parent : undefined;
    if (step.kind === 'tool_result') results.set(step.call, step);
    else if (children.has(parent)) children.get(parent)?.push(step);
    else children.set(parent, [step]);
  }

  const sought = query.trim().toLowerCase();
  const passes = (row: Row) =>
    VIEWS[view](row) && (seat === null || row.step.seat === seat) && (!sought || wordsOf(row).includes(sought));
  // A cap changes every request of its seat alike, and Activity says so once.
  const changes = new Map<string, string>();
  function repeats(row: Row): boolean {
    if (view !== 'Activity' || row.step.kind !== 'request' || isProblem(row)) return false;
    const [now, before] = [JSON.stringify(row.step.request.reasons), changes.get(actor(row))];
    changes.set(actor(row), now);
    return now === before;
  }

  const rows: Row[] = [];
  function add(parent: number | undefined, depth: number) {
    for (const step of children.get(parent) ?? []) {
      const row: Row = { step, result: results.get(step.id), depth };
      if ((!repeats(row) && passes(row)) || step.id === keep) rows.push(row);
      add(step.id, depth + 1);
    }
  }
  add(undefined, 0);

  // A sub-agent needs no heading directly under the call that names it.
  rows.forEach((row, place) => {
    const above = rows[place - 1];
    const backUp = above && row.depth < above.depth && row.step.seat === above.step.seat;
    if (!above || (actor(row) !== actor(above) && row.step.parent !== above.step.id && !backUp))
      row.heading = actor(row);
  });
  return rows;
}
