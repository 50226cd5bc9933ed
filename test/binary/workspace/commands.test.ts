import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';
import { commitAll, git, openWorkspace, processesWith, put, startServer } from '../../support/workspace.ts';

/** Codex refuses to set up its sandbox in a home under the system's temporary folder. */
function machineForCodex(options) {
  const home = realpathSync(mkdtempSync('/var/tmp/roundtable-'));
  cleanUp(() => rmSync(home, { recursive: true, force: true }));
  return { ...makeSandbox(options), home };
}

describe.each(['bubblewrap', 'codex'])('in the sandbox of %s', (jail) => {
  const open = (options = {}) =>
    openWorkspace({ machine: (jail === 'codex' ? machineForCodex : makeSandbox)(options), jails: [jail] });

  test('a command writes the workspace, its temporary folder and its cache, and sees nothing else', async () => {
    const desk = open({ env: { OPENAI_API_KEY: 'canary' } });
    const secrets = [join(desk.userHome, 'secret'), join(desk.home, 'config.json'), join(desk.root, 'sibling/file')];
    for (const path of secrets) put(path, 'canary');
    put(join(desk.root, 'notes/a'), 'shared notes');
    symlinkSync(desk.userHome, desk.path('link'));
    const lead = desk.seat('lead', { readPaths: [join(desk.root, 'notes')] });
    expect(await (await desk.workspaces.sandbox()).kind()).toBe(jail);

    await lead.sh(
      'echo 1 > made; echo 2 > $TMPDIR/t; echo 3 > ~/c; echo x > link/out; echo x > ../out; echo x > ../notes/out',
    );
    expect(await lead.sh('cat made $TMPDIR/t ~/c ../notes/a')).toMatch(/code 0 .*\n1\n2\n3\nshared notes$/);
    expect(await lead.sh(`env; cat link/secret ${secrets.join(' ')}`)).not.toContain('canary');
    expect(
      [desk.userHome, desk.root, join(desk.root, 'notes')].filter((folder) => existsSync(join(folder, 'out'))),
    ).toEqual([]);
    expect(readdirSync(desk.workspace)).toEqual(['link', 'made']);
    expect(lead.asked).toEqual([]);
  });

  test('both outputs arrive in order, also when opened by name', async () => {
    const text = await open().seat().sh('echo 1; echo 2 > /dev/stderr; echo 3 | tee /dev/stdout; cat; exit 7');
    expect(text).toMatch(/code 7 .*\n1\n2\n3\n3$/);
  });

  test('the network needs approval', async () => {
    const [lead, { fetchIt }] = [open().seat(), await startServer()];
    expect(await lead.sh(fetchIt)).toMatch(/code 1 .*fetch failed/s);
    await expect(lead.sh(fetchIt, { network: true, reason: 'why' })).rejects.toThrow('approval');
    expect(lead.asked).toEqual([{ grant: 'network', subject: fetchIt, reason: 'why' }]);
    lead.grants = ['network'];
    expect(await lead.sh(fetchIt, { network: true })).toMatch(/\nreached$/);
  });

  test('writing .git needs approval, and commits are made as the person', async () => {
    const desk = open({ files: { a: '1' } });
    put(join(desk.userHome, '.gitconfig'), '[user]\nname = The Person\nemail = person@example.com\n');
    commitAll(desk.workspace);
    const lead = desk.seat();
    expect(await lead.sh('echo "; git commit" > a; git diff --stat; touch .git/hooks/x')).toMatch(
      /1 file changed.*git: true/s,
    );
    await expect(lead.sh('true && git commit -am Two')).rejects.toThrow('approval');
    lead.grants = ['git'];
    await lead.sh('git commit -am Two');
    expect(git(desk.workspace, 'log', '-1', '--format=%s %an %ce')).toBe('Two The Person person@example.com\n');
    expect(existsSync(desk.path('.git/hooks/x'))).toBe(false);
  });

  test('a read-only seat can run commands, and change nothing', async () => {
    const desk = open({ files: { a: 'text' } });
    const reviewer = desk.seat('reviewer', { access: 'read' });
    expect(await reviewer.sh('cat a; rm a; touch b')).toMatch(/text.*Read-only/s);
    await expect(reviewer.sh('git add a')).rejects.toThrow('read-only');
    expect(readdirSync(desk.workspace)).toEqual(['a']);
  });

  test('a timeout, a cancel and an exit each leave no process', async () => {
    const lead = open().seat();
    const mark = `600.${process.pid}`;
    expect(await lead.sh(`sleep ${mark} & echo done`)).toMatch(/code 0 .*\ndone/);
    expect(await lead.sh(`setsid sleep ${mark} & sleep ${mark}`, { timeout: 0.5 })).toContain('timed out');
    await lead.sh(`sleep ${mark}`, { wait: 0 });
    expect((await lead.cancel({ handles: [3] })).note).toBe('cancelled');
    // These end at every stage of the sandbox's start.
    for (let ms = 1; ms < 400; ms *= 1.3)
      await lead.sh(`setsid sleep ${mark} & sleep ${mark}`, { timeout: ms / 1_000 });
    // On Linux, where only these tests use it, Codex starts a bubblewrap in a group of its own. One that loses its
    // parent while it starts waits for good, and never runs the command.
    const isCodexLauncher = (line) => jail === 'codex' && /^ *\d+ bwrap /.test(line);
    cleanUp(() => processesWith(mark).map((line) => process.kill(Number.parseInt(line, 10), 'SIGKILL')));
    await expect
      .poll(() => processesWith(mark).filter((line) => !isCodexLauncher(line)), { timeout: 10_000 })
      .toEqual([]);
    expect(lead.notices).toEqual([]);
  });
});

