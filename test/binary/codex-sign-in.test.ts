import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { afterEach, expect, test, vi } from 'vitest';
import { Accounts } from '../../main/codex/accounts.ts';
import { codexLogin, RESETS_AT, startChatgpt, writeOwn } from '../support/chatgpt.ts';
import { startCodex } from '../support/codex.ts';
import { cleanUp, makeSandbox } from '../support/sandbox.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, symlinkSync: vi.fn(fs.symlinkSync) };
});

const GPT = 'gpt-5.5';
const config = { providers: { p: { adapter: 'openai-chat', baseUrl: 'http://127.0.0.1:1/v1', models: ['m'] } } };
let chatgpt: Awaited<ReturnType<typeof startChatgpt>>;

async function start({ account = undefined, env = {} } = {}) {
  chatgpt = await startChatgpt();
  const sandbox = makeSandbox({ config, env: { ...chatgpt.env, ...env } });
  const login = account && codexLogin(sandbox, account);
  const seats = await startCodex(sandbox);
  const accounts = new Accounts({ ...sandbox, ...seats, onChange() {} });
  seats.codex.onClose(() => accounts.close());
  const sentAccount = async () => (await seats.turn(GPT)).request.headers['chatgpt-account-id'];
  return { ...seats, sandbox, login, accounts, sentAccount, link: join(sandbox.home, 'codex/auth.json') };
}

afterEach(() => expect(chatgpt.outside, 'Codex tried to reach another host').toEqual([]));

test("the person's login is linked, and rides only on requests that may go to ChatGPT", async () => {
  const { turn, login, link, accounts } = await start({ account: 'own' });
  expect((await turn(GPT)).request.headers).toMatchObject({
    authorization: `Bearer ${login.tokens.access_token}`,
    'chatgpt-account-id': 'own',
    'x-roundtable-token': 'seat',
  });
  expect((await turn('p/m')).request.headers).not.toHaveProperty('authorization');
  expect(realpathSync(link)).toBe(login.file);
  expect(accounts.account()).toMatchObject({
    kind: 'chatgpt',
    email: 'own@example.test',
    plan: 'plus',
    canSignOut: false,
  });
  await expect(accounts.signOut()).rejects.toThrow(/codex logout/);
});

test("a refresh rotates the token in the person's own file, and restarts nothing", async () => {
  const { codex, settings, login, link } = await start({ account: 'own' });
  const server = await codex.server();
  await server.request('account/read', { refreshToken: true });
  expect(JSON.parse(readFileSync(login.file, 'utf8')).tokens.refresh_token).not.toBe(login.tokens.refresh_token);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  settings.refresh();
  expect(await codex.server()).toBe(server);
});

test.runIf(process.platform === 'linux').each([
  ['the system', undefined, false],
  ['a bundle that lacks it', 'SSL_CERT_FILE', false],
  ['a bundle that holds it', 'SSL_CERT_FILE', true],
  ["Codex's own variable", 'CODEX_CA_CERTIFICATE', true],
])("a refresh checks the server's certificate against %s", async (_what, variable, trusted) => {
  const { root } = makeSandbox();
  const [key, cert, bundle] = ['key', 'cert', 'bundle'].map((name) => join(root, `${name}.pem`));
  const selfSigned =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test ' +
    '-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE';
  execFileSync('openssl', [...selfSigned.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  writeFileSync(bundle, `${rootCertificates[0]}\n${trusted ? readFileSync(cert) : ''}`);
  const issuer = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.end('{}'),
  );
  await once(issuer.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => issuer.close().closeAllConnections());
  const reached = new Promise((resolve) => {
    issuer.on('request', () => resolve(true)).on('tlsClientError', () => resolve(false));
  });

  const CODEX_REFRESH_TOKEN_URL_OVERRIDE = `https://127.0.0.1:${issuer.address().port}/refresh`;
  const env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE, ...(variable && { [variable]: bundle }) };
  const server = await (await start({ account: 'own', env })).codex.server();
  await server.request('account/read', { refreshToken: true });
  expect(await reached).toBe(trusted);
  expect(readFileSync(`/proc/${server.pid}/environ`, 'utf8')).toContain('CODEX_CA_CERTIFICATE=');
});

