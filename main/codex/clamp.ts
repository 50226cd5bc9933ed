import type { CodexBinary } from '../contract/codex.ts';
import { EFFORTS } from '../contract/effort.ts';
import type { CatalogEntry } from './catalog.ts';

/** From this version on, Codex reads any effort label, whether or not its own catalog lists it. */
const READS_ANY_EFFORT = '0.138.0';
/** All that earlier versions read. One other label makes them reject the whole catalog. */
const EARLY_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'];
const FALLBACK_EFFORTS = ['low', 'medium', 'high'];

export interface Clamped {
  models: CatalogEntry[];
  /** What was removed, from which models and for which binary. */
  notes: string[];
}

const rank = (effort: string): number => {
  const index = (EFFORTS as readonly string[]).indexOf(effort);
  return index === -1 ? EFFORTS.length : index;
};

/** The highest of `efforts` that is not above `ceiling`, else the lowest. */
export function highestUpTo(efforts: string[], ceiling: string): string | null {
  const ladder = efforts.toSorted((a, b) => rank(a) - rank(b));
  return ladder.findLast((effort) => rank(effort) <= rank(ceiling)) ?? ladder[0] ?? null;
}

function readsAnyEffort(version: string): boolean {
  const [release = '', prerelease] = version.split('-');
  const order = release.localeCompare(READS_ANY_EFFORT, 'en', { numeric: true });
  // A build from source calls itself 0.0.0.
  return order > 0 || (order === 0 && !prerelease) || release === '0.0.0';
}

/** Strips the efforts that this binary cannot read. It is the last step of a catalog, so that nothing adds them back. */
export function clampEfforts(entries: CatalogEntry[], { path, version }: CodexBinary): Clamped {
  if (readsAnyEffort(version)) return { models: entries, notes: [] };
  const slugsByLoss = new Map<string, string[]>();
  const models = entries.map((entry) => {
    const offered = entry.supported_reasoning_levels;
    const lost = offered.map(({ effort }) => effort).filter((effort) => !EARLY_EFFORTS.includes(effort));
    if (lost.length === 0) return entry;
    const loss = lost.join(', ');
    slugsByLoss.set(loss, [...(slugsByLoss.get(loss) ?? []), entry.slug]);

    const kept = offered.filter(({ effort }) => EARLY_EFFORTS.includes(effort));
    const levels = kept.length > 0 ? kept : FALLBACK_EFFORTS.map((effort) => ({ effort, description: effort }));
    const ladder = levels.map(({ effort }) => effort);
    return {
      ...entry,
      supported_reasoning_levels: levels,
      default_reasoning_level: entry.default_reasoning_level && highestUpTo(ladder, entry.default_reasoning_level),
    };
  });
  if (slugsByLoss.size === 0) return { models, notes: [] };
  const losses = [...slugsByLoss].map(([loss, slugs]) => `Removed ${loss} from ${slugs.join(', ')}.`);
  const cause = `Codex ${version} at ${path} cannot read efforts above xhigh, as ${READS_ANY_EFFORT} and later can.`;
  return { models, notes: [[cause, ...losses].join('\n')] };
}
