import { useState } from 'react';
import type { Grant, RoomSettings } from '../../main/contract/journal.ts';
import type { RoomView } from '../../main/contract/rooms.ts';
import type { Closable } from '../dialogs.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Columns, Field, Group, Switch, TextArea, TextField } from '../ui/field.tsx';
import { Select } from '../ui/select.tsx';
import { GRANTS } from './grants.ts';
import { configure } from './room-actions.tsx';

type Budget = keyof RoomSettings['budgets'];

const BUDGETS: [Budget, string][] = [
  ['cost', 'Cost in dollars'],
  ['requests', 'Model requests'],
  ['tokens', 'Unbilled tokens'],
  ['agentMessages', 'Agent messages in a row'],
  ['subagents', 'Sub-agents'],
  ['subagentsAtOnce', 'Sub-agents at once per seat'],
];

export function RoomSettingsDialog({ room, onClose }: Closable & { room: RoomView }) {
  const [goal, setGoal] = useState(room.settings.goal);
  const [budgets, setBudgets] = useState<Partial<Record<Budget, number | string>>>(room.settings.budgets);
  const [summaryWriter, setSummaryWriter] = useState(room.settings.summaryWriter);
  const [paths, setPaths] = useState(room.settings.readPaths.join('\n'));
  const [grants, setGrants] = useState(room.settings.grants);

  const save = () =>
    configure(room, {
      goal,
      budgets: Object.fromEntries(Object.entries(budgets).flatMap(([key, limit]) => (limit ? [[key, +limit]] : []))),
      summaryWriter,
      readPaths: paths.split('\n').flatMap((path) => path.trim() || []),
      grants,
    });

  return (
    <Dialog wide title="Room settings" onClose={onClose} action={{ label: 'Save', run: save }}>
      <Field label="Goal" hint="Every seat reads this before it starts.">
        <TextArea value={goal} onChange={(event) => setGoal(event.target.value)} />
      </Field>
      <Group label="Budgets for each exchange" hint="Work pauses when one runs out. An empty field keeps the default.">
        <Columns>
          {BUDGETS.map(([key, label]) => (
            <Field key={key} label={label}>
              <TextField
                type="number"
                min={key === 'cost' ? 0.01 : 1}
                step={key === 'cost' ? 'any' : 1}
                placeholder={key in room.settings.budgets ? 'Default' : String(room.budgets[key])}
                value={budgets[key] ?? ''}
                onChange={(event) => setBudgets({ ...budgets, [key]: event.target.value })}
              />
            </Field>
          ))}
        </Columns>
      </Group>
      <Field
        label="Summary writer"
        hint="Seats then read a summary in place of each closed exchange. You still see it all."
      >
        <Select
          label="Summary writer"
          value={summaryWriter}
          options={[
            { value: null, label: 'No summaries' },
            ...room.seats.map(({ agent }) => ({ value: agent.name, label: agent.name })),
          ]}
          onChange={setSummaryWriter}
        />
      </Field>
      <Field label="Other paths that commands may read" hint="One on each line.">
        <TextArea
          className="mono"
          spellCheck={false}
          value={paths}
          onChange={(event) => setPaths(event.target.value)}
        />
      </Field>
      <Group label="Allowed without asking">
        {(Object.keys(GRANTS) as Grant[]).map((grant) => (
          <Switch
            key={grant}
            label={`Seats may ${GRANTS[grant]}`}
            value={grants.includes(grant)}
            onChange={(on) => setGrants(on ? [...grants, grant] : grants.filter((other) => other !== grant))}
          >
            Seats may {GRANTS[grant]}
          </Switch>
        ))}
      </Group>
    </Dialog>
  );
}
