import { useState } from 'react';
import type { Result } from '../../main/contract/api.ts';
import { engine, type Query } from '../engine.ts';
import { TeamFaces } from '../teams/team-faces.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { Kbd, useKeys } from '../ui/keys.tsx';
import { Card, Section } from '../ui/screen.tsx';
import { attempt } from '../ui/toast.tsx';
import styles from './welcome.module.css';

/** The choice is the default team, so that it also holds for a folder dropped on any other screen. */
export function StartingTeam({ query }: { query: Query<Result<'teams.list'>> }) {
  const [pending, setPending] = useState<{ name: string; over: unknown }>();
  const chosen = pending && pending.over === query.data ? pending.name : query.data?.defaultTeam;

  async function choose(name: string) {
    setPending({ name, over: query.data });
    await attempt(engine.call('settings.update', { patch: { defaultTeam: name } }));
    query.refresh();
  }

  useKeys(Object.fromEntries(query.data?.teams.map(({ name }, place) => [place + 1, () => choose(name)]) ?? []));

  return (
    <Section title="Starting team" subtitle="Change seats at any time">
      <Loaded query={query}>
        {({ teams }) => (
          <Card className={styles.list}>
            {teams.map(({ name, description, agents }, place) => (
              <li key={name}>
                <label className={styles.entry}>
                  <input type="radio" name="team" checked={name === chosen} onChange={() => choose(name)} />
                  <span className={styles.words}>
                    <strong>{name}</strong>
                    <span>{description || agents.map((agent) => agent.name).join(', ')}</span>
                  </span>
                  <TeamFaces agents={agents} />
                  {place < 9 && <Kbd>{place + 1}</Kbd>}
                </label>
              </li>
            ))}
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
