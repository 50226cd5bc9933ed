// The whole engine in the test's own process: real Codex, real proxy, real tools.
import { randomUUID } from 'node:crypto';
import { createEngine } from '../../main/engine/engine.ts';
import { startProvider } from './provider.ts';
import { cleanUp, makeSandbox } from './sandbox.ts';

/** Starts an engine on a sandbox's data folder. Start another on the same sandbox after `close()` for a restart. */
export function startEngine(sandbox) {
  const engine = createEngine({ home: sandbox.home, env: sandbox.env, token: 'test-token' });
  const events = [];
  engine.subscribe((event) => events.push(event));
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= engine.close();
    return closing;
  };
  cleanUp(close);

  return { ...engine, close, events, ...roomsOf(engine, sandbox) };
}

/** Ways to work with the rooms of an engine, in this process or in another. */
export function roomsOf(engine, sandbox) {
  /** Resolves with the room's view once `test` holds for it. */
  const until = (room, test) =>
    new Promise((resolve, reject) => {
      const check = (view) => {
        if (view.id !== room || !test(view)) return;
        stop();
        resolve(view);
      };
      const stop = engine.subscribe((event) => event.type === 'room.changed' && check(event.room));
      engine.call('room.get', { room }).then(check, reject);
    });

  /** Calls on one room. */
  function inRoom(room) {
    const call = (name, input = {}) => engine.call(name, { room, ...input });
    const send = (text, more = {}) => call('room.send', { key: randomUUID(), text, ...more });
    const rest = () => until(room, (view) => !view.busy && view.status !== 'working');
    return {
      id: room,
      call,
      send,
      until: (test) => until(room, test),
      /** Resolves with the view once the exchange has closed or paused, and no seat runs. */
      rest,
      ask: (text, more = {}) => send(text, more).then(rest),
      /** The conversation, as `from → to: text`. */
      async said() {
        const lines = await call('room.lines', { limit: 5_000 });
        return lines
          .filter(({ kind }) => kind === 'said')
          .map(({ from, to, text }) => `${from} → ${to ?? 'all'}: ${text}`);
      },
      steps: async (exchange?) =>
        call('trace.list', { exchange: exchange ?? (await call('room.get')).exchange.number, limit: 5_000 }),
    };
  }

  return {
    inRoom,
    createRoom: async (agents, more = {}) =>
      inRoom((await engine.call('room.create', { workspace: sandbox.workspace, agents, ...more })).id),
  };
}

/**
 * A room with a seat for each key of `seats`: a provider script, or `{script, adapter?, provider?, ...agent}`.
 * Each seat has a scripted provider of its own name, so its model is `name/m`.
 */
export async function startRoom(seats, { config = {}, ...rest } = {}) {
  const providers = {};
  const entries = {};
  const agents = [];
  for (const [name, seat] of Object.entries(seats)) {
    const {
      script,
      adapter = 'openai-chat',
      provider,
      ...agent
    } = typeof seat === 'function' ? { script: seat } : seat;
    providers[name] = await startProvider(adapter, script);
    cleanUp(() => providers[name].close());
    entries[name] = { ...providers[name].config, ...provider };
    agents.push({ name, model: `${name}/m`, ...agent });
  }
  const sandbox = makeSandbox({ ...rest, config: { ...config, providers: { ...entries, ...config.providers } } });
  const engine = startEngine(sandbox);
  return { sandbox, engine, providers, room: await engine.createRoom(agents) };
}

/** A provider script that gives these answers in turn, and then silence. An answer may be a function of the request. */
export function inTurn(...answers) {
  return (request) => {
    const answer = answers.shift() ?? {};
    return typeof answer === 'function' ? answer(request) : answer;
  };
}

export const calls = (name, input) => ({ calls: [{ name, input }] });
