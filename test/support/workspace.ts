import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { parseOrRefuse } from '../../main/contract/refusal.ts';
import { openDatabase } from '../../main/store/migrations.ts';
import { Workspaces } from '../../main/workspace/workspaces.ts';
import { cleanUp, makeSandbox } from './sandbox.ts';

/** The workspace service on a person's machine, with no room or model around it. */
export function openWorkspace({ files = {}, env = {}, machine = makeSandbox({ files, env }), ...options } = {}) {
  const database = openDatabase(join(machine.home, 'roundtable.db'));
  const events = [];
  const emit = (event) => events.push(event);
  const workspaces = new Workspaces({ home: machine.home, env: machine.env, database, emit, ...options });
  cleanUp(async () => {
    await workspaces.close();
    database.close();
  });

  /** Its tools are its methods. Set `exchange` and `grants` on it to change what they run under. */
  function seat(name = 'lead', { room = 'room', root = machine.workspace, access = 'write', readPaths = [] } = {}) {
    const self = { exchange: 1, grants: [], asked: [], notices: [], output: '', cut: new AbortController() };
    const onCommandEnd = (text) => self.notices.push(text);
    const bench = workspaces.bench({
      room,
      seat: name,
      root,
      access,
      readPaths: () => readPaths,
      onCommandEnd,
    });
    const call = async (name, input = {}) => {
      const tool = bench.tools.patching.find((candidate) => candidate.name === name);
      return tool.run(parseOrRefuse(tool.input, input), {
        exchange: self.exchange,
        signal: self.cut.signal,
        output: (text) => (self.output += text),
        approve: async (request) => self.asked.push(request) && self.grants.includes(request.grant),
        call,
      });
    };
    const tools = Object.fromEntries(bench.tools.patching.map(({ name }) => [name, (input) => call(name, input)]));
    return Object.assign(self, tools, {
      bench,
      sh: async (command, more = {}) => (await call('bash', { command, ...more })).text,
    });
  }

  const restore =
    (direction) =>
    async (request = {}) =>
      (await workspaces.checkpoints()).restore({
        room: 'room',
        exchange: 1,
        root: machine.workspace,
        direction,
        overwrite: [],
        dryRun: false,
        ...request,
      });
  const path = (name) => join(machine.workspace, name);
  return {
    ...machine,
    machine,
    workspaces,
    events,
    seat,
    path,
    get: (name) => readFileSync(path(name), 'utf8'),
    put: (name, content) => put(path(name), content),
    changes: async (exchange = 1, room = 'room') => (await workspaces.checkpoints()).list({ room, exchange }),
    undo: restore('undo'),
    redo: restore('redo'),
  };
}

export function put(path: string, content: string | Buffer, mode = undefined): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
}

/** Everything in a folder: kinds, modes, bytes and link targets. */
export function treeOf(folder: string): object {
  const describe = (name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
    return [stats.mode.toString(8), stats.isDirectory() ? treeOf(path) : readFileSync(path, 'latin1')];
  };
  return Object.fromEntries(readdirSync(folder).map((name) => [name, describe(name)]));
}

export const git = (cwd: string, ...args: string[]): string =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd },
    encoding: 'utf8',
    stdio: 'pipe',
  });

export function commitAll(folder: string): void {
  git(folder, 'init', '--quiet', '--initial-branch=main');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--allow-empty', '--message=Start');
}

/** The command lines of the running processes that hold `mark`. */
/** Each as its id and its command line. */
export const processesWith = (mark: string): string[] =>
  execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .filter((line) => line.includes(mark));

/** A server on loopback, and a command that asks it. */
export async function startServer() {
  const hits = [];
  const server = createServer((request, response) => hits.push(request.url) && response.end('reached'));
  cleanUp(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { hits, fetchIt: `node -e "fetch('${url}').then((answer) => answer.text()).then(console.log)"` };
}
