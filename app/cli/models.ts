import type { Command } from 'commander';
import type { Api } from '../../main/contract/api.ts';
import { formatChecks } from '../../main/contract/codex-report.ts';
import type { Model } from '../../main/contract/config.ts';
import { formatTokens } from '../../main/contract/format.ts';
import { Refusal } from '../../main/contract/refusal.ts';
import { ASK_DOCTOR, readConfig } from './config.ts';
import { withEngine } from './engine.ts';
import { note, print, printJson, printTable } from './output.ts';

function printModels<Row extends Model>(models: Row[], markOf: (model: Row) => string): void {
  printTable([
    ['MODEL', 'CONTEXT', 'EFFORTS'],
    ...models.map((model) => [
      `${model.id}${markOf(model)}`,
      `${formatTokens(model.contextWindow)}${model.contextWindowGuessed ? ' (a guess)' : ''}`,
      model.efforts.join(', '),
    ]),
  ]);
}

async function list(api: Api, json?: boolean): Promise<void> {
  const { models, defaultModel } = await api.call('models.list', {});
  if (json) models.forEach(printJson);
  else if (models.length === 0) note(`No model can be asked. ${ASK_DOCTOR}`);
  else printModels(models, ({ id }) => (id === defaultModel ? ' (default)' : ''));
}

async function requireProvider(api: Api, provider: string): Promise<void> {
  const { providers, presets } = await api.call('providers.list', {});
  const ids = providers.map(({ id }) => id);
  if (ids.includes(provider)) return;
  // A key is enough only for a preset that knows its models.
  const variable = presets.find(({ id, models, keyFound }) => id === provider && models && !keyFound)
    ?.keyVariables?.[0];
  const fix = variable ? `set ${variable}` : 'add it with "roundtable config set providers.NAME JSON"';
  throw new Refusal(`There is no provider "${provider}". Name one of ${ids.join(', ')}, or ${fix}.`);
}

async function fetchList(api: Api, provider: string, json?: boolean): Promise<void> {
  await requireProvider(api, provider);
  await api.call('providers.discover', { provider });
  const models = await api.call('providers.models', { provider });
  if (json) models.forEach(printJson);
  else printModels(models, ({ enabled }) => (enabled ? '' : ' (off)'));
}

async function test(api: Api, target: string, json?: boolean): Promise<void> {
  const [provider = '', name] = target.split(/\/(.*)/);
  await requireProvider(api, provider);
  const checks = await api.call('providers.test', { provider, name: name || undefined });
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 1;
  if (json) printJson(checks);
  else print(formatChecks(checks));
}

const withSettings = (run: (api: Api) => Promise<void>) =>
  withEngine(async (api) => {
    await readConfig(api);
    await run(api);
  });

export function addModelCommands(program: Command): void {
  const models = program.command('models').description("list the models, fetch a provider's list, or test a provider");
  models
    .command('list', { isDefault: true })
    .description('list the models that a seat can work on')
    .option('--json', 'print one JSON object a line')
    .action(({ json }) => withSettings((api) => list(api, json)));
  models
    .command('fetch')
    .description('ask a provider for its list of models, and keep it')
    .argument('<provider>')
    .option('--json', 'print one JSON object a line')
    .action((provider: string, { json }) => withSettings((api) => fetchList(api, provider, json)));
  models
    .command('test')
    .description('send one small request, as a seat would; exits 1 if it fails')
    .argument('<provider>', 'or provider/model, to choose the model')
    .option('--json', 'print the checks as JSON')
    .action((target: string, { json }) => withSettings((api) => test(api, target, json)));
}
