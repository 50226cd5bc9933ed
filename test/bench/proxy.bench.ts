// What the built proxy adds to a request, in time and CPU, for each dialect, with the ledger and policy on.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli.ts';
import { WIRES } from '../support/provider.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';
import { assistant, call, developer, readAnswer, result, tool, user } from '../unit/proxy/harness.ts';
import { median, report } from './report.ts';

const STREAMS = 32;
const ROUNDS = 3;
const PACE_MS = 10;
const TOKEN = 'benchmark-token';
/** Lets the benchmark ask the proxy's process what it has used. */
const METER = `process.on('message', () => process.send({ cpu: process.cpuUsage(), rss: process.memoryUsage.rss() }))`;

const WORDS = [
  'let',
  'result',
  '=',
  'await',
  'read("a\\b");\n',
  'the',
  'test',
  'failed',
  '{',
  '}\n',
  'src/index.ts',
  'if',
];
let state = Number(process.env.BENCH_SEED ?? 1);
function words(count) {
  return Array.from({ length: count }, () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return `${state % 199 === 0 ? 'é漢🙂' : WORDS[(state >>> 8) % WORDS.length]} `;
  });
}
const prose = (count) => words(count).join('');

const historyOf = (turns) => [
  developer(prose(1_200)),
  ...Array.from({ length: turns }, (_, at) => {
    const reading = call(`call_${at}`, 'read', { path: `file${at}.ts` });
    return [user(prose(40)), assistant(prose(60)), reading, result(reading, prose(700))];
  }).flat(),
];

/** A provider's stream of `count` deltas of one kind, as writes, and what the caller must make of it. */
function scriptOf(adapter, kind, count, perWrite) {
  const pieces = words(count);
  const whole = pieces.join('');
  const input = { text: whole };
  const escaped = ['{"text":"', ...pieces.map((piece) => JSON.stringify(piece).slice(1, -1)), '"}'];
  const calls = kind === 'arguments' ? [{ id: 'call_new', name: 'read', input, object: input, pieces: escaped }] : [];
  const reply = {
    text: [],
    thinking: [],
    [kind]: pieces,
    calls,
    usage: { input: 1_234, cacheRead: 0, cacheWrite: 0, output: count },
  };
  const { body, ending } = WIRES[adapter].frames(
    reply,
    { model: 'm', body: { stream_options: { include_usage: true } } },
    () => 'signed',
  );
  const frames = [...body, ...ending];
  const writes = Array.from({ length: Math.ceil(frames.length / perWrite) }, (_, at) =>
    frames.slice(at * perWrite, (at + 1) * perWrite).join(''),
  );
  return {
    writes,
    expected: kind === 'arguments' ? { calls: [{ arguments: JSON.stringify(input) }] } : { [kind]: whole },
  };
}

