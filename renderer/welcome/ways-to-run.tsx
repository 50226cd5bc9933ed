import { Box, Check, CircleUser, HardDrive, KeyRound, type LucideIcon, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../main/contract/format.ts';
import { engine, useQuery } from '../engine.ts';
import { showScreen } from '../navigation.ts';
import { Button } from '../ui/button.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { Card, Section } from '../ui/screen.tsx';
import { attempt } from '../ui/toast.tsx';
import styles from './welcome.module.css';

const ICONS = { 'sign-in': CircleUser, key: KeyRound, server: HardDrive };
const MOST_CONFIGURED = 4;

export function WaysToRun() {
  const detected = useQuery('providers.detect', {}, ['settings.changed', 'codex.changed']);
  const models = useQuery('models.list', {}, ['settings.changed']).data?.models ?? [];
  const configured = [...new Set(models.map(({ provider }) => provider))]
    .filter((id) => id !== 'combo' && !detected.data?.some(({ provider }) => provider === id))
    .slice(0, MOST_CONFIGURED);
  const none = detected.data?.length === 0 && configured.length === 0;
  const subtitle = none ? (
    'The seats need one'
  ) : (
    <>
      Detected on this computer.{' '}
      <Button variant="link" onClick={() => showScreen('models')}>
        Add another
      </Button>
    </>
  );
  return (
    <Section title="Ways to run" subtitle={subtitle}>
      <Loaded query={detected}>
        {(found) => (
          <Card className={styles.list}>
            {found.map(({ kind, provider, name, detail, inUse }) => (
              <Way key={`${kind} ${provider}`} icon={ICONS[kind]} name={name} detail={detail}>
                {inUse ? (
                  <Ready>{kind === 'server' ? 'Running' : 'Found'}</Ready>
                ) : (
                  <Button onClick={() => attempt(engine.call('providers.add', { preset: provider }))}>Use it</Button>
                )}
              </Way>
            ))}
            {configured.map((id) => (
              <Way
                key={id}
                icon={Box}
                name={id}
                detail={plural(models.filter((m) => m.provider === id).length, 'model')}
              >
                <Ready>Ready</Ready>
              </Way>
            ))}
            {none && (
              <>
                <Way icon={CircleUser} name="Codex sign-in" detail="Uses your ChatGPT plan">
                  <Button onClick={() => showScreen('settings')}>Sign in</Button>
                </Way>
                <Way icon={Unplug} name="No API key or local model found" detail="Any provider will do">
                  <Button onClick={() => showScreen('models')}>Add a provider</Button>
                </Way>
              </>
            )}
          </Card>
        )}
      </Loaded>
    </Section>
  );
}

const Way = ({
  icon: Icon,
  name,
  detail,
  children,
}: {
  icon: LucideIcon;
  name: string;
  detail: string;
  children: ReactNode;
}) => (
  <li className={styles.entry}>
    <Icon />
    <span className={styles.words}>
      <strong>{name}</strong>
      <span>{detail}</span>
    </span>
    {children}
  </li>
);

const Ready = ({ children }: { children: string }) => (
  <span className="row small success">
    <Check /> {children}
  </span>
);
