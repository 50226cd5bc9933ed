import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const tier = (name: string, seconds: number, options: object = {}) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    testTimeout: seconds * 1_000,
    hookTimeout: seconds * 1_000,
    ...options,
  },
});

/** For tests of the built app, each of which wants the machine to itself. */
const whole = { globalSetup: 'test/support/build-all.ts', fileParallelism: false };
const patient = { expect: { poll: { timeout: 20_000 } } };
/** Playwright's inspector now and then loses a call into Electron's main process. No other failure is tried again. */
const retry = { count: 2, condition: /Resulting promise was garbage collected/ };
const inBrowser = ['test/desktop/**/*.browser.test.ts'];

export default defineConfig({
  test: {
    // Many tests wait on a child process or a retry, so even two cores are better used by two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      tier('unit', 20),
      tier('binary', 60, { ...patient, globalSetup: 'test/support/build-main.ts' }),
      tier('desktop', 120, { ...whole, ...patient, retry, exclude: inBrowser }),
      tier('browser', 120, { ...whole, ...patient, include: inBrowser }),
      // The rest run only when asked for.
      tier('live', 600, whole),
      tier('package', 900, { ...whole, ...patient }),
      tier('screenshots', 600, { ...whole, ...patient }),
      tier('bench', 1_800, { ...whole, ...patient, include: ['test/bench/*.bench.ts'] }),
    ],
  },
});
