import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { heldScript, mainJobSandbox, soloSandbox } from '../support/main-job.ts';
import { makeSandbox } from '../support/sandbox.ts';

const said = (objects) => objects.filter(({ kind }) => kind === 'said').map(({ from, to, text }) => [from, to, text]);

test('the main job runs, its totals are the providers’, and the log repeats its messages', async () => {
  const { sandbox, lead, reviewer, isMended } = await mainJobSandbox();
  const seats = ['--seat', 'lead=chat/m', '--seat', 'reviewer=claude/m,access=read'];
  const { code, objects } = await runCli(sandbox, ['run', '--room', 'sums', ...seats, '--json', 'Fix add.']);

  expect(code).toBe(0);
  expect(isMended()).toBe(true);
  expect(said(objects)).toEqual([
    ['you', null, 'Fix add.'],
    ['lead', ['reviewer'], 'Please check add.js.'],
    ['reviewer', ['lead'], 'It adds now.'],
    ['lead', ['you'], 'Fixed, and the reviewer agrees.'],
  ]);
  const steps = objects.filter(({ type }) => type === 'step');
  expect(steps.filter(({ kind }) => kind === 'tool_call').map(({ seat, tool }) => `${seat} ${tool}`)).toEqual([
    'lead read',
    'lead edit',
    'lead say',
    'reviewer read',
  ]);
  expect(steps.filter(({ kind }) => kind === 'request')).toHaveLength(lead.requests.length + reviewer.requests.length);

  const totals = Object.fromEntries(Object.entries(lead.totals).map(([kind, n]) => [kind, n + reviewer.totals[kind]]));
  const prices = lead.config.modelCosts.m;
  const cost = Object.keys(totals).reduce((sum, kind) => sum + (totals[kind] * prices[kind]) / 1e6, 0);
  expect(objects.at(-1)).toMatchObject({ type: 'close', outcome: 'complete' });
  expect(objects.at(-1).usage).toEqual({ ...totals, cost: expect.closeTo(cost, 9) });

  const log = await runCli(sandbox, ['log', 'SUMS', '--json']);
  expect(said(log.objects)).toEqual(said(objects));
});

test('the demo needs no key and no config', async () => {
  const { code, stdout, stderr } = await runCli(makeSandbox(), ['run', '--demo']);
  expect(stderr).toMatch(/script[\s\S]*complete/);
  expect(stdout).toContain('→ you');
  expect(code).toBe(0);
});

test('a room is reused, an identical seat changes nothing, and a changed one applies', async () => {
  const { sandbox, provider } = await soloSandbox();
  const run = (spec) => runCli(sandbox, ['run', '--seat', spec, '--json', 'Hello.']);
  await run('lead=p/m,effort=low');
  const again = await run('lead=p/m,effort=low');
  await run('LEAD=p/m,effort=high');
  expect(again.objects.filter(({ type }) => type === 'message').map(({ kind }) => kind)).toEqual(['said', 'said']);
  expect(provider.requests.map(({ effort }) => effort)).toEqual(['low', 'low', 'high']);
  expect((await runCli(sandbox, ['rooms', '--json'])).objects).toHaveLength(1);
});

test('a budget pauses with exit 3, and a run with no message continues', async () => {
  const read = { calls: [{ name: 'read', input: { path: 'notes.txt' } }] };
  const { sandbox, provider } = await soloSandbox(() => (provider.requests.length < 3 ? read : { text: 'Read.' }));
  const paused = await runCli(sandbox, ['run', '--max-requests', '2', '--json', 'Read.']);
  expect([paused.code, paused.objects.at(-1).outcome, provider.requests.length]).toEqual([3, 'paused', 2]);
  const continued = await runCli(sandbox, ['run', '--json']);
  expect([continued.code, continued.objects.at(-1).usage.output]).toEqual([0, provider.totals.output]);
  expect((await runCli(sandbox, ['run'])).code).toBe(2);
});

test('a piped message and an image reach the model, and its escapes do not reach the terminal', async () => {
  const { sandbox, provider } = await soloSandbox(() => ({ text: '\x1b]0;title\x07\x1b[2JSeen.' }));
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
  writeFileSync(join(sandbox.workspace, 'dot.png'), pixel, 'base64');
  const { code, stdout, stderr } = await runCli(sandbox, ['run', '--image', 'dot.png'], {
    input: '\ufeffLook\r\nhere\r\n',
  });
  expect(code).toBe(0);
  expect(provider.requests[0].messages.map(({ text }) => text).join()).toMatch(/Look\n\s*here/);
  expect(provider.requests[0].messages.flatMap(({ images = [] }) => images)).toHaveLength(1);
  expect(stdout).toContain('  Seen.\n');
  expect(stdout + stderr).not.toContain('\x1b');
});

