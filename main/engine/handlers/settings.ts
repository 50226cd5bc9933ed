import type { Handlers } from '../../contract/command.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { SettingsView, settingsCommands } from '../../contract/settings.ts';
import { detectCredentials } from '../../settings/detect.ts';
import { withoutSecrets } from '../../settings/redact.ts';
import type { Services } from '../services.ts';

export function settingsHandlers({ home, settings, emit }: Services): Handlers<typeof settingsCommands> {
  settings.onChange(() => emit({ type: 'settings.changed' }));

  function view(): SettingsView {
    settings.refresh();
    return { config: withoutSecrets(settings.config), problem: settings.problem, home };
  }

  function defaultModel(): string | null {
    try {
      return settings.defaultModel();
    } catch (error) {
      if (error instanceof Refusal) return null;
      throw error;
    }
  }

  return {
    'settings.get': view,
    'settings.update'({ patch }) {
      settings.update(patch);
      return view();
    },
    'models.list'() {
      settings.refresh();
      return { models: settings.models(), defaultModel: defaultModel() };
    },
    'providers.detect': () => detectCredentials(settings.directory.listedSources()),
  };
}
