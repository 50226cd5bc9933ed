import { once } from 'node:events';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drop } from '../support/app.ts';
import { calls, inTurn } from '../support/engine.ts';
import { cleanUp } from '../support/sandbox.ts';
import { faultsOf, openRoom } from '../support/window.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

test('hostile markdown runs nothing and fetches nothing', async () => {
  const fetched = [];
  const server = createServer((request, response) => response.end(String(fetched.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close());
  const trap = `http://127.0.0.1:${server.address().port}`;
  const text = [
    '<script>window.ran = true</script>',
    `<img src="${trap}/tag" onerror="window.ran = true"> <iframe src="${trap}/frame"></iframe>`,
    '[script link](javascript:window.ran=true) [file link](file:///nowhere) [page link](/index.html)',
    `![remote](${trap}/image.png) [web link](${trap}/page)`,
    '```js\nconst tag = "<b>";\n```',
  ].join('\n\n');
  const { app, page, log, send, errors } = await openRoom({ lead: inTurn({ text, paceMs: 10 }) });
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });
  await send('Go.');
  await log.getByText('Done').waitFor();

  await log.getByText('<script>window.ran = true</script>').waitFor();
  await log.locator('pre span', { hasText: /^const$/ }).waitFor();
  expect(await log.locator('script, img, iframe, b').count()).toBe(0);
  expect(await log.getByRole('link').allInnerTexts()).toEqual(['[Image: remote]', 'web link']);
  await log.getByText('script link').click();
  await log.getByRole('link', { name: 'web link' }).click({ noWaitAfter: true });
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual([`${trap}/page`]);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect([...fetched, ...errors]).toEqual([]);
});

test('every line of a message shows, however dense or deep its marks', async () => {
  const json = JSON.stringify(Array.from({ length: 4_000 }, (_, id) => ({ id, a_b: [1, 2], c: 'x*y' })));
  const lines = [
    '[error]: ENOENT',
    'So[1][2].',
    '[2]: https://example.com',
    '[^1]: A note',
    '<ul>\n<li>one</li>\n</ul>',
    '10~20 or 30~40',
  ];
  const table = '| a |\n|-|\n| one<br>[two](src/b.ts) `<br>` |';
  const { log, errors } = await openRoom(
    { lead: { script: inTurn(), attention: 'named' } },
    {
      async prepare({ room }) {
        for (const text of [json, `${'>'.repeat(3_900)} deep`, [...lines, table].join('\n\n')]) await room.send(text);
      },
    },
  );
  await log.getByText('10~20').waitFor();
  expect(await log.getByRole('article').last().locator('p').allInnerTexts()).toEqual(lines);
  expect(await log.locator('td').innerText()).toBe('one\ntwo <br>');
  expect(await log.getByTitle('src/b.ts').innerText()).toBe('two');
  await log.press('Home');
  await log.getByText('{"id":3999,').waitFor();
  expect([await log.locator('blockquote').count(), errors]).toEqual([0, []]);
});

test('an approval, a spent budget, a retry, a failure and a question each wait for the person', async () => {
  const network = (command) => calls('bash', { command, network: true, reason: 'To fetch a package.' });
  const { page, log, sidebar, composer, dialog, send, button, providers } = await openRoom(
    {
      lead: inTurn(
        network('echo first-$((1 + 1))'),
        network('echo second-$((1 + 1)) # \u202e'),
        { status: 429, headers: { 'retry-after': '3' } },
        { status: 401, message: 'Incorrect API key.' },
        calls('say', { text: 'Tabs or spaces?', asks: true }),
      ),
    },
    { prepare: ({ room }) => room.call('room.configure', { settings: { budgets: { requests: 2 } } }) },
  );
  const { requests } = providers.lead;
  await send('Install it.');

  await page.getByText('lead wants to use the network').waitFor();
  await sidebar.getByText('Needs you').waitFor();
  expect(await faultsOf(page)).toEqual([]);
  await button('Deny').click();
  await page.getByRole('status').getByText('echo second-$((1 + 1)) # \\u{202e}').waitFor();
  // The rest of a double click on the card before it. Were it taken, there would be nothing left to allow.
  await button('Deny').dispatchEvent('click', { detail: 2 });
  await button('Allow once').click();

  await page.getByText('Paused: budget reached').waitFor();
  expect(requests).toHaveLength(2);
  await button('Edit budget').click();
  await dialog.getByLabel('Model requests').fill('');
  await dialog.getByLabel('Goal').press('ControlOrMeta+Enter');
  await dialog.waitFor({ state: 'detached' });
  await composer.press('ControlOrMeta+Enter');

  await page.getByRole('timer').waitFor();
  expect(requests[2].raw).toContain('second-2');
  expect(requests[2].raw).not.toContain('first-2');
  await log.getByRole('alert').getByText(/key/).waitFor();
  expect(await faultsOf(page)).toEqual([]);
  await button('Retry').click();

  await page.getByPlaceholder('Write your answer').waitFor();
  await log.getByText('Tabs or spaces?').waitFor();
  expect(await button('Retry').count()).toBe(0);
});

