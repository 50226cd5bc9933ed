import { delimiter, dirname } from 'node:path';
import { bundled } from './binary.ts';

const ALLOWED = new Set([
  ...['PATH', 'USER', 'LOGNAME', 'TMPDIR', 'TEMP', 'TMP', 'TZ', 'LANG'],
  ...['APPDATA', 'LOCALAPPDATA', 'SYSTEMROOT', 'WINDIR', 'COMSPEC', 'PATHEXT'],
  // For the sign-in, the only traffic that does not pass our proxy.
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'CODEX_CA_CERTIFICATE'],
  ...['CODEX_APP_SERVER_LOGIN_ISSUER', 'CODEX_REFRESH_TOKEN_URL_OVERRIDE', 'CODEX_REVOKE_TOKEN_URL_OVERRIDE'],
]);

/** Both spellings of `NO_PROXY`, with loopback added: a system proxy must never see requests to ours. */
export function loopbackBypass(env: NodeJS.ProcessEnv): Record<string, string> {
  const hosts = [env.NO_PROXY, env.no_proxy, '127.0.0.1,localhost,::1'].flatMap((list) => list?.split(',') ?? []);
  const list = [...new Set(hosts.map((host) => host.trim()).filter(Boolean))].join(',');
  return { NO_PROXY: list, no_proxy: list };
}

/** The environment of a Codex that we start for ourselves. No key is on the list. */
export function sealedEnvironment(env: NodeJS.ProcessEnv, codexHome: string, userHome: string): NodeJS.ProcessEnv {
  const allowed: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries(env)) {
    const upper = name.toUpperCase();
    if (ALLOWED.has(upper) || upper.startsWith('LC_')) allowed[process.platform === 'win32' ? upper : name] = value;
  }
  return {
    ...allowed,
    ...loopbackBypass(env),
    // On Linux, Codex warns unless it finds bubblewrap here.
    PATH: [allowed.PATH, dirname(bundled().bwrap)].filter(Boolean).join(delimiter),
    CODEX_HOME: codexHome,
    HOME: userHome,
    USERPROFILE: userHome,
    // Codex's allocator, jemalloc, would keep freed pages, and a long thread frees many with each request.
    _RJEM_MALLOC_CONF: 'dirty_decay_ms:0',
  };
}