test('piped bytes that are no text reach no model', async () => {
  const { sandbox, provider } = await soloSandbox();
  const { code, stderr } = await runCli(sandbox, ['run', '-'], { input: '\x89PNG\0\0' });
  expect([code, stderr, provider.requests]).toEqual([2, expect.stringContaining('not UTF-8'), []]);
});

test('writing .git is refused unless a flag grants it', async () => {
  const write = { calls: [{ name: 'write', input: { path: '.git/note', content: 'x' } }] };
  const { sandbox } = await soloSandbox(({ messages }) =>
    messages.at(-1).role === 'tool' ? { text: 'Tried.' } : write,
  );
  const attempt = async (...flags) => {
    const { code, stderr } = await runCli(sandbox, ['run', ...flags, 'Write.']);
    return { code, written: existsSync(join(sandbox.workspace, '.git/note')), hint: stderr.includes('--allow-git') };
  };
  expect(await attempt()).toEqual({ code: 0, written: false, hint: true });
  expect(await attempt('--allow-git')).toEqual({ code: 0, written: true, hint: false });
});

test('Ctrl-C cancels the exchange and its request', async () => {
  const { sandbox, provider } = await soloSandbox(heldScript().script);
  const run = startCli(sandbox, ['run', '--json', 'Think.']);
  await expect.poll(() => provider.requests.length).toBe(1);
  run.child.kill('SIGINT');
  const { code, objects } = await run.ended;
  expect([code, objects.at(-1)]).toMatchObject([1, { outcome: 'cancelled', usage: { cost: null } }]);
  await expect.poll(() => provider.requests[0].signal.aborted).toBe(true);
});

describe('bad input', () => {
  test.each([
    ['a missing folder', ['--workspace', 'nowhere', 'Hi.'], /nowhere/],
    ['a file for a folder', ['--workspace', 'notes.txt', 'Hi.'], /notes\.txt.*file/],
    ['an unknown model', ['--seat', 'lead=q/unheard', 'Hi.'], /q\/unheard/],
    ['an unknown effort', ['--seat', 'lead=p/m,effort=lots', 'Hi.'], /--seat lead: effort.*medium/],
    ['a blank room', ['--room', ' ', 'Hi.'], /--room is blank/],
    ['an unknown team', ['--team', 'Nobody', 'Hi.'], /Nobody.*Solo/],
    ['a seat named twice', ['--seat', 'a=p/m', '--seat', 'A=p/m', 'Hi.'], /Two seats/],
    ['a missing image', ['--image', 'none.png', 'Hi.'], /none\.png/],
    ['a budget of nothing', ['--max-cost', '0', 'Hi.'], /above 0/],
    ['a blank message', ['  '], /blank/],
    ['too long a message', ['-'], /256 KiB/, 'x'.repeat(256 * 1024 + 1)],
    ['no message and no room', [], /no message/],
  ])('%s is named, exits 2 and makes no room', async (_name, args, cause, input = '') => {
    const { sandbox } = await soloSandbox();
    expect(await runCli(sandbox, ['run', ...args], { input })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });
    expect((await runCli(sandbox, ['rooms'])).stdout).toBe('');
  });

  test('a broken config.json is named and left as it is', async () => {
    const config = '{"providers": {"p": ';
    const sandbox = makeSandbox({ config });
    for (const args of [
      ['run', 'Hi.'],
      ['pause', '--all'],
    ]) {
      expect(await runCli(sandbox, args)).toMatchObject({ code: 2, stderr: expect.stringContaining('config.json') });
    }
    expect(readFileSync(sandbox.configFile, 'utf8')).toBe(config);
  });

  test('a refused key fails the exchange, and the message waits for a retry', async () => {
    const { sandbox, provider } = await soloSandbox();
    const key = provider.keys.pop();
    const failed = await runCli(sandbox, ['run', 'Keep this.']);
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/failed: .*key/) });
    provider.keys.push(key);
    expect((await runCli(sandbox, ['run'])).code).toBe(0);
    expect(provider.requests[0].raw).toContain('Keep this.');
  });

  test('a provider that is down is named while it is retried', async () => {
    const { sandbox, provider } = await soloSandbox();
    await provider.close();
    const run = startCli(sandbox, ['run', 'Keep this.']);
    await run.printed(new RegExp(new URL(provider.config.baseUrl).host));
    run.child.kill('SIGINT');
    expect((await run.ended).code).toBe(1);
    expect((await runCli(sandbox, ['log', 'project'])).stdout).toContain('Keep this.');
  });
});
