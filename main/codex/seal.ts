import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, Refusal } from '../contract/refusal.ts';
import { AppServer } from './app-server.ts';
import { sealedEnvironment } from './environment.ts';
import { type Place, paths } from './paths.ts';
import type { Probe } from './probe.ts';

/** Never changes, since Codex files each thread under it. A provider named "OpenAI" would get another wire format. */
export const PROVIDER = 'roundtable';
export const TOKEN_HEADER = 'x-roundtable-token';

/** Our proxy, as an entry of Codex's `model_providers`. */
export const providerAt = (url: string, sendsSignIn: boolean) => ({
  name: 'Roundtable',
  base_url: url,
  wire_api: 'responses',
  requires_openai_auth: sendsSignIn,
});

/** Turns off every tool, prompt and connection of Codex's own. The catalog does the rest. */
const sealedConfig = (features: string[]) => ({
  web_search: 'disabled',
  include_permissions_instructions: false,
  include_environment_context: false,
  include_collaboration_mode_instructions: false,
  project_doc_max_bytes: 0,
  // A home folder under git would count as the project, and its `.codex` as the project's settings.
  project_root_markers: [],
  check_for_update_on_startup: false,
  suppress_unstable_features_warning: true,
  cli_auth_credentials_store: 'file',
  thread_unload_delay_secs: 0,
  analytics: { enabled: false },
  feedback: { enabled: false },
  agents: { enabled: false },
  tools: { update_plan: { enabled: false }, experimental_request_user_input: { enabled: false } },
  skills: { include_instructions: false, bundled: { enabled: false } },
  features: Object.fromEntries(
    // A delegating thread sets keys inside this one, so it is a table.
    features.map((name) => [name, name === 'multi_agent_v2' ? { enabled: false } : false]),
  ),
});

/** Starts an app-server on `codexHome`, whose config.toml becomes the seal plus `config`. */
export async function startSealed(
  place: Place,
  binary: Probe,
  codexHome: string,
  config: object,
  env: NodeJS.ProcessEnv = {},
): Promise<AppServer> {
  const { userHome, cwd } = paths(place);
  // Codex watches for these to appear. While they are missing, its every write to its home wakes that watcher.
  const skills = [join(codexHome, 'skills'), join(userHome, '.agents', 'skills')];
  for (const folder of [...skills, cwd]) await mkdir(folder, { recursive: true, mode: 0o700 });
  const toml = stringify({
    ...sealedConfig(binary.features),
    chatgpt_base_url: place.env.CODEX_APP_SERVER_CHATGPT_BASE_URL,
    ...config,
  });
  await writeFileAtomic(join(codexHome, 'config.toml'), `# Roundtable rewrites this file.\n${toml}\n`, {
    fsync: false,
  });
  try {
    // A key that this Codex does not know would leave a hole in the seal, so it must stop the start.
    const args = ['app-server', '--strict-config'];
    return await AppServer.start({
      command: binary.path,
      args,
      cwd,
      env: { ...sealedEnvironment(place.env, codexHome, userHome), ...env },
    });
  } catch (error) {
    const rejected = messageOf(error).match(/config\.toml:\d+:\d+: (.*)/)?.[1];
    if (!rejected || binary.source === 'bundled') throw error;
    throw new Refusal(
      `Codex ${binary.version} at ${binary.path} cannot be sealed for seats (${rejected}). ` +
        `Leave out ${binary.source} to use the bundled one.`,
    );
  }
}
