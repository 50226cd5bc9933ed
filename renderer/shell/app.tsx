import { lazy, Suspense } from 'react';
import { showScreen, useNavigation } from '../navigation.ts';
import { Button } from '../ui/button.tsx';
import { Skeleton } from '../ui/feedback.tsx';
import { Toast } from '../ui/toast.tsx';
import styles from './app.module.css';

const SCREENS = {
  usage: lazy(async () => ({ default: (await import('../usage/usage-screen.tsx')).UsageScreen })),
  models: lazy(async () => ({ default: (await import('../models/models-screen.tsx')).ModelsScreen })),
  delegation: lazy(async () => ({ default: (await import('../delegation/delegation-screen.tsx')).DelegationScreen })),
  settings: lazy(async () => ({ default: (await import('../settings/settings-screen.tsx')).SettingsScreen })),
};

export function App() {
  const screen = useNavigation((state) => state.screen);
  const Current = screen === 'room' || screen === 'welcome' ? SCREENS.usage : SCREENS[screen];
  return (
    <div className={styles.app}>
      <nav className={styles.sidebar}>
        {(['Usage', 'Models', 'Delegation', 'Settings'] as const).map((name) => (
          <Button key={name} variant="ghost" onClick={() => showScreen(name.toLowerCase() as 'usage')}>
            {name}
          </Button>
        ))}
      </nav>
      <main className={styles.main}>
        <Suspense fallback={<Skeleton />}>
          <Current />
        </Suspense>
      </main>
      <Toast />
    </div>
  );
}
