import { editInput, inputText, type Json, MESSAGE_TOOLS, objectsIn, parseObject, type RequestBody } from './wire.ts';

// Under v2, Codex copies a `message` argument into an `encrypted_content` part, whatever it holds. From ChatGPT that
// is a Fernet token, which only ChatGPT can read. From any other model it is the plain text.

const WITHHELD = '[An encrypted message was here. Only ChatGPT can read it.]';
/** The lines that Codex puts before every agent message. */
export const ENVELOPE = /^Message Type:.*\n(?:(?:Task name|Sender):.*\n)*Payload:/;
/** Version, timestamp, IV and MAC. Whole 16-byte blocks of ciphertext come on top. */
const FERNET_FRAME_BYTES = 57;

export function isFernet(text: string): boolean {
  // Its version byte and the leading zeros of its timestamp spell `gAAAA`.
  if (!/^gAAAA[\w-]+={0,2}$/.test(text)) return false;
  const cipherBytes = Buffer.byteLength(text, 'base64url') - FERNET_FRAME_BYTES;
  return cipherBytes > 0 && cipherBytes % 16 === 0;
}

export const slotOf = (part: Json): string | null =>
  part.type === 'encrypted_content' && typeof part.encrypted_content === 'string' ? part.encrypted_content : null;

/** Wider than `isFernet`: a token that was cut short or split over parts is no more readable than a whole one. */
const looksEncrypted = (text: string): boolean => /^\s*gAAAA[\w=-]{35,}\s*$/.test(text);

function holdsCiphertext(parts: Json[]): boolean {
  const slots = parts.flatMap((part) => slotOf(part) ?? []);
  return slots.some(looksEncrypted) || looksEncrypted(slots.join(''));
}

const payloadOf = ({ text }: Json): string => (typeof text === 'string' ? text.replace(ENVELOPE, '').trim() : '');

/** An agent message that says nothing but in ciphertext. */
export function isUnreadable(item: Json): boolean {
  if (item.type !== 'agent_message') return false;
  const parts = objectsIn(item.content);
  const text = parts.map(payloadOf).join('');
  return text === '' ? holdsCiphertext(parts) : looksEncrypted(text);
}

function openSlots(item: Json, field: 'content' | 'output', readsCiphertext: boolean): Json {
  const parts = objectsIn(item[field]);
  if (!parts.some((part) => slotOf(part) !== null)) return item;
  const encrypted = holdsCiphertext(parts);
  if (encrypted && readsCiphertext) return item;
  const open = (part: Json) => {
    const slot = slotOf(part);
    return slot === null ? part : inputText(encrypted ? WITHHELD : slot);
  };
  return { ...item, [field]: parts.map(open) };
}

function withholdArgument(call: Json): Json {
  const args = MESSAGE_TOOLS.includes(call.name) ? parseObject(call.arguments) : null;
  if (typeof args?.message !== 'string' || !looksEncrypted(args.message)) return call;
  return { ...call, arguments: JSON.stringify({ ...args, message: WITHHELD }) };
}

/**
 * Makes plain text that sits in an encrypted slot ordinary text, which ChatGPT would otherwise fail to decrypt. For a
 * model that cannot read ciphertext, a note stands in for it: in calls, in results and beside readable text.
 */
export const makeReadable = <Body extends RequestBody>(body: Body, readsCiphertext: boolean): Body =>
  editInput(body, (item) => {
    if (item.type === 'agent_message') return openSlots(item, 'content', readsCiphertext);
    if (readsCiphertext) return item;
    return item.type === 'function_call' ? withholdArgument(item) : openSlots(item, 'output', false);
  });
