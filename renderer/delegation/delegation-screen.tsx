import { Check } from 'lucide-react';
import { Loaded, Notice } from '../ui/feedback.tsx';
import { Screen } from '../ui/screen.tsx';
import { AdvancedSection } from './advanced-section.tsx';
import { BehaviourSection } from './behaviour-section.tsx';
import styles from './delegation.module.css';
import { EffortSection } from './effort-section.tsx';
import { SubagentsSection } from './subagents-section.tsx';
import { useDelegation } from './use-delegation.ts';
import { WhatWouldHappen } from './what-would-happen.tsx';

export function DelegationScreen() {
  const { query, save, outcome } = useDelegation();
  return (
    <Screen
      title="Delegation"
      subtitle="How seats spawn sub-agents, and how hard they may think"
      actions={
        <span role="status" className="row small muted">
          {outcome && !outcome.error && (
            <>
              <Check /> Saved
            </>
          )}
        </span>
      }
      aside={<WhatWouldHappen preferred={query.data?.settings.injectionModel} />}
    >
      {outcome?.error && (
        <Notice tone="error" title="Not saved" className={styles.refused}>
          {outcome.error}
        </Notice>
      )}
      <Loaded query={query}>
        {(delegation) => (
          <>
            <SubagentsSection delegation={delegation} save={save} />
            <EffortSection delegation={delegation} save={save} />
            <BehaviourSection delegation={delegation} save={save} />
            <AdvancedSection delegation={delegation} save={save} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
