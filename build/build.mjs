// Builds dist/. `node build/build.mjs main` or `renderer` builds one half.
import { chmodSync, copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { root } from './prepare.mjs';

// Vitest sets it to "test", and React's development build would follow.
process.env.NODE_ENV = 'production';

const dist = join(root, 'dist');
const common = { configFile: false, logLevel: 'warn' };
const license = { fileName: 'licenses.md' };

// Node loads CommonJS sooner than modules, and a sandboxed preload can be nothing else.
const COMMONJS = {
  format: 'cjs',
  entryFileNames: '[name].cjs',
  chunkFileNames: '[name]-[hash].cjs',
  dynamicImportInCjs: false,
};

/** Everything lands side by side, so `new URL('./x-worker.js', import.meta.url)` holds in the source and in dist/. */
const forNode = (input, output, options) =>
  build({
    ...common,
    root,
    publicDir: false,
    ssr: { noExternal: true, external: ['electron', ...Object.keys(manifest.dependencies)] },
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    build: {
      ssr: true,
      target: 'node20',
      outDir: dist,
      emptyOutDir: false,
      rolldownOptions: { input, output },
      ...options,
    },
  });

/** Marks what the contract declares as pure, so that the page takes a constant from it without zod and each schema. */
const pureContract = {
  name: 'pure-contract',
  enforce: 'post',
  transform(code, id) {
    if (!id.includes('/main/contract/')) return;
    const declarations = this.parse(code).body.flatMap((node) => (node.declaration ?? node).declarations ?? []);
    return declarations.reduceRight((text, { init }) => {
      if (!init || init.type === 'Literal' || init.type === 'ArrowFunctionExpression') return text;
      const { start, end } = init;
      return `${text.slice(0, start)}/* @__PURE__ */ (() => (${text.slice(start, end)}))()${text.slice(end)}`;
    }, code);
  },
};

const halves = {
  async main() {
    for (const name of existsSync(dist) ? readdirSync(dist) : []) {
      if (name !== 'renderer') rmSync(join(dist, name), { recursive: true });
    }
    await forNode({ main: 'app/cli/main.ts', desktop: 'app/desktop/main.ts' }, COMMONJS, { license });
    copyFileSync(join(root, 'app/cli/launch.js'), join(dist, 'cli.js'));
    chmodSync(join(dist, 'cli.js'), 0o755);
    copyFileSync(join(root, 'build/icons/icon.png'), join(dist, 'icon.png'));
    for (const path of readdirSync(join(root, 'main'), { recursive: true })) {
      if (path.endsWith('-worker.js')) await forNode({ [basename(path, '.js')]: join('main', path) });
    }
    await forNode({ preload: 'app/desktop/preload.ts' }, COMMONJS);
  },
  renderer: () =>
    build({
      ...common,
      root: join(root, 'renderer'),
      base: './',
      plugins: [react(), pureContract],
      build: {
        outDir: join(dist, 'renderer'),
        emptyOutDir: true,
        license,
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
