import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { AgentDraft } from '../../main/contract/agent.ts';
import { engine, useQuery } from '../engine.ts';
import { IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { Card, Section, SettingRow } from '../ui/screen.tsx';
import { Select } from '../ui/select.tsx';
import { attempt } from '../ui/toast.tsx';
import { TeamFaces } from './team-faces.tsx';
import styles from './teams.module.css';

export const TeamsSection = () => (
  <Section title="Teams and agents">
    <Loaded query={useQuery('teams.list', {}, ['settings.changed'])}>
      {({ teams, defaultTeam, agents }) => (
        <>
          <SettingRow label="Starting team" hint="Who is seated in a new room.">
            <Select
              label="Starting team"
              value={defaultTeam}
              options={teams.map(({ name }) => ({ value: name, label: name }))}
              onChange={(name) => attempt(engine.call('settings.update', { patch: { defaultTeam: name } }))}
            />
          </SettingRow>
          <SettingRow label="Your teams" hint="Save a room's seats from its menu.">
            <Saved command="teams.delete" entries={teams.filter(({ preset }) => !preset)} />
          </SettingRow>
          <SettingRow label="Your agents" hint="Save one from a seat's editor.">
            <Saved command="agents.delete" entries={agents.map((agent) => ({ name: agent.name, agents: [agent] }))} />
          </SettingRow>
        </>
      )}
    </Loaded>
  </Section>
);

interface SavedProps {
  command: 'teams.delete' | 'agents.delete';
  entries: { name: string; agents: AgentDraft[] }[];
}

function Saved({ command, entries }: SavedProps) {
  const [doomed, setDoomed] = useState<string>();
  if (entries.length === 0) return <span className="small muted">None yet</span>;
  return (
    <>
      <Card>
        {entries.map(({ name, agents }) => (
          <li key={name} className={styles.saved}>
            <TeamFaces agents={agents} />
            <span className="truncate">{name}</span>
            <span className="grow truncate small muted">
              {[...new Set(agents.map(({ model }) => model ?? 'the default model'))].join(', ')}
            </span>
            <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setDoomed(name)} />
          </li>
        ))}
      </Card>
      {doomed && (
        <Dialog
          title={`Delete "${doomed}"?`}
          description="Rooms that already use it keep their seats."
          onClose={() => setDoomed(undefined)}
          action={{ label: 'Delete', danger: true, run: () => engine.call(command, { name: doomed }) }}
        />
      )}
    </>
  );
}