async function startUpstream() {
  const upstream = { writes: [], received: Buffer.alloc(0) };
  const server = createServer(async (incoming, response) => {
    upstream.received = await buffer(incoming);
    for (const [at, write] of upstream.writes.entries()) {
      if (at > 0) await sleep(PACE_MS);
      response.write(write);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close().closeAllConnections());
  return Object.assign(upstream, { origin: `http://127.0.0.1:${server.address().port}` });
}

async function launch(sandbox) {
  const started = performance.now();
  const execArgv = ['--import', `data:text/javascript,${encodeURIComponent(METER)}`];
  const child = fork(CLI, ['proxy', '--port', '0'], { env: sandbox.env, execArgv, silent: true });
  const exited = once(child, 'exit');
  const stop = () => child.kill('SIGKILL') && exited;
  cleanUp(stop);
  const [url] = String(await once(child.stdout, 'data')).match(/http:\S+/);
  const readyMs = performance.now() - started;
  async function used() {
    child.send('used?');
    const [{ cpu, rss }] = await once(child, 'message');
    return { cpuMs: (cpu.user + cpu.system) / 1_000, megabytes: rss / 2 ** 20 };
  }
  async function cpuMsOf(work) {
    const before = await used();
    await work();
    return (await used()).cpuMs - before.cpuMs;
  }
  return { url: `${url}/responses`, readyMs, used, cpuMsOf, stop };
}

const agent = new Agent({ keepAlive: true, timeout: 4_000 });

async function post(url, body) {
  const started = performance.now();
  const outgoing = request(url, { method: 'POST', agent, headers: { authorization: `Bearer ${TOKEN}` } });
  const [response] = await once(outgoing.end(body), 'response');
  const firstMs = performance.now() - started;
  return { firstMs, raw: String(await buffer(response)) };
}

test('proxy', async () => {
  const upstream = await startUpstream();
  const providers = Object.entries(WIRES).map(([adapter, { base }]) => [
    adapter,
    {
      adapter,
      baseUrl: upstream.origin + base,
      apiKey: 'benchmark-key',
      models: ['m'],
      modelCosts: { m: { input: 1, output: 2 } },
    },
  ]);
  const sandbox = makeSandbox({
    config: { providers: Object.fromEntries(providers) },
    env: { ROUNDTABLE_TOKEN: TOKEN },
  });
  const tools = ['read', 'a', 'b', 'c', 'd', 'e', 'f', 'g'].map((name) => ({ ...tool(name), description: prose(50) }));
  const bodyOf = (adapter, input) =>
    Buffer.from(JSON.stringify({ model: `${adapter}/m`, stream: true, reasoning: { effort: 'medium' }, tools, input }));

  const launches = [];
  for (let count = 0; count < 5; count++) {
    await launches.at(-1)?.stop();
    launches.push(await launch(sandbox));
  }
  const proxy = launches.at(-1);
  const idle = await proxy.used();

  async function requests(adapter, size, turns, count) {
    const input = historyOf(turns);
    const body = bodyOf(adapter, input);
    const { writes, expected } = scriptOf(adapter, 'text', 20, 100);
    upstream.writes = writes;
    const added = [];
    const cpuMs = await proxy.cpuMsOf(async () => {
      while (added.length < count) {
        const [direct, proxied] = [await post(upstream.origin, body), await post(proxy.url, body)];
        added.push(proxied.firstMs - direct.firstMs);
        expect(readAnswer(proxied.raw)).toMatchObject(expected);
        expect(upstream.received.includes(JSON.stringify(input.at(-1).output))).toBe(true);
      }
    });
    return { [`${size}: added ms`]: median(added), [`${size}: CPU ms`]: cpuMs / count };
  }

  async function streams(adapter, kind, count, perWrite) {
    const body = bodyOf(adapter, historyOf(1));
    const { writes, expected } = scriptOf(adapter, kind, count, perWrite);
    upstream.writes = writes;
    const cpuMs = await proxy.cpuMsOf(async () => {
      const answers = await Promise.all(Array.from({ length: STREAMS }, () => post(proxy.url, body)));
      for (const { raw } of answers) expect(readAnswer(raw)).toMatchObject(expected);
    });
    return (cpuMs * 1_000) / (STREAMS * count);
  }

  /** The median of each figure over the rounds, after one round that warms up. */
  async function table(title, measure) {
    const rows = [];
    for (const adapter of Object.keys(WIRES)) {
      const rounds = [];
      while (rounds.length <= ROUNDS) rounds.push(await measure(adapter));
      const figures = Object.keys(rounds[0]).map((name) => [name, median(rounds.slice(1).map((round) => round[name]))]);
      rows.push({ dialect: adapter, ...Object.fromEntries(figures) });
    }
    report(title, rows);
  }

  await table('Proxy: what it adds before the first token, and its CPU for a request', async (adapter) => ({
    ...(await requests(adapter, '15 KB', 1, 30)),
    ...(await requests(adapter, '1 MB', 200, 8)),
  }));
  await table(`Proxy: CPU µs for a delta, ${STREAMS} streams at once`, async (adapter) => ({
    'paced text': await streams(adapter, 'text', 150, 1),
    'burst text': await streams(adapter, 'text', 1_000, 50),
    'burst reasoning': await streams(adapter, 'thinking', 1_000, 50),
    'burst arguments': await streams(adapter, 'arguments', 1_000, 50),
  }));
  report('Proxy: the process', [
    {
      'start-up ms': median(launches.map(({ readyMs }) => readyMs)),
      'idle MB': idle.megabytes,
      'MB at the end': (await proxy.used()).megabytes,
    },
  ]);
});