test('the composer keeps a draft that is refused, takes files, and pauses and stops work', async () => {
  const { page, log, inspector, composer, send, button, sandbox, providers } = await openRoom(
    { lead: () => ({ text: 'Looking', fault: 'stall' }) },
    { files: { 'src/a.js': '' } },
  );
  const tooLong = 'word '.repeat(53_000);
  await send(tooLong);
  await page.getByRole('alert').getByText('Not sent').waitFor();
  expect(await composer.inputValue()).toBe(tooLong);

  await composer.fill('にほん');
  await composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  writeFileSync(join(sandbox.root, 'dot.png'), PIXEL, 'base64');
  writeFileSync(join(sandbox.root, 'notes.txt'), 'From outside.');
  writeFileSync(join(sandbox.root, 'data.bin'), '\0');
  await drop(
    page,
    ['data.bin', 'dot.png', 'project/src/a.js', 'notes.txt'].map((path) => join(sandbox.root, path)),
  );
  await expect.poll(() => composer.inputValue()).toBe('にほん\n\n`src/a.js`\n\n```txt notes.txt\nFrom outside.\n```\n');
  await page.getByRole('alert').getByText('data.bin is neither').waitFor();
  await composer.press('Enter');
  await composer.press('Enter');

  await log.getByRole('img', { name: 'dot.png' }).waitFor();
  await log.getByText('Looking').waitFor();
  expect(providers.lead.requests[0].raw).toContain('data:image/png');
  expect(await log.getByText('にほん').count()).toBe(1);
  expect(await composer.inputValue()).toBe('');

  await send('Only the header.');
  await inspector.getByRole('button', { name: /Steer Only the header/ }).waitFor();

  await composer.press('ControlOrMeta+Shift+B');
  expect(await button('Hide sidebar').count()).toBe(1);

  await button('Pause').click();
  await page.getByRole('status').getByText('You paused it.').waitFor();
  expect(await faultsOf(page)).toEqual([]);
  expect(
    await page
      .getByRole('main')
      .getByText(/^You paused it/)
      .count(),
  ).toBe(1);
  await button('Continue').click();
  await log.getByText('You paused it.').waitFor();
  await composer.press('ControlOrMeta+.');
  await log.getByText('Stopped').waitFor();
  expect(await log.innerText()).not.toContain('0 tokens');
  await expect.poll(() => providers.lead.requests.at(-1).signal.aborted).toBe(true);
});

test("a broken answer's tokens are not given as zero, and a note to a seat names it", async () => {
  const spawn = calls('multi_agent_v1__spawn_agent', { message: 'Look.', model: 'worker/m' });
  const { log, inspector, send } = await openRoom(
    {
      lead: { script: inTurn({ text: 'Half', fault: 'drop' }, spawn, { text: 'Spawned.' }), delegate: true },
      worker: {
        script: () =>
          log
            .getByText('Spawned.')
            .waitFor()
            .then(() => ({ text: 'Looked.' })),
        attention: 'named',
      },
    },
    { config: { multiAgentMode: 'v1' } },
  );
  await send('Go.');
  await log.getByText('To @lead: Your sub-agent').waitFor();
  await inspector.getByRole('button', { name: /Request.*Failed/ }).click();
  await inspector.getByText('Not reported by the provider · unknown cost').waitFor();
});

