import { EVERYONE, MENTION, PERSON, sameName } from '../contract/agent.ts';
import { Refusal } from '../contract/refusal.ts';
import { findMember, isWorking, type Member, namesOf, type RoomState, roster } from './state.ts';

const listens = ({ agent }: Member) => agent.attention === 'broadcast' || agent.attention === 'presence';

/** The seats that a `said` or `system` message concerns. */
export function concernedBy(state: RoomState, { from, to }: { from?: string; to?: string[] }): string[] {
  const concerns = (member: Member) =>
    to ? to.includes(member.agent.name) : listens(member) || (from === PERSON && isWorking(member));
  return namesOf(roster(state).filter(concerns)).filter((name) => name !== from);
}

/** The seats that a coming or going concerns, apart from its subject. */
export const watchers = (state: RoomState, subject: string, from?: string): string[] =>
  namesOf(roster(state).filter(({ agent }) => agent.attention === 'presence')).filter(
    (name) => name !== from && name !== subject,
  );

/** Turns names as they were typed into the room's own. No names means the whole room. */
export function resolveRecipients(state: RoomState, from: string, typed: string[]): string[] | undefined {
  const reachable = namesOf(roster(state).filter(({ agent }) => agent.attention !== 'none' && agent.name !== from));
  const choices = (from === PERSON ? reachable : [...reachable, PERSON]).join(', ');
  const resolve = (name: string): string[] => {
    if (sameName(name, EVERYONE)) return reachable;
    if (sameName(name, from)) throw new Refusal(`A message cannot go to its own author. Send it to: ${choices}.`);
    if (sameName(name, PERSON)) return [PERSON];
    const member = findMember(state, name);
    if (!member) throw new Refusal(`Nobody here is called "${name}". Send it to: ${choices}.`);
    if (!member.seated) throw new Refusal(`${member.agent.name} is in the reserve. Seat it first.`);
    if (member.agent.attention === 'none') {
      throw new Refusal(`${member.agent.name} takes no messages, as its attention is "none". Send it to: ${choices}.`);
    }
    return [member.agent.name];
  };
  const names = typed.map((name) => name.trim().replace(/^@/, '')).filter(Boolean);
  const recipients = [...new Set(names.flatMap(resolve))];
  return recipients.length > 0 ? recipients : undefined;
}

const CODE = /```[\s\S]*?```|`[^`\n]*`/g;

/** The seats that the person's text names. Any other `@word` is just text. */
export const mentions = (state: RoomState, text: string): string[] =>
  [...text.replace(CODE, ' ').matchAll(MENTION)]
    .map(([, name = '']) => name)
    .filter((name) => sameName(name, EVERYONE) || findMember(state, name)?.seated);

/** Where a seat's plain-text answer goes, or null where it stays in the trace. */
export function answerGoesTo(state: RoomState, seat: Member, followsOwnSay: boolean): string | null {
  if (roster(state)[0]?.agent.name === seat.agent.name) return PERSON;
  if (!seat.addressed || followsOwnSay) return null;
  return reachableOrPerson(state, seat.giver ?? PERSON);
}

/** An answer for one who has left, or takes no messages, goes to the person. */
export function reachableOrPerson(state: RoomState, name: string): string {
  const reader = findMember(state, name);
  return reader?.seated && reader.agent.attention !== 'none' ? reader.agent.name : PERSON;
}
