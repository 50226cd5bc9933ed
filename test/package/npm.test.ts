import { readdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../build/prepare.mjs';
import { launchBrowser } from '../support/app.ts';
import { runCli, startCli } from '../support/cli.ts';
import { ANSWER, freshClone, mustRun, prepareJob, scratchFolder, TASK } from './job.ts';

/** This Node, and those that `TEST_NODES` lists like a PATH. Each installs with the npm beside it. */
const nodes = [process.execPath, ...(process.env.TEST_NODES?.split(delimiter) ?? [])];

const SOURCES = {
  'npm pack'(npm) {
    const folder = scratchFolder();
    npm(['pack', '--pack-destination', folder], root);
    return join(folder, readdirSync(folder)[0]);
  },
  'a git URL': () => `git+${pathToFileURL(freshClone())}`,
};

const cases = nodes.flatMap((node) =>
  Object.keys(SOURCES).map((source) => [source, mustRun(node, ['--version'], {}).trim(), node]),
);

describe.each(cases)('installed from %s on Node %s', (source, _version, node) => {
  const folder = scratchFolder();
  const PATH = [dirname(node), process.env.PATH].join(delimiter);
  const installed = { node, cli: join(folder, 'node_modules/.bin/roundtable') };

  beforeAll(() => {
    const npm = (args, cwd) => mustRun('npm', [...args, '--prefer-offline'], { cwd, env: { ...process.env, PATH } });
    writeFileSync(join(folder, 'package.json'), '{}');
    npm(['install', '--no-audit', SOURCES[source](npm)], folder);
  });

  test('starts as a program, with no Electron', () => {
    expect(mustRun(installed.cli, ['--help'], { env: { PATH } })).toContain('Usage: roundtable');
    expect(readdirSync(join(folder, 'node_modules'))).not.toContain('electron');
  });

  test('run does the main job', async () => {
    const { sandbox, lead, reviewer, expectDone } = await prepareJob();
    const { code, stderr, objects } = await runCli(sandbox, ['run', '--json', TASK], installed);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(objects).toContainEqual(expect.objectContaining({ type: 'message', from: 'lead', text: ANSWER }));
    expect(objects.at(-1)).toMatchObject({
      outcome: 'complete',
      usage: { input: lead.totals.input + reviewer.totals.input },
    });
    expectDone();
  });

  test('proxy answers, and serve shows that request', async () => {
    const { sandbox } = await prepareJob({ ROUNDTABLE_TOKEN: 'token-of-the-test' });
    const [url] = await startCli(sandbox, ['proxy', '--port', '0'], installed).printed(/http:\S+\/v1/);
    const response = await fetch(`${url}/responses`, {
      method: 'POST',
      headers: { authorization: 'Bearer token-of-the-test', 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'claude/m', input: 'Hello', stream: true }),
    });
    expect(await response.text()).toContain('It reads well.');

    const { page, errors } = await launchBrowser(sandbox, installed);
    await page.getByRole('navigation').getByRole('button', { name: 'Usage' }).click();
    await page.getByRole('region', { name: 'Request log' }).getByText('claude/m').waitFor();
    expect(errors).toEqual([]);
  });
});
