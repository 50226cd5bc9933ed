// Writes main/codex/generated from the pinned Codex binary. Run it after changing the pin, or the lists below.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The methods that we call, each with the name of its result. Codex's own table names only the parameters. */
const REQUESTS = {
  initialize: 'InitializeResponse',
  'thread/start': 'v2/ThreadStartResponse',
  'thread/resume': 'v2/ThreadResumeResponse',
  'thread/unsubscribe': 'v2/ThreadUnsubscribeResponse',
  'thread/delete': 'v2/ThreadDeleteResponse',
  'turn/start': 'v2/TurnStartResponse',
  'turn/steer': 'v2/TurnSteerResponse',
  'turn/interrupt': 'v2/TurnInterruptResponse',
  'account/login/start': 'v2/LoginAccountResponse',
  'account/logout': 'v2/LogoutAccountResponse',
  'account/rateLimits/read': 'v2/GetAccountRateLimitsResponse',
};

const NOTIFICATIONS = [
  'thread/closed',
  'thread/tokenUsage/updated',
  'turn/started',
  'turn/completed',
  'item/started',
  'item/completed',
  'item/agentMessage/delta',
  'item/reasoning/summaryPartAdded',
  'item/reasoning/summaryTextDelta',
  'item/reasoning/textDelta',
  'account/login/completed',
  'error',
  'warning',
  'configWarning',
  'deprecationNotice',
];

const TOOL_CALL = ['v2/DynamicToolCallParams', 'v2/DynamicToolCallResponse'];

/** One of Codex's type files: its declaration, and the files that it imports, by type name. */
function readType(file) {
  const text = readFileSync(`${file}.ts`, 'utf8');
  const imports = [...text.matchAll(/^import type \{ (\w+) \} from "(.+)";$/gm)];
  return {
    imports: new Map(imports.map(([, name, path]) => [name, join(dirname(file), path)])),
    declaration: text.replace(/^(\/\/|import type) .*$/gm, '').trim(),
  };
}

function paramsOf(table, method) {
  const match = table.declaration.match(
    new RegExp(`"method": "${method}", (?:id: RequestId, )?"?params"?\\??: (\\w+)`),
  );
  if (!match) throw new Error(`This Codex has no method ${method}.`);
  return table.imports.get(match[1]);
}

function protocol(dir, version) {
  const names = new Map();
  const declarations = [];
  const include = (file) => {
    if (names.has(file)) return names.get(file);
    // A few names exist twice, in the app-server's protocol and in the core's.
    const name = [...names.values()].includes(basename(file)) ? `${basename(file)}2` : basename(file);
    names.set(file, name);
    const { imports, declaration } = readType(file);
    const renamed = new Map([...imports].map(([type, path]) => [type, include(path)])).set(basename(file), name);
    declarations.push(declaration.replace(/(?<!")\b[A-Z]\w+/g, (word) => renamed.get(word) ?? word));
    return name;
  };

  const [client, server] = ['ClientRequest', 'ServerNotification'].map((name) => readType(join(dir, name)));
  const requests = Object.entries(REQUESTS).map(([method, result]) => {
    const params = paramsOf(client, method);
    return `  "${method}": { params: ${params ? include(params) : 'undefined'}, result: ${include(join(dir, result))} },`;
  });
  const notifications = NOTIFICATIONS.map(
    (method) => `  | { method: "${method}", params: ${include(paramsOf(server, method))} }`,
  );
  for (const type of TOOL_CALL) include(join(dir, type));
  return `${[
    `// Generated from ${version} (Apache-2.0) by build/generate-codex.mjs. Do not edit.`,
    `export type Requests = {\n${requests.join('\n')}\n};`,
    `export type Notification =\n${notifications.join('\n')};`,
    ...declarations,
  ].join('\n\n')}\n`;
}

function models(catalog) {
  const rows = catalog.models
    .toSorted((a, b) => a.priority - b.priority)
    .map((model) => ({
      slug: model.slug,
      efforts: model.supported_reasoning_levels.map(({ effort }) => effort),
      defaultEffort: model.default_reasoning_level,
      contextWindow: model.context_window,
      visible: model.visibility === 'list',
      vision: model.input_modalities.includes('image'),
      pin: model.multi_agent_version ?? null,
      ultra: model.multi_agent_reasoning_effort ?? null,
    }));
  return `[\n${rows.map((row) => `  ${JSON.stringify(row)}`).join(',\n')}\n]\n`;
}

/** The text of each generated file, by name. */
export function generate() {
  const home = mkdtempSync(join(tmpdir(), 'roundtable-generate-'));
  const launcher = createRequire(import.meta.url).resolve('@openai/codex/bin/codex.js');
  const codex = (...args) =>
    execFileSync(process.execPath, [launcher, ...args], {
      env: { ...process.env, CODEX_HOME: home },
      encoding: 'utf8',
      maxBuffer: Infinity,
      stdio: 'pipe',
    });
  try {
    codex('app-server', 'generate-ts', '--experimental', '--out', join(home, 'types'));
    return {
      'protocol.ts': protocol(join(home, 'types'), codex('--version').trim()),
      'models.json': models(JSON.parse(codex('debug', 'models', '--bundled'))),
    };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(generate())) {
    writeFileSync(new URL(`../main/codex/generated/${name}`, import.meta.url), text);
  }
}
