import { Accounts } from '../../codex/accounts.ts';
import { OwnCodex } from '../../codex/own-codex.ts';
import type { Place } from '../../codex/paths.ts';
import { probe, seatBinary } from '../../codex/probe.ts';
import { type codexCommands, SHELL_VARIABLES } from '../../contract/codex.ts';
import type { Handlers } from '../../contract/command.ts';
import type { Services } from '../services.ts';

export function codexHandlers(services: Services): Handlers<typeof codexCommands> {
  const { home, env, settings, codex, proxy, emit } = services;
  const onChange = () => emit({ type: 'codex.changed' });
  const accounts = new Accounts({ home, env, settings, codex, onChange });
  const own = new OwnCodex({ home, env, settings, proxy, onChange });
  codex.onClose(() => accounts.close());
  codex.onClose(() => own.close());

  const placeOf = (shell: NodeJS.ProcessEnv | undefined): Place => ({
    home,
    env: { ...env, ...(shell && Object.fromEntries(SHELL_VARIABLES.map((name) => [name, shell[name]]))) },
  });

  return {
    'codex.account': () => accounts.account(),
    'codex.limits': () => accounts.limits(),
    'codex.signIn': ({ method }) => accounts.signIn(method),
    'codex.cancelSignIn': () => accounts.cancel(),
    'codex.signOut': () => accounts.signOut(),
    'codex.connection': () => own.connection(),
    'codex.connect': (input) => own.connect(placeOf(input.env)),
    'codex.disconnect': (input) => own.disconnect(placeOf(input.env)),
    'codex.launch': (input) => own.launch(placeOf(input.env), input),
    async 'codex.catalog'(input) {
      const choice = input.path === undefined ? undefined : ({ path: input.path, source: '--codex' } as const);
      const { models, notes } = await own.catalog(placeOf(input.env), choice);
      return { models, notes };
    },
    async 'codex.binary'({ codexPath = settings.config.codexPath }) {
      const { path, version, source } = await probe(services, seatBinary(env, codexPath));
      return { path, version, source };
    },
    async 'codex.doctor'(input) {
      const { diagnose } = await import('../../codex/doctor.ts');
      return diagnose(services, own, placeOf(input.env));
    },
  };
}
