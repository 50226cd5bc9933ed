import { expect, test } from 'vitest';
import { AppServer } from '../../main/codex/app-server.ts';
import { sealedEnvironment } from '../../main/codex/environment.ts';
import { cleanUp } from '../support/sandbox.ts';

// What the real binary cannot be made to do. `onFrame` is the body of the stand-in's handler.
async function standIn(onFrame: string, setUp = '') {
  const program = `
    const send = (frame) => process.stdout.write(JSON.stringify(frame) + '\\n');
    ${setUp};
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const frame = JSON.parse(line);
      if (frame.method === 'initialize') send({ id: frame.id, result: {} });
      else if (frame.method !== 'initialized') { ${onFrame} }
    });`;
  const server = await AppServer.start({ command: process.execPath, args: ['-e', program], cwd: '.', env: {} });
  cleanUp(() => server.close());
  return server;
}

test('every request of the server gets an answer', async () => {
  const server = await standIn(`
    if (frame.method) send({ id: 'for ' + frame.id, method: frame.params.ask, params: { threadId: 't' } });
    else send({ id: Number(frame.id.slice(4)), result: frame.error });`);
  const refused = [];
  server.onRefusedRequest((...what) => refused.push(what));
  server.onToolCall(() => Promise.reject(new Error('It broke.')));
  expect(await server.request('thread/read', { ask: 'new/approval' })).toMatchObject({ code: -32601 });
  expect(await server.request('thread/read', { ask: 'item/tool/call' })).toEqual({
    code: -32603,
    message: 'It broke.',
  });
  expect(refused).toEqual([['new/approval', 't']]);
});

test('frames survive a banner, and a cut inside any character', async () => {
  const server = await standIn(
    `const bytes = [...Buffer.from(JSON.stringify({ id: frame.id, result: 'é\\u2028😀' }) + '\\n')];
     const drip = setInterval(() => bytes.length ? process.stdout.write(Buffer.of(bytes.shift())) : clearInterval(drip), 2);`,
    `console.log('Welcome'); console.log('null')`,
  );
  expect(await server.request('thread/read', {})).toBe('é\u2028😀');
});

test('an exit rejects what is pending, with the last words of the process', async () => {
  const server = await standIn(`console.error('\\x1b[31mOut of luck.\\x1b[0m'); process.exit(3);`);
  await expect(server.request('thread/read', {})).rejects.toThrow('Codex exited with code 3. Out of luck.');
});

test('a process that outstays its input is killed', async () => {
  const server = await standIn('', 'setInterval(() => {}, 1000)');
  await server.close();
  expect(() => process.kill(server.pid, 0)).toThrow();
});

test.skipIf(process.platform === 'win32')('so is one behind a shim, which holds its streams', async () => {
  const behind = `require('child_process').spawn('sleep', ['30'], { stdio: 'inherit' })`;
  const server = await standIn('', behind);
  const ended = new Promise((resolve) => server.onExit(resolve));
  await server.close('Closed.');
  expect(await ended).toBe('Closed.');
});

test('a program that is not there is named', async () => {
  await expect(AppServer.start({ command: '/no/codex', args: [], cwd: '.', env: {} })).rejects.toThrow(
    /could not start.*\/no\/codex/,
  );
});

test('the environment is an allowlist, with loopback added to both spellings of NO_PROXY', () => {
  const host = {
    OPENAI_API_KEY: 'k',
    CODEX_API_KEY: 'k',
    ELECTRON_RUN_AS_NODE: '1',
    LD_LIBRARY_PATH: '/x',
    HOME: '/me',
  };
  const kept = { LC_ALL: 'C', https_proxy: 'http://proxy.test' };
  const bypass = 'a.test,localhost,b.test,127.0.0.1,::1';
  expect(
    sealedEnvironment({ ...host, ...kept, NO_PROXY: 'a.test, localhost', no_proxy: 'b.test' }, '/c', '/h'),
  ).toMatchObject({
    ...kept,
    NO_PROXY: bypass,
    HOME: '/h',
  });
  expect(Object.keys(sealedEnvironment(host, '/c', '/h'))).toEqual([
    'NO_PROXY',
    'no_proxy',
    'PATH',
    'CODEX_HOME',
    'HOME',
    'USERPROFILE',
    '_RJEM_MALLOC_CONF',
  ]);
});
