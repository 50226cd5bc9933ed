import { spawn } from 'node:child_process';
import { delimiter, dirname, isAbsolute } from 'node:path';

const ASK_MS = 5_000;
const MARK = '__ROUNDTABLE__';

const INHERITED =
  /^(USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|JAVA_HOME|GOROOT|SDKROOT|DEVELOPER_DIR|VIRTUAL_ENV|CONDA_PREFIX)$/;
const INHERITED_ON_WINDOWS = /^(SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|ProgramFiles.*|ProgramData)$/i;
const INHERITED_WITH_NETWORK = /^((https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i;

/** Nobody is there to answer a prompt or to page through output. */
const UNATTENDED = {
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
};

export type Variables = Record<string, string | undefined>;

export function cleanEnvironment(env: NodeJS.ProcessEnv, network: boolean): Variables {
  const allowed = [INHERITED, INHERITED_ON_WINDOWS, ...(network ? [INHERITED_WITH_NETWORK] : [])];
  const inherited = Object.entries(env).filter(([name]) => allowed.some((names) => names.test(name)));
  return { ...Object.fromEntries(inherited), ...UNATTENDED };
}

/** What a program prints, or as much as it has printed after five seconds. */
function outputOf(file: string, args: string[], options: { env: Variables; cwd: string }): Promise<string> {
  return new Promise((resolve) => {
    // In a session of its own, an interactive shell cannot take over the terminal.
    const child = spawn(file, args, {
      ...options,
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    let output = '';
    const finish = () => {
      clearTimeout(timer);
      child.kill('SIGKILL');
      child.stdout.destroy();
      resolve(output);
    };
    const timer = setTimeout(finish, ASK_MS);
    child.on('error', finish).on('close', finish);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      // An agent that a profile started may hold the pipe open.
      if (output.split(MARK).length > 2) finish();
    });
  });
}

/** The person's PATH. An app that the desktop started has none of what their profile adds. */
export async function searchPath(env: NodeJS.ProcessEnv, home: string): Promise<string[]> {
  const script = `echo ${MARK}; printenv PATH; echo ${MARK}`;
  const output =
    env.SHELL && process.platform !== 'win32' ? await outputOf(env.SHELL, ['-ilc', script], { env, cwd: home }) : '';
  const login = (output.split(MARK)[1] ?? '').trim().split(delimiter);
  // What the terminal added, such as an active virtual environment, comes first.
  const added = (env.PATH ?? env.Path ?? '').split(delimiter).filter((folder) => !login.includes(folder));
  return [...new Set([...added, ...login])].filter(
    (folder) => isAbsolute(folder) && !(env.APPDIR && folder.startsWith(env.APPDIR)),
  );
}

/** Who the person is to git in this folder. Their git settings stay out of the sandbox, since they can hold tokens. */
export async function gitIdentity(env: Variables, root: string): Promise<Variables> {
  const args = ['-C', root, 'config', '--get-regexp', '^user\\.(name|email)$'];
  // Windows looks for a program in the working folder first, so that must be one that no seat can write.
  const output = await outputOf('git', args, { env, cwd: dirname(process.execPath) });
  const variables = [...output.matchAll(/^user\.(name|email) (.*)$/gm)].flatMap(([, key = '', value]) =>
    ['AUTHOR', 'COMMITTER'].map((role) => [`GIT_${role}_${key.toUpperCase()}`, value]),
  );
  return Object.fromEntries(variables);
}