test('plan limits come with their reset times, and an outage holds up no routed seat', async () => {
  const { accounts, turn } = await start({ account: 'own' });
  chatgpt.down = true;
  await expect(accounts.limits()).rejects.toThrow(/Could not read the plan's limits/);
  expect((await turn('p/m')).status).toBe('completed');
  expect((await turn('p/m', { delegation: { maxChildren: 1 } })).status).toBe('completed');
  chatgpt.down = false;
  expect(await accounts.limits()).toEqual([
    { label: '5-hour limit', usedPercent: 42, resetsAt: RESETS_AT * 1_000 },
    { label: 'Weekly limit', usedPercent: 7, resetsAt: RESETS_AT * 1_000 },
  ]);
});

test('CODEX_API_KEY wins, and neither it nor a key login reaches Codex', async () => {
  const { codex, settings, sandbox, accounts, link, turn } = await start({
    account: 'own',
    env: { CODEX_API_KEY: 'sk-a' },
  });
  expect((await turn(GPT)).request.headers).not.toHaveProperty('authorization');
  expect([accounts.account().kind, settings.keys('openai'), existsSync(link)]).toEqual(['key', ['sk-a'], false]);
  expect(await accounts.limits()).toEqual([]);

  delete sandbox.env.CODEX_API_KEY;
  writeOwn(sandbox, 'auth.json', JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: 'sk-b' }));
  settings.refresh();
  await codex.server();
  expect([accounts.account().kind, settings.keys('openai'), existsSync(link)]).toEqual(['key', ['sk-b'], false]);
});

test('a login with a key, tokens and no mode is a key, as it is to Codex', async () => {
  const { sandbox, settings, accounts } = await start();
  const { tokens } = codexLogin(sandbox, 'own');
  writeOwn(sandbox, 'auth.json', JSON.stringify({ OPENAI_API_KEY: 'sk-b', tokens }));
  settings.refresh();
  expect([accounts.account().kind, settings.keys('openai')]).toEqual(['key', ['sk-b']]);
});

test("with no symbolic links, as on Windows, the person's login is left alone and the app's own refreshes", async () => {
  vi.mocked(symlinkSync).mockImplementation(() => {
    throw Object.assign(new Error('Not permitted.'), { code: 'EPERM' });
  });
  cleanUp(() => vi.mocked(symlinkSync).mockReset());
  const { accounts, codex, turn, login, link, sentAccount } = await start({ account: 'own' });
  expect(accounts.account()).toMatchObject({ kind: 'unlinkable', detail: expect.stringContaining('Developer Mode') });
  expect((await turn('p/m')).status).toBe('completed');

  chatgpt.approved = true;
  await accounts.signIn('device');
  await expect.poll(() => accounts.account().canSignOut).toBe(true);
  expect(await sentAccount()).toBe('app');
  const refreshToken = () => JSON.parse(readFileSync(link, 'utf8')).tokens.refresh_token;
  const spent = refreshToken();
  await (await codex.server()).request('account/read', { refreshToken: true });
  expect(refreshToken()).not.toBe(spent);
  expect([lstatSync(login.file).nlink, readFileSync(login.file, 'utf8')]).toEqual([1, login.content]);
});

test('a sign-in that ended with the app is taken in, outlasts CODEX_API_KEY, and ends with no working Codex', async () => {
  const { sandbox, settings, codex, link } = await start({ env: { CODEX_API_KEY: 'sk-a' } });
  mkdirSync(join(sandbox.home, 'codex/sign-in'), { recursive: true });
  renameSync(codexLogin(sandbox, 'app').file, join(sandbox.home, 'codex/sign-in/auth.json'));
  const accounts = new Accounts({ ...sandbox, settings, codex, onChange() {} });
  expect((await (await codex.server()).request('account/read', {})).account).toBeNull();

  delete sandbox.env.CODEX_API_KEY;
  expect(accounts.account()).toMatchObject({ email: 'app@example.test', canSignOut: true });
  settings.update({ codexPath: '/no/codex' });
  await accounts.signOut();
  expect([accounts.account().kind, existsSync(link)]).toEqual(['none', false]);
});

