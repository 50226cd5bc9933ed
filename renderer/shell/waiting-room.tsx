import { X } from 'lucide-react';
import { useQuery } from '../engine.ts';
import { showScreen, useNavigation } from '../navigation.ts';
import { baseName } from '../paths.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Notice } from '../ui/feedback.tsx';
import { attempt } from '../ui/toast.tsx';
import styles from './app.module.css';
import { forgetWaitingRoom, openRoom } from './folders.ts';

/** Keeps a folder that was dropped before any model existed, and opens it once there is one. */
export function WaitingRoom({ workspace }: { workspace?: string }) {
  const ready = Boolean(useQuery('models.list', {}, ['settings.changed', 'codex.changed']).data?.models.length);
  const onModels = useNavigation(({ screen }) => screen === 'models');
  const name = workspace ? baseName(workspace) : 'your room';
  return (
    <Notice
      tone={ready ? 'info' : 'attention'}
      className={styles.bar}
      actions={
        <>
          {ready && (
            <Button variant="primary" onClick={() => attempt(openRoom(workspace))}>
              Open {name}
            </Button>
          )}
          {!ready && !onModels && <Button onClick={() => showScreen('models')}>Set up a model</Button>}
          <IconButton small icon={X} label="Dismiss" onClick={forgetWaitingRoom} />
        </>
      }
    >
      {ready ? 'A model is ready.' : `To open ${name}, sign in or add a provider: the seats need a model.`}
    </Notice>
  );
}
