import { defineConfig } from 'vitest/config';

const tier = (name: string, options: object) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], ...options },
});

export default defineConfig({
  test: {
    projects: [
      tier('unit', { testTimeout: 20_000 }),
      tier('binary', { testTimeout: 60_000, hookTimeout: 60_000 }),
      tier('desktop', { testTimeout: 120_000, hookTimeout: 120_000, fileParallelism: false }),
      tier('live', { testTimeout: 600_000 }),
    ],
  },
});
