// Builds dist/. `node build/build.mjs main` or `renderer` builds one half.
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import manifest from '../package.json' with { type: 'json' };

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const common = { configFile: false, logLevel: 'warn' };

/** Everything lands side by side, so `new URL('./x-worker.js', import.meta.url)` holds in the source and in dist/. */
const forNode = (input, output) =>
  build({
    ...common,
    root,
    publicDir: false,
    ssr: { noExternal: true, external: ['electron', ...Object.keys(manifest.dependencies)] },
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    build: { ssr: true, target: 'node20', outDir: dist, emptyOutDir: false, rolldownOptions: { input, output } },
  });

const halves = {
  async main() {
    for (const name of existsSync(dist) ? readdirSync(dist) : []) {
      if (name !== 'renderer') rmSync(join(dist, name), { recursive: true });
    }
    const workers = readdirSync(join(root, 'main'), { recursive: true })
      .filter((path) => path.endsWith('-worker.js'))
      .map((path) => [basename(path, '.js'), join('main', path)]);
    await forNode(
      { cli: 'app/cli/main.ts', desktop: 'app/desktop/main.ts', ...Object.fromEntries(workers) },
      { chunkFileNames: '[name]-[hash].js' },
    );
    // A sandboxed preload is one CommonJS file.
    await forNode({ preload: 'app/desktop/preload.ts' }, { format: 'cjs', entryFileNames: '[name].cjs' });
    chmodSync(join(dist, 'cli.js'), 0o755);
  },
  renderer: () =>
    build({
      ...common,
      root: join(root, 'renderer'),
      base: './',
      plugins: [react()],
      build: {
        outDir: join(dist, 'renderer'),
        emptyOutDir: true,
        // The content security policy allows no font or script as a data URL.
        assetsInlineLimit: 0,
        chunkSizeWarningLimit: 1_000,
      },
    }),
};

const asked = process.argv.slice(2);
for (const half of asked.length > 0 ? asked : Object.keys(halves)) {
  if (!Object.hasOwn(halves, half)) throw new Error(`There is no "${half}" to build: name main or renderer.`);
  await halves[half]();
}
