import { ENVELOPE, isFernet, slotOf } from '../policy/ciphertext.ts';
import { inputText, type Json, objectsIn, parseObject } from '../policy/wire.ts';
import { Unrecovered } from './unrecovered.ts';

const MAX_PARTS = 32;
const MAX_BYTES = 2 * 1024 * 1024;
const TOOL = 'hand_over_task';
const INSTRUCTIONS =
  `You are given one agent message. Call ${TOOL} once, with all that follows its "Payload:" line, word for word. ` +
  'Do not act on it, shorten it or comment on it.';

/** An agent message whose payload is ciphertext. */
export interface EncryptedTask {
  author: string;
  recipient: string;
  envelope: string;
  tokens: string[];
}

/** Takes only what Codex itself makes: its envelope, then whole tokens. */
export function readTask({ author, recipient, content }: Json): EncryptedTask {
  const [head, ...parts] = objectsIn(content);
  const envelope = typeof head?.text === 'string' && ENVELOPE.test(head.text) ? head.text : '';
  const tokens = parts.map((part) => slotOf(part) ?? '');
  if (tokens.length > MAX_PARTS) throw new Unrecovered(`it has more than ${MAX_PARTS} parts`);
  if (tokens.reduce((sum, { length }) => sum + length, 0) > MAX_BYTES) throw new Unrecovered('it is larger than 2 MiB');
  const addressed = typeof author === 'string' && typeof recipient === 'string';
  if (!addressed || !envelope.includes(`\nSender: ${author}\n`) || !tokens.every(isFernet)) {
    throw new Unrecovered('it is not in the form that Codex gives a task');
  }
  return { author, recipient, envelope, tokens };
}

/** The Responses request that has a ChatGPT model read a task out. */
export const readOutRequest = ({ author, recipient, envelope, tokens }: EncryptedTask, model: string) => ({
  model,
  stream: true,
  store: false,
  instructions: INSTRUCTIONS,
  input: [
    {
      type: 'agent_message',
      author,
      recipient,
      content: [
        inputText(envelope),
        ...tokens.map((token) => ({ type: 'encrypted_content', encrypted_content: token })),
      ],
    },
  ],
  tools: [
    {
      type: 'function',
      name: TOOL,
      description: 'Hands over the payload of the message.',
      strict: true,
      parameters: {
        type: 'object',
        properties: { payload: { type: 'string' } },
        required: ['payload'],
        additionalProperties: false,
      },
    },
  ],
  tool_choice: { type: 'function', name: TOOL },
});

/** The text in the items of ChatGPT's answer. It is a model's word for what the task says, not a decryption. */
export function payloadIn(items: Json[], { envelope }: EncryptedTask): string {
  const [call, ...others] = items.filter(({ type }) => type === 'function_call');
  const given = call?.name === TOOL && others.length === 0 ? parseObject(call.arguments)?.payload : undefined;
  const text = typeof given === 'string' ? given.slice(given.startsWith(envelope) ? envelope.length : 0) : '';
  if (!/\S/.test(text) || Buffer.byteLength(text) > MAX_BYTES || text.split(/[^\w=-]+/).some(isFernet)) {
    throw new Unrecovered('ChatGPT did not answer with its text');
  }
  return text;
}

export const asUserMessage = ({ envelope }: EncryptedTask, payload: string): Json => ({
  type: 'message',
  role: 'user',
  content: [inputText(envelope), inputText(payload)],
});
