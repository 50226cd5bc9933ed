import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchBrowser } from '../support/app.ts';
import { soloSandbox } from '../support/main-job.ts';
import { partsOf } from '../support/window.ts';

test('the folder picker follows what is typed', async () => {
  const { sandbox } = await soloSandbox();
  for (const name of ['api', 'Apps', 'web']) mkdirSync(join(sandbox.userHome, 'code', name), { recursive: true });
  const { page } = await launchBrowser(sandbox);
  const { dialog, button } = partsOf(page);
  const field = dialog.getByRole('textbox', { name: 'Folder' });
  await button('Choose folder').click();

  await field.fill(join(sandbox.userHome, 'nowhere/'));
  await dialog.getByText('does not exist').waitFor();
  expect(await button('Open').isDisabled()).toBe(true);

  await field.fill(join(sandbox.userHome, 'code/ap'));
  await button('Apps').waitFor();
  expect(await button('web').count()).toBe(0);
  await button('api').click();
  await expect.poll(() => field.inputValue()).toBe(join(sandbox.userHome, 'code/api'));
  await button('Open').click();
  await page.getByRole('heading', { name: 'api' }).waitFor();
});