test('a room is searched, staffed, renamed, exported, found again, archived and deleted', async () => {
  const { app, page, log, sidebar, dialog, send, button, sandbox, providers, errors } = await openRoom(
    { lead: { script: () => ({ text: 'Here.' }), attention: 'named' } },
    {
      async prepare({ room }) {
        for (let note = 1; note <= 300; note++) await room.send(note === 20 ? 'The aardvark note' : `Note ${note}.`);
      },
    },
  );
  const act = async (name) => {
    await button('Room actions').click();
    await page.getByRole('menuitem', { name }).click();
  };
  const inView = (text) =>
    log.getByText(text).evaluate((element) => {
      const { x, y } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + 2, y + 2));
    });

  await expect.poll(() => inView('Note 300.')).toBe(true);
  expect(await log.getByRole('article').count()).toBeLessThan(40);
  await page.keyboard.press('ControlOrMeta+k');
  await dialog.getByRole('combobox').fill('aardvark');
  await dialog.getByRole('option', { name: /aardvark/ }).waitFor();
  await page.keyboard.press('Enter');
  await expect.poll(() => inView('The aardvark note')).toBe(true);
  await button('Jump to latest').click();
  await expect.poll(() => inView('Note 300.')).toBe(true);
  await log.hover();
  await expect
    .poll(async () => {
      await page.mouse.wheel(0, -2_000);
      return Number(/Note (\d+)/.exec(await log.innerText())?.[1]);
    })
    .toBeLessThan(240);

  await button('Add a seat').click();
  await page.getByRole('menuitem', { name: 'New agent' }).click();
  await dialog.getByLabel('Name', { exact: true }).fill('LEAD');
  await button('Add').click();
  await dialog.getByText('already has').waitFor();
  await dialog.getByLabel('Name', { exact: true }).fill('tester');
  await dialog.getByLabel('Instructions').fill('Test the edges.');
  await dialog.getByRole('combobox', { name: 'Effort' }).click();
  await page.getByRole('option', { name: 'low' }).click();
  await button('Add').click();
  await dialog.waitFor({ state: 'detached' });
  await send('@tester go.');
  await log.getByText('Here.').waitFor();
  expect(providers.lead.requests[0]).toMatchObject({ effort: 'low', raw: expect.stringContaining('Test the edges.') });

  await act('Rename');
  await dialog.getByLabel('Name').fill('Notes');
  await page.keyboard.press('Enter');
  await sidebar.getByTitle('Notes').waitFor();

  const [exported, moved] = ['notes.md', 'moved'].map((name) => join(sandbox.root, name));
  await app.evaluate(
    ({ dialog, session }, { exported, moved }) => {
      session.defaultSession.on('will-download', (_event, item) => item.setSavePath(exported));
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [moved] });
    },
    { exported, moved },
  );
  await act('Export as Markdown');
  await expect.poll(() => readFileSync(exported, 'utf8')).toContain('The aardvark note');

  renameSync(sandbox.workspace, moved);
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await button('Locate folder').click();
  await sidebar.getByText('moved').waitFor();

  await act('Archive');
  await sidebar.getByRole('button', { name: 'Archived' }).waitFor();
  await act('Delete');
  await button('Delete').click();
  await page.getByRole('heading', { name: 'Welcome to Roundtable' }).waitFor();

  writeFileSync(sandbox.configFile, '{ "providers": ');
  await page.getByRole('alert').getByText('config.json').waitFor();
  expect(errors).toEqual([]);
});

test('a long trace is paged, a room keeps its place, and seats are saved and reserved', async () => {
  const reads = (from) => ({
    calls: Array.from({ length: 30 }, (_, place) => ({ name: 'read', input: { path: `f${from + place}.txt` } })),
  });
  const { page, log, sidebar, inspector, dialog, send, button, sandbox, errors } = await openRoom(
    {
      lead: inTurn(
        ...Array.from({ length: 10 }, (_, round) => reads(round * 30)),
        { text: `The top.\n\n${'Filler.\n\n'.repeat(60)}` },
        calls('schedule', { delaySeconds: 600, text: 'Check the build' }),
      ),
      helper: inTurn(),
    },
    { prepare: ({ room }) => room.ask('Read them all.') },
  );
  const steps = inspector.getByRole('group', { name: 'Steps' });
  await send('Remind yourself.');
  await page.getByRole('status').getByText('Check the build').waitFor();
  await button('Dismiss').click();
  await log.getByText('was dismissed').waitFor();

  await inspector.getByRole('combobox', { name: 'Exchange' }).click();
  await page.getByRole('option', { name: 'Exchange 1' }).click();
  await steps.getByText('f299.txt').waitFor();
  expect(await steps.getByRole('button').count()).toBeLessThan(80);

  await inspector.getByText('Only the latest steps are shown.').waitFor();

  // The fold's first step lies before the newest page of the trace.
  await log.press('Home');
  await log.getByRole('button', { name: /^300 steps/ }).click();
  await steps.getByRole('figure', { name: 'Input' }).getByText('f0.txt').waitFor();
  expect(await button('Load earlier ones').count()).toBe(0);
  await inspector.getByTitle('read f299.txt').dispatchEvent('click');
  await steps.getByRole('figure', { name: 'Input' }).getByText('f299.txt').waitFor();

  await button('New room').click();
  await sidebar.getByTitle('project', { exact: true }).click();
  await button('Jump to latest').waitFor();
  await log.getByText('The top.').waitFor();

  const seats = page.getByRole('list', { name: 'Seats' }).getByRole('button');
  await seats.last().click();
  await button('More…').click();
  await page.getByRole('menuitem', { name: 'Save for other rooms' }).click();
  await dialog.getByRole('switch', { name: 'Waits in reserve' }).click();
  await button('Save').click();
  await expect.poll(() => seats.count()).toBe(1);
  await button('Add a seat').click();
  await page.getByRole('menuitem', { name: 'helper In reserve' }).click();
  await dialog.getByRole('switch', { name: 'Waits in reserve' }).click();
  await button('Save').click();
  await expect.poll(() => seats.count()).toBe(2);

  await button('Room actions').click();
  await page.getByRole('menuitem', { name: 'Save seats as a team' }).click();
  await dialog.getByLabel('Name').fill('Duo');
  await button('Save').click();
  await button('New room').click();
  await page.getByRole('radio', { name: 'Duo' }).click();
  await expect
    .poll(() => JSON.parse(readFileSync(sandbox.configFile, 'utf8')))
    .toMatchObject({ defaultTeam: 'Duo', agents: [{ name: 'helper' }] });
  expect(errors).toEqual([]);
});