test("a hard link to the person's login, as Windows was given, is no sign-in of the app's to revoke", async () => {
  const { accounts, login, link, sentAccount } = await start({ account: 'own' });
  mkdirSync(join(link, '..'), { recursive: true });
  rmSync(link, { force: true });
  linkSync(login.file, link);
  await expect(accounts.signOut()).rejects.toThrow(/codex logout/);
  expect(await sentAccount()).toBe('own');
  expect(lstatSync(login.file).nlink).toBe(1);
});

test("a slow sign-out leaves the link that seats have made to the person's login meanwhile", async () => {
  const revoker = createPlainServer();
  await once(revoker.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => revoker.close().closeAllConnections());
  const env = { CODEX_REVOKE_TOKEN_URL_OVERRIDE: `http://127.0.0.1:${revoker.address().port}/revoke` };
  const { accounts, codex, settings, login, link } = await start({ account: 'own', env });
  chatgpt.approved = true;
  await accounts.signIn('device');
  await expect.poll(() => accounts.account().canSignOut).toBe(true);

  const signedOut = accounts.signOut();
  const [, response] = await once(revoker, 'request');
  settings.refresh();
  await codex.server();
  response.end('{}');
  await signedOut;
  expect(realpathSync(link)).toBe(login.file);
});

test('a keyring login is explained', async () => {
  const { sandbox, accounts } = await start();
  expect(accounts.account().kind).toBe('none');
  writeOwn(sandbox, 'config.toml', '\uFEFFcli_auth_credentials_store = "keyring"\r\n');
  expect(accounts.account()).toMatchObject({ kind: 'keyring', detail: expect.stringContaining('= "file"') });
});

test('Codex restarts after a `codex login` or `codex logout` made elsewhere', async () => {
  const { codex, sandbox, settings, sentAccount, link } = await start();
  const first = await codex.server();
  const ended = new Promise((resolve) => first.onExit(resolve));
  const { file } = codexLogin(sandbox, 'own');
  expect(await ended).toMatch(/sign-in changed/);
  expect(await sentAccount()).toBe('own');

  rmSync(file);
  settings.refresh();
  await codex.server();
  expect(lstatSync(link, { throwIfNoEntry: false })).toBeUndefined();
});

test("a device code signs in beside the person's login, and signing out goes back to it", async () => {
  const { accounts, login, sentAccount } = await start({ account: 'own' });
  expect(await sentAccount()).toBe('own');
  const pending = await accounts.signIn('device');
  expect(pending).toEqual({ url: `${chatgpt.url}/codex/device`, code: 'WXYZ-1234' });
  expect(accounts.account().pending).toEqual(pending);
  chatgpt.approved = true;
  await expect.poll(() => accounts.account()).toMatchObject({ pending: null, problem: null, canSignOut: true });
  expect(await sentAccount()).toBe('app');

  await accounts.signOut();
  expect(chatgpt.requests).toContain('/revoke');
  expect(await sentAccount()).toBe('own');
  expect(readFileSync(login.file, 'utf8')).toBe(login.content);
});

test('the browser signs in, after an attempt that was cancelled and one that was denied', async () => {
  const { accounts, sentAccount } = await start();
  const comeBack = async (query: string) => {
    const { origin, searchParams } = new URL((await accounts.signIn('browser')).url);
    expect(origin).toBe(chatgpt.url);
    await fetch(`${searchParams.get('redirect_uri')}?state=${searchParams.get('state')}&${query}`);
  };
  await accounts.signIn('browser');
  await accounts.cancel();
  expect(accounts.account()).toMatchObject({ kind: 'none', pending: null, problem: null });
  await comeBack('error=access_denied');
  await expect.poll(() => accounts.account().problem).toMatch(/access_denied/);
  await comeBack('code=granted');
  await expect
    .poll(() => accounts.account())
    .toMatchObject({ email: 'app@example.test', pending: null, problem: null });
  expect(await sentAccount()).toBe('app');
});

test('a sign-in service that is down is named', async () => {
  const { accounts } = await start();
  chatgpt.down = true;
  await expect(accounts.signIn('device')).rejects.toThrow(/Could not start the sign-in.*503/);
});