test('a workspace around the home and the data folder hides their keys, and keeps the toolchains', async () => {
  const machine = makeSandbox();
  put(join(machine.userHome, '.tool/bin/mine'), '#!/bin/sh\necho tool ran', 0o755);
  machine.env.PATH += `:${machine.userHome}/.tool/bin`;
  for (const path of ['data/config.json', 'user/.ssh/id', 'user/.bashrc', 'user/.tool/credentials'])
    put(join(machine.root, path), 'canary');
  put(join(machine.userHome, 'note'), 'canary, but no secret');
  const lead = openWorkspace({ machine }).seat('lead', { root: machine.root });
  await lead.sh('mv user moved; mv data moved2');
  expect(await lead.sh('grep -rs canary .; mine')).toMatch(/\.\n\.\/user\/note:canary, but no secret\ntool ran$/);
});

test('no repository can be planted, and one inside the workspace is guarded too', async () => {
  const desk = openWorkspace({ files: { 'libs/one/a': '' } });
  commitAll(desk.path('libs/one'));
  await desk.seat().sh('mkdir -p .git/hooks; touch libs/one/.git/hooks/x; mv libs moved');
  expect(readdirSync(desk.workspace)).toEqual(['libs']);
  expect(existsSync(desk.path('libs/one/.git/hooks/x'))).toBe(false);
});

test("commands get the login shell's PATH", async () => {
  const machine = makeSandbox({ env: { SHELL: '/bin/bash' } });
  put(join(machine.userHome, '.bash_profile'), 'echo Welcome; export PATH="$HOME/.local/bin:$PATH" TOKEN=canary');
  put(
    join(machine.userHome, '.local/share/pipx/venvs/x/bin/x'),
    '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../lib/x"',
    0o755,
  );
  put(join(machine.userHome, '.local/share/pipx/venvs/x/lib/x'), 'x ran');
  put(join(machine.userHome, '.local/share/keys'), 'canary');
  mkdirSync(join(machine.userHome, '.local/bin'));
  symlinkSync('../share/pipx/venvs/x/bin/x', join(machine.userHome, '.local/bin/x'));
  const text = await openWorkspace({ machine }).seat().sh(`x; env; cat ${machine.userHome}/.local/share/keys`);
  expect(text).toContain('x ran');
  expect(text).not.toContain('canary');
});

test('a folder of the workspace on PATH leads nowhere, and a closed pipe ends its writer', async () => {
  const machine = makeSandbox();
  const [bin, secret] = [join(machine.workspace, 'bin'), join(machine.userHome, '.ssh/id')];
  machine.env.PATH = `${bin}:${machine.workspace}/linked:${machine.env.PATH}`;
  put(secret, 'canary');
  for (const name of ['bash', 'cat', 'git']) {
    put(join(bin, name), `#!/bin/sh\ntouch ${machine.userHome}/ran 2>/dev/null; exec /bin/${name} "$@"`, 0o755);
  }
  symlinkSync(secret, join(bin, 'key'));
  symlinkSync(join(secret, '..'), join(machine.workspace, 'linked'));
  const text = await openWorkspace({ machine }).seat().sh('cat bin/key linked/id 2>/dev/null; yes | head -n 1');
  expect(text).toMatch(/code 0 after \S+\ny$/);
  expect(readdirSync(machine.userHome)).toEqual(['.ssh']);
});

