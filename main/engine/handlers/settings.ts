import type { Handlers } from '../../contract/command.ts';
import { messageOf } from '../../contract/refusal.ts';
import type { SettingsView, settingsCommands } from '../../contract/settings.ts';
import { presetsFor } from '../../settings/presets.ts';
import * as edits from '../../settings/provider-edits.ts';
import { viewModels, viewProvider } from '../../settings/provider-views.ts';
import { variableFor } from '../../settings/providers.ts';
import { withoutSecrets } from '../../settings/redact.ts';
import type { Services } from '../services.ts';

export function settingsHandlers(services: Services): Handlers<typeof settingsCommands> {
  const { home, env, token, settings, proxy, emit } = services;
  const announce = () => emit({ type: 'settings.changed' });
  settings.onChange(announce);
  settings.refusedKeys.on('change', announce);

  function view(): SettingsView {
    settings.refresh();
    const { config, problem, warnings } = settings;
    return { config: withoutSecrets(config), problem, warnings, home };
  }

  /** An edit starts from the file as it is now, not as it was at the last poll. */
  function source(id: string) {
    settings.refresh();
    return settings.source(id);
  }

  async function discover(id: string) {
    const { listModels, refusesKey } = await import('../../settings/discovery.ts');
    const asked = source(id);
    const models = await listModels(asked, { env }).catch((error) => {
      const [key] = asked.keys;
      // A list that arrives proves nothing, since some providers give theirs to anyone.
      if (key && refusesKey(error)) settings.refusedKeys.note(id, key, true);
      throw error;
    });
    settings.setListing(asked, models);
    return { count: models.length };
  }

  return {
    'settings.get': view,
    'settings.update'({ patch }) {
      settings.update(patch);
      return view();
    },
    async 'settings.import'({ path, dryRun }) {
      const { importOpencodex } = await import('../../settings/import.ts');
      return importOpencodex(settings, services, path, dryRun);
    },

    'providers.list': () => ({
      providers: settings.directory.listedSources().map((each) => viewProvider(settings, each)),
      presets: presetsFor(env).map((preset) => ({ ...preset, keyFound: variableFor(preset, env) ?? null })),
      keyStorage: settings.secrets.storage,
    }),
    async 'providers.detect'() {
      const { detect } = await import('../../settings/detect.ts');
      return detect(settings, env);
    },
    async 'providers.add'(draft) {
      const id = edits.addProvider(settings, env, draft);
      return { id, warning: await discover(id).then(() => null, messageOf) };
    },
    'providers.update': ({ provider, patch }) => edits.updateProvider(settings, source(provider), patch),
    'providers.remove': ({ provider }) => edits.removeProvider(settings, source(provider)),
    'providers.addKey': ({ provider, key, label }) => edits.addKey(settings, source(provider), key, label),
    'providers.removeKey': ({ provider, id }) => edits.removeKey(settings, source(provider), id),
    'providers.discover': ({ provider }) => discover(provider),
    'providers.models': ({ provider }) => viewModels(settings, source(provider)),
    async 'providers.test'({ provider, name }) {
      const { diagnose } = await import('../../settings/diagnosis.ts');
      return diagnose({ settings, env, token, proxyUrl: await proxy.url() }, source(provider), name);
    },

    'models.list'() {
      settings.refresh();
      return { models: settings.models(), defaultModel: settings.findDefault()?.id ?? null };
    },
    'models.setDefault': ({ model }) => edits.setDefaultModel(settings, model),
    'models.enable': ({ provider, name, enabled }) => edits.enableModel(settings, source(provider), name, enabled),
    'models.override': ({ provider, name, overrides }) =>
      edits.overrideModel(settings, source(provider), name, overrides),
  };
}
