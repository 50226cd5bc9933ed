// Writes main/settings/context-windows.json from @pydantic/genai-prices. Run it after upgrading that library.
// The library takes longer to load than the proxy takes to start, and only this much of it is needed then.
import { writeFileSync } from 'node:fs';
import { waitForUpdate } from '@pydantic/genai-prices';

// With no updater registered, this gives the data that the library ships with.
const providers = await waitForUpdate();

const table = providers
  .map(({ api_pattern, models }) => ({
    urls: api_pattern,
    windows: Object.fromEntries(
      models.filter((model) => model.context_window).map((model) => [model.id, model.context_window]),
    ),
  }))
  .filter(({ windows }) => Object.keys(windows).length > 0);

writeFileSync(new URL('../main/settings/context-windows.json', import.meta.url), `${JSON.stringify(table, null, 2)}\n`);