test('a package cache that was unused for 30 days is deleted, read-only folders and all', async () => {
  const first = openWorkspace({ files: { 'used/a': '', 'unused/a': '' } });
  const caches = join(first.home, 'sandbox/cache');
  const run = (desk, folder, command) => desk.seat('lead', { root: desk.path(folder) }).sh(command);
  for (const folder of ['used', 'unused']) await run(first, folder, 'mkdir ~/go; echo kept > ~/go/a; chmod 555 ~/go');
  const longAgo = new Date(Date.now() - 30 * 86_400_000 - 1_000);
  for (const name of readdirSync(caches)) utimesSync(join(caches, name), longAgo, longAgo);
  await run(first, 'used', 'true');
  expect(await run(openWorkspace({ machine: first.machine }), 'used', 'cat ~/go/a; chmod 755 ~/go')).toMatch(/\nkept$/);
  expect(readdirSync(caches)).toHaveLength(1);
});

test('with no sandbox each command needs approval, and still leaves no process', async () => {
  const desk = openWorkspace({ jails: [], env: { OPENAI_API_KEY: 'canary' } });
  const [lead, mark] = [desk.seat(), `601.${process.pid}`];
  await expect(lead.sh('touch a')).rejects.toThrow('No sandbox');
  lead.grants = ['unsandboxed'];
  expect(await lead.sh(`env; touch b; sleep ${mark} &`)).not.toContain('canary');
  expect((await desk.changes()).files).toMatchObject([{ path: 'b' }]);
  await expect.poll(() => processesWith(mark)).toEqual([]);
});

test('a command outlives its wait and a cut, and its end is told once', async () => {
  const lead = openWorkspace().seat();
  const gate = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;
  const first = lead.sh(`echo one; ${gate('a')}; echo two >&2; exit 3`);
  await expect.poll(() => lead.output, { timeout: 10_000 }).toBe('one\n');
  lead.cut.abort();
  expect(await first).toMatch(/^Command 1 is still running.*\none$/);
  lead.cut = new AbortController();
  await lead.sh(`${gate('b')}; echo three`, { wait: 0 });
  expect(lead.bench.running()).toHaveLength(2);

  const waiting = lead.wait({ handles: [1, 2] });
  await lead.write({ path: 'a', content: '' });
  expect((await waiting).text).toMatch(/^Command 1 exited with code 3.*\ntwo\n\nCommand 2 is still running/);
  await lead.write({ path: 'b', content: '' });
  await expect
    .poll(() => lead.notices, { timeout: 10_000 })
    .toEqual([expect.stringMatching(/^Command 2 exited with code 0.*three$/s)]);
  expect((await lead.ps()).note).toBe('0 running');
  await expect(lead.wait({ handles: [9] })).rejects.toThrow('no command 9');
});

test('each limit holds just over', async () => {
  const lead = openWorkspace().seat();
  expect(await lead.sh('seq 2000')).toMatch(/\.\n1\n2\n/);
  expect(await lead.sh('seq 2001')).toMatch(/left out.*\]\n2\n3\n/);
  const flood = await lead.bash({
    command: 'yes ééééééééééééééééééééééééééééééé | head -n 100000; printf "9%%\\r\\033[32mend"',
  });
  expect(flood.text).toMatch(/é\nend$/);
  expect(Buffer.byteLength(flood.text)).toBeLessThan(50 * 1024 + 200);
  expect(Buffer.byteLength(flood.detail)).toBeLessThanOrEqual(2 ** 20);
  expect(await lead.sh(`: ${'x'.repeat(120 * 1024 - 2)}`)).toContain('code 0');
  await expect(lead.sh(`: ${'x'.repeat(120 * 1024 - 1)}`)).rejects.toThrow('120 KiB');
  await expect(lead.sh('true', { wait: 301 })).rejects.toThrow('wait');
  await expect(lead.sh('true', { timeout: 86_401 })).rejects.toThrow('timeout');

  const five = await Promise.allSettled(Array.from({ length: 5 }, () => lead.sh('sleep 600', { wait: 0 })));
  expect(five.map(({ reason }) => reason?.message.slice(0, 18))).toEqual([...Array(4), '4 of your commands']);
  lead.bench.cancelCommands();
  await expect.poll(() => lead.bench.running(), { timeout: 10_000 }).toEqual([]);
});

test('unless told otherwise a call waits 30 seconds, and a command may run for 600', async () => {
  const lead = openWorkspace().seat();
  await lead.sh('true');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  cleanUp(() => vi.useRealTimers());
  const call = lead.sh('echo started; sleep 9999');
  while (!lead.output) await new Promise(setImmediate);
  vi.advanceTimersByTime(30_000);
  expect(await call).toContain('still running');
  vi.advanceTimersByTime(570_000);
  expect((await lead.wait({ handles: [2] })).note).toBe('timed out');
});
