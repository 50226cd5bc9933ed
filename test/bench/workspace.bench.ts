import { execFile } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bundled } from '../../main/codex/binary.ts';
import { commitAll, openWorkspace } from '../support/workspace.ts';
import { median, report } from './report.ts';

const source = (seed, lines) =>
  Array.from({ length: lines }, (_, n) => `export const value${n} = compute(${seed}, ${n});\n`).join('');

function run(file, args, options) {
  const running = promisify(execFile)(file, args, options);
  running.child.stdin.end();
  return running;
}

async function time(work): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function withDelay(what, work) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await setTimeout(5);
  const ms = await time(work);
  await setTimeout(5);
  delay.disable();
  return { what, ms, 'engine held up, p99': delay.percentile(99) / 1e6, 'at most': delay.max / 1e6 };
}

/** They take turns, so that other load falls on both alike. */
async function compare(what, rounds, ours, bare) {
  const times = [];
  for (let round = 0; round <= rounds; round++) times.push([await time(() => ours(round)), await time(bare)]);
  const [ms, bareMs] = [0, 1].map((side) => median(times.slice(1).map((pair) => pair[side])));
  return { what, ms, 'bare ms': bareMs, ratio: ms / bareMs };
}

test.each([500, 50_000])(
  'tools and checkpoints in a repository of %i files',
  async (count) => {
    const desk = openWorkspace();
    for (let n = 0; n < count; n++) desk.put(`packages/p${n % 50}/d${Math.floor(n / 600)}/f${n}.ts`, source(n, 20));
    desk.put('.gitignore', 'node_modules/\ndist/\n*.log\n.env*\n');
    desk.put('main.ts', source(0, 1_000));
    commitAll(desk.workspace);
    // Both git and the checkpoint read again any file that is only moments old.
    await setTimeout(2_100);
    const [lead, checkpoints] = [desk.seat(), await desk.workspaces.checkpoints()];
    const inProject = { cwd: desk.workspace, env: desk.env };
    const status = () => run('git', ['status', '--porcelain'], inProject);
    const watch = (exchange) =>
      checkpoints.watchCommand({ room: 'room', exchange, seat: 'lead', root: desk.workspace }, 'true');
    const edit = () => appendFileSync(desk.path('packages/p7/d0/f7.ts'), '// more\n');

    const rows = [
      await withDelay('first checkpoint ever, which copies every file', async () => (await watch(1)).end()),
    ];

    const command = await watch(1);
    rows.push(
      await compare('checkpoint after one edit, against git status', 9, () => edit() ?? command.attend(1), status),
    );
    await command.end();
    expect((await desk.changes()).files).toMatchObject([{ added: 10 }]);
    const opening = async (round) => edit() ?? (await watch(round + 2)).end();
    rows.push(await compare("an exchange's first checkpoint, which looks at every file", 9, opening, status));

    const fence = desk.workspaces.fence(desk.workspace);
    const request = { room: 'room', fence, command: 'true', writable: true, readPaths: [], gitPaths: [] };
    const { argv, env } = await (await desk.workspaces.sandbox()).prepare(request);
    const pattern = 'compute\\(77, ';
    expect((await lead.search({ pattern })).note).toBe('20 matches');
    expect((await lead.bash({ command: 'true' })).note).toBe('exit 0');
    rows.push(
      await compare(
        'read 1,000 lines',
        200,
        () => lead.read({ path: 'main.ts' }),
        () => readFile(desk.path('main.ts'), 'utf8'),
      ),
      await compare(
        'search',
        9,
        () => lead.search({ pattern }),
        () => run(bundled().rg, ['-n', pattern, '.'], inProject),
      ),
      await compare(
        'bash true',
        31,
        () => lead.sh('true'),
        () => run(argv[0], [...argv.slice(1, -1), 'true'], { env }),
      ),
    );
    rows.push(await withDelay("an exchange's first checkpoint", () => opening(20)));
    lead.exchange = 100;
    await lead.sh('rm -r packages/p1*', { wait: 300 });
    const undo = async () => expect((await desk.undo({ exchange: 100 })).restored).toHaveLength(count * 0.22);
    rows.push(await withDelay(`undo of ${count * 0.22} deleted files`, undo));
    report(`Workspace of ${count} files`, rows);
    await run('rm', ['-rf', desk.workspace, `${desk.home}/checkpoints`], {});
  },
  900_000,
);

test('large diffs and outputs', async () => {
  const desk = openWorkspace({ files: { a: source(0, 10_000) } });
  const [lead, checkpoints] = [desk.seat(), await desk.workspaces.checkpoints()];
  const lines = source(0, 10_000).split(/(?<=\n)/);
  const versions = {
    'every tenth changed': lines.map((line, n) => (n % 10 ? line : `// ${line}`)).join(''),
    'all changed': source(1, 10_000),
    shuffled: lines.map((_, n) => lines[(n * 7_919) % 10_000]).join(''),
  };
  const rows = [];
  for (const [name, content] of Object.entries(versions)) {
    await lead.write({ path: 'a', content });
    const diff = () => expect(checkpoints.diff({ room: 'room', exchange: 1 }, 'a').runs.length).toBeGreaterThan(1);
    rows.push({
      what: `diff of 10,000 lines, ${name}`,
      ms: median([await time(diff), await time(diff), await time(diff)]),
    });
  }
  await lead.sh('true');
  for (const size of ['1K', '1M', '100M']) {
    const command = `yes 'a line of ordinary output from a test run' | head -c ${size}`;
    rows.push({
      what: `bash with ${size} of output`,
      ms: await time(async () => expect(await lead.sh(command)).toContain('code 0')),
    });
  }
  rows.push({ what: 'compose, returning at once', ms: await time(() => lead.compose({ uses: [], code: 'return 1' })) });
  report('Diffs and outputs', rows);
});
