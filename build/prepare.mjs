// What `npm start`, `npm test` and `npm run bench` do first. It runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function mustRun(command, args, options) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) throw new Error(`"${[command, ...args].join(' ')}" failed; its output is above.`);
}

export function install() {
  const { packages } = readJson('package-lock.json');
  const isCurrent = (name) => {
    const file = `node_modules/${name}/package.json`;
    return existsSync(join(root, file)) && readJson(file).version === packages[`node_modules/${name}`].version;
  };
  if (Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every(isCurrent)) return;
  console.log('Installing packages…');
  // On Windows only a shell can start npm.
  mustRun('npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', [], {
    shell: true,
  });
}

const HALVES = {
  main: { output: 'dist/preload.cjs', sources: ['app', 'main', 'build'] },
  renderer: { output: 'dist/renderer/index.html', sources: ['renderer', 'main/contract', 'build'] },
};

/** Builds the halves whose sources have changed. */
export function build(halves = Object.keys(HALVES)) {
  const within = (folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));
  const stale = halves.filter((half) => {
    const { output, sources } = HALVES[half];
    const builtAt = changedAt(output);
    const inputs = ['package.json', 'package-lock.json', ...sources, ...sources.flatMap(within)];
    return inputs.some((path) => changedAt(path) > builtAt);
  });
  if (stale.length === 0) return;
  console.log('Building…');
  mustRun(process.execPath, ['build/build.mjs', ...stale]);
}

/** Runs Vitest and gives its exit code. */
export function vitest(args, { wrapper = [] }) {
  const [command, ...rest] = [...wrapper, process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...args];
  return spawnSync(command, rest, { cwd: root, stdio: 'inherit' }).status ?? 1;
}
