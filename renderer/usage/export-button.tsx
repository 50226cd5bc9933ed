import { Download } from 'lucide-react';
import { useState } from 'react';
import type { Input } from '../../main/contract/api.ts';
import type { UsageReport } from '../../main/contract/ledger.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { requestsAsCsv } from '../../main/contract/usage-csv.ts';
import { formatCount } from '../../main/contract/usage-figures.ts';
import { engine, host } from '../engine.ts';
import { Button } from '../ui/button.tsx';
import { attempt } from '../ui/toast.tsx';

/** The window holds the whole file in memory; the command line streams it. */
const MOST_REQUESTS = 200_000;

type Filter = Input<'usage.requests'>;

async function save({ from, to, total }: UsageReport, filter: Filter): Promise<void> {
  if (total.requests > MOST_REQUESTS) {
    throw new Refusal(
      `This range has ${formatCount(total.requests)} requests, and the window exports from up to ` +
        `${formatCount(MOST_REQUESTS)}. Choose fewer days or one room, or run \`roundtable usage --csv\`.`,
    );
  }
  let content = '';
  for await (const piece of requestsAsCsv((page) => engine.call('usage.requests', { ...filter, ...page }))) {
    content += piece;
  }
  host.saveFile({ fileName: `roundtable-usage-${from}-to-${to}.csv`, content });
}

/** Saves every request that the log's filters let through. */
export function ExportButton({ report, filter }: { report: UsageReport | undefined; filter: Filter }) {
  const [busy, setBusy] = useState(false);
  async function onClick() {
    if (!report || busy) return;
    setBusy(true);
    await attempt(save(report, filter));
    setBusy(false);
  }
  return (
    <Button icon={Download} title="Save the request log as CSV" disabled={!report?.total.requests} onClick={onClick}>
      {busy ? 'Exporting…' : 'Export'}
    </Button>
  );
}
