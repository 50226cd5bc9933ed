import { Availability } from '../../../main/proxy/availability.ts';
import { decide } from '../../../main/proxy/policy/decide.ts';
import { readFacts } from '../../../main/proxy/policy/facts.ts';
import { prepare } from '../../../main/proxy/policy/prepare.ts';
import { Settings } from '../../../main/settings/settings.ts';
import { codexLogin } from '../../support/chatgpt.ts';
import { cleanUp, makeSandbox } from '../../support/sandbox.ts';

export const GPT = 'gpt-6.2-sol';

/** A provider that is never contacted. */
export const provider = (changes = {}) => ({
  adapter: 'openai-chat',
  baseUrl: 'http://127.0.0.1:9/v1',
  apiKey: 'key',
  models: ['m'],
  reasoningEfforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  ...changes,
});

const namespace = (name, members) => ({
  type: 'namespace',
  name,
  description: 'Sub-agents.',
  tools: members.map((member) => ({
    type: 'function',
    name: member,
    parameters: { type: 'object', properties: { message: { type: 'string', encrypted: true } } },
  })),
});
export const V1 = [namespace('multi_agent_v1', ['spawn_agent', 'send_input', 'wait_agent', 'close_agent'])];
export const V2 = [namespace('collaboration', ['spawn_agent', 'send_message', 'followup_task', 'wait_agent'])];
export const CHILD = { 'x-openai-subagent': 'collab_spawn' };

export const metadata = (fields) => ({ 'x-codex-turn-metadata': JSON.stringify(fields) });
export const message = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });

export const ENVELOPE = 'Message Type: NEW_TASK\nTask name: /root/worker\nSender: /root\nPayload:\n';
export const task = (...slots) => ({
  type: 'agent_message',
  author: '/root',
  recipient: '/root/worker',
  content: [
    { type: 'input_text', text: ENVELOPE },
    ...slots.map((slot) => ({ type: 'encrypted_content', encrypted_content: slot })),
  ],
});

/** Real settings over providers `a`, `b` and `c`, and the steps that the proxy takes with them. */
export function policyFor({ providers = {}, ...config } = {}, { signedIn = false } = {}) {
  const sandbox = makeSandbox({
    config: { providers: { a: provider(), b: provider(), c: provider(), ...providers }, ...config },
  });
  if (signedIn) codexLogin(sandbox, 'person');
  const settings = new Settings(sandbox);
  cleanUp(() => settings.close());
  if (settings.problem) throw new Error(settings.problem);
  const health = new Availability();

  function plan({ model = 'a/m', effort = 'medium', headers = {}, seat = false, ...fields } = {}) {
    const input = [message('developer', 'Rules.'), message('user', 'Go.')];
    const body = { model, input, reasoning: effort ? { effort } : undefined, ...fields };
    const facts = readFacts(headers, body, seat);
    return { body, facts, attempts: decide(facts, settings, health) };
  }
  return {
    settings,
    health,
    plan,
    effort: (request) => plan(request).attempts[0].effort,
    order: (request) => plan(request).attempts.map(({ model }) => model.id),
    prepared(request) {
      const { body, facts, attempts } = plan(request);
      const before = structuredClone(body);
      return { source: body, before, ...prepare(body, facts, attempts[0], settings) };
    },
  };
}
