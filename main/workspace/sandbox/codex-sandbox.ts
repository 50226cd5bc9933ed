import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { bundled } from '../../codex/binary.ts';
import { hashOf } from '../../store/hash.ts';
import { statOf } from '../paths.ts';
import { inOrder, type Jail, type Rule } from './confinement.ts';
import { SYSTEM_FOLDERS } from './toolchains.ts';

const PROFILE = 'seat';

/** Codex's own sandbox, under a named permission profile. `home` is a Codex home that holds nothing but profiles. */
export function codexSandbox(home: string): Jail {
  const { codex, vendorDir } = bundled();
  // Codex's minimal set lacks Homebrew and the developer tools that /usr/bin/git leads to.
  const system = SYSTEM_FOLDERS.filter((path) => statOf(path)?.isDirectory()).map(
    (path): Rule => ({ path, access: 'read' }),
  );
  return {
    name: 'codex',
    wrap({ root, rules, network }, argv) {
      const paths = inOrder([...system, ...rules]).map(({ path, access }) => [
        path,
        access === 'none' ? 'deny' : access,
      ]);
      const filesystem = { ':minimal': 'read', [vendorDir]: 'read', ...Object.fromEntries(paths) };
      const config = stringify({
        default_permissions: PROFILE,
        permissions: { [PROFILE]: { filesystem, network: { enabled: network } } },
      });
      const name = hashOf(config).slice(0, 16);
      const file = join(home, `${name}.config.toml`);
      mkdirSync(home, { recursive: true, mode: 0o700 });
      if (!statOf(file)) writeFileSync(file, config);
      return {
        argv: [codex, 'sandbox', '--profile', name, '--permission-profile', PROFILE, '--cd', root, '--', ...argv],
        variables: { CODEX_HOME: home },
      };
    },
  };
}
