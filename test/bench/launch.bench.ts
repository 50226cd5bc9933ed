import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { electronFlags, findElectron } from '../../build/machine.mjs';
import { root } from '../../build/prepare.mjs';
import { launchApp } from '../support/app.ts';
import { runCli, startCli } from '../support/cli.ts';
import { soloSandbox } from '../support/main-job.ts';
import { seedLedger } from '../support/requests.ts';
import { writeHistory } from './history.ts';
import { median, report } from './report.ts';

const ROUNDS = 9;

const EMPTY_APP = `
  const { app, BrowserWindow } = require('electron');
  app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadURL('data:text/html,<p>Empty</p>'));`;

/** Runs before an app's own code, and prints once a frame has been drawn in which USABLE holds. */
const WATCHER = `
  require('electron').app.on('web-contents-created', (_event, page) => page.once('dom-ready', async () => {
    await page.executeJavaScript(\`(async () => {
      while (!(\${process.env.USABLE})) await new Promise(requestAnimationFrame);
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    })()\`);
    console.log('usable');
  }));`;

const ROOM_IS_USABLE = `document.querySelector('[aria-label=Message]') && document.querySelector('[role=log]')?.textContent.includes('ticket')`;

/** The subjects take turns, so that a busy machine slows all alike. The first round only warms the caches. */
async function compare(title: string, subjects: Record<string, () => Promise<number>>) {
  const samples = Object.values(subjects).map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, measure] of Object.values(subjects).entries()) samples[index].push(await measure());
  }
  const times = samples.map((all) => median(all.slice(1)));
  report(
    title,
    Object.keys(subjects).map((what, index) => ({
      what,
      ms: Math.round(times[index]),
      ratio: times[index] / times[0],
    })),
  );
}

async function usedSandbox(scale: number) {
  const { sandbox } = await soloSandbox();
  writeHistory(sandbox, 1_000 * scale);
  seedLedger(sandbox.home, { count: 10_000 * scale });
  return sandbox;
}

test('launch to a usable window', async () => {
  const [small, large] = [await usedSandbox(1), await usedSandbox(100)];
  // The window opens where it was left.
  for (const sandbox of [small, large]) {
    const { page, quit } = await launchApp(sandbox);
    await page.getByRole('navigation').getByText('history').first().click();
    await page.getByRole('log').getByText('ticket').first().waitFor({ state: 'attached' });
    await quit();
  }
  const [watcher, empty] = [join(small.root, 'watcher.cjs'), join(small.root, 'empty.cjs')];
  writeFileSync(watcher, WATCHER);
  writeFileSync(empty, EMPTY_APP);
  const { path } = findElectron();

  const launch = (app, sandbox, USABLE) => async () => {
    const start = performance.now();
    const options = { env: { ...sandbox.env, USABLE }, stdio: ['ignore', 'pipe', 'ignore'] };
    const child = spawn(path, [...electronFlags, '-r', watcher, app], options);
    const [line] = await once(child.stdout, 'data', { signal: AbortSignal.timeout(60_000) }).finally(() =>
      child.kill(),
    );
    const time = performance.now() - start;
    expect(String(line).trim()).toBe('usable');
    await once(child, 'exit');
    return time;
  };
  await compare('Launch to a usable window', {
    'an empty Electron window': launch(empty, small, 'true'),
    '1,000 messages; 10,000 steps and requests': launch(root, small, ROOM_IS_USABLE),
    '100,000 messages; 1,000,000 steps and requests': launch(root, large, ROOM_IS_USABLE),
  });
});

test('each command’s start-up', async () => {
  const sandbox = await usedSandbox(1);
  const timed = (work) => async () => {
    const start = performance.now();
    const after = await work();
    const time = performance.now() - start;
    await after?.();
    return time;
  };
  const command = (args, options = {}) =>
    timed(async () => {
      const { code, stderr } = await runCli(sandbox, args, options);
      expect(code, stderr).toBe(0);
    });
  const server = (name) =>
    timed(async () => {
      const { child, ended, printed } = startCli(sandbox, [name, '--port', '0']);
      await printed(/http:/);
      return () => child.kill() && ended;
    });
  const lines = ['--help', 'rooms', 'log history', 'search webhook', 'usage', 'config get', 'run --room other Hi.'];
  await compare('Commands, each with an engine of its own', {
    'node -e 0': command(['0'], { cli: '-e' }),
    ...Object.fromEntries(lines.map((line) => [line, command(line.split(' '))])),
    'proxy, until it listens': server('proxy'),
    'serve, until it listens': server('serve'),
  });
});
