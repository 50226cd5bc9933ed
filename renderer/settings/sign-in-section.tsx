import { Copy, ExternalLink } from 'lucide-react';
import { useState, useTransition } from 'react';
import type { Account, PendingSignIn } from '../../main/contract/codex.ts';
import { messageOf } from '../../main/contract/refusal.ts';
import { engine, host, useQuery } from '../engine.ts';
import { Button } from '../ui/button.tsx';
import { Loaded, Notice } from '../ui/feedback.tsx';
import { Dot, Spinner, Tag } from '../ui/marks.tsx';
import { Section, SettingRow } from '../ui/screen.tsx';
import { attempt, toast } from '../ui/toast.tsx';
import { PlanLimits } from '../usage/plan-limits.tsx';
import styles from './settings.module.css';

const STATES = {
  chatgpt: 'Signed in',
  key: 'API key',
  keyring: 'Login in the keyring',
  unlinkable: 'Login not shared',
  none: 'Not signed in',
};

const pays = ({ kind }: Account) => kind === 'chatgpt' || kind === 'key';

function Waiting({ url, code }: PendingSignIn) {
  const copy = (text: string) => attempt(navigator.clipboard.writeText(text).then(() => toast('Code copied')));
  return (
    <>
      <span role="status" className={`row ${styles.words}`}>
        <Spinner />
        {code ? `Enter this code at ${url}, on any device.` : 'Finish signing in in your browser.'}
      </span>
      {code && <code className={styles.code}>{code}</code>}
      {code && (
        <Button icon={Copy} onClick={() => copy(code)}>
          Copy code
        </Button>
      )}
      <Button icon={ExternalLink} onClick={() => host.openLink(url)}>
        Open the page
      </Button>
      <Button variant="ghost" onClick={() => attempt(engine.call('codex.cancelSignIn', {}))}>
        Cancel
      </Button>
    </>
  );
}

function Choices({ account }: { account: Account }) {
  const [error, setError] = useState<string>();
  const [starting, start] = useTransition();
  const signIn = (method: 'browser' | 'device') =>
    start(async () => {
      setError(undefined);
      try {
        const { url } = await engine.call('codex.signIn', { method });
        if (method === 'browser') host.openLink(url);
      } catch (refusal) {
        setError(messageOf(refusal));
      }
    });
  const problem = error ?? account.problem;
  return (
    <>
      <Button variant={pays(account) ? 'outline' : 'primary'} disabled={starting} onClick={() => signIn('browser')}>
        {account.kind === 'chatgpt' ? 'Sign in again' : 'Sign in with ChatGPT'}
      </Button>
      <Button disabled={starting} onClick={() => signIn('device')}>
        Use a device code
      </Button>
      {account.canSignOut && (
        <Button variant="ghost" onClick={() => attempt(engine.call('codex.signOut', {}))}>
          Sign out
        </Button>
      )}
      {problem && (
        <Notice tone="error" title="The sign-in failed" className={styles.words}>
          {problem}
        </Notice>
      )}
    </>
  );
}

export function SignInSection() {
  const query = useQuery('codex.account', {}, ['codex.changed']);
  return (
    <Section title="Sign-in">
      <Loaded query={query}>
        {(account) => (
          <SettingRow label="ChatGPT" hint="Runs OpenAI's models on your plan.">
            <div className={styles.words}>
              <div className="row">
                {pays(account) ? <Dot color="var(--success-dot)" /> : <Dot hollow />}
                {account.email ?? STATES[account.kind]}
                {account.plan && <Tag>{account.plan}</Tag>}
              </div>
              {account.kind !== 'none' && <p className="small muted">{account.detail}</p>}
            </div>
            {account.pending ? <Waiting {...account.pending} /> : <Choices account={account} />}
          </SettingRow>
        )}
      </Loaded>
      {query.data?.kind === 'chatgpt' && (
        <SettingRow label="Plan limits" hint="Shared with your other use of Codex.">
          <div className={styles.limits}>
            <PlanLimits />
          </div>
        </SettingRow>
      )}
    </Section>
  );
}
