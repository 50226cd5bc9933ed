import { PERSON } from '../contract/agent.ts';
import { type Entry, isMessage, type Message } from '../contract/journal.ts';
import { findMember, type Member, openExchange, type RoomState, timePaused } from './state.ts';

/**
 * Folds one entry into `state`, in place. It never throws: a damaged entry is left out of a replay,
 * so a later one may name a member or an exchange that is not there.
 */
export function apply(state: RoomState, entry: Entry): void {
  state.seq = entry.seq;
  state.at = entry.at;
  if (isMessage(entry)) {
    applyMessage(state, entry);
    return;
  }
  const exchange = openExchange(state);
  switch (entry.kind) {
    case 'configured':
      state.settings = { ...state.settings, ...entry.settings };
      break;
    case 'defined': {
      const member = findMember(state, entry.agent.name);
      if (member) member.agent = entry.agent;
      else state.members.push({ agent: entry.agent, seated: false, read: 0, since: 0, ...atRest(), giver: null });
      break;
    }
    case 'removed':
      state.members = state.members.filter(({ agent }) => agent.name !== entry.subject);
      break;
    case 'started':
    case 'read':
    case 'held':
    case 'ended': {
      const member = findMember(state, entry.seat);
      if (member) applyActivation(state, member, entry);
      break;
    }
    case 'opened':
      state.exchange = {
        number: entry.exchange,
        firstSeq: entry.seq,
        openedAt: entry.at,
        pause: null,
        pausedAt: 0,
        pausedMs: 0,
        asks: false,
        closed: null,
      };
      if (entry.by === 'room') break;
      state.allowanceFrom = entry.at;
      // The person moved on without a retry.
      for (const member of state.members) if (member.givenUp) forgive(member);
      break;
    case 'paused':
      if (exchange) Object.assign(exchange, { pause: entry.pause, pausedAt: entry.at });
      break;
    case 'continued':
      if (exchange) Object.assign(exchange, { pause: null, pausedMs: timePaused(exchange, entry.at) });
      state.allowanceFrom = entry.at;
      state.agentMessages = 0;
      for (const member of state.members) member.givenUp = null;
      break;
    case 'cancelled':
      state.stoppedAt = entry.seq;
      state.scheduled = [];
      state.unsummarized = null;
      for (const member of state.members) Object.assign(member, atRest());
      break;
    case 'closed':
      if (!exchange) break;
      exchange.pause = null;
      exchange.closed = { at: entry.at, outcome: entry.outcome };
      if (state.settings.summaryWriter && entry.outcome !== 'cancelled' && state.agentMessages > 0) {
        state.unsummarized = [exchange.firstSeq, entry.seq];
      }
      break;
  }
}

const nothingOwed = () => ({ owed: [], held: [], unfinished: null, givenUp: null, addressed: false });
const atRest = () => ({ ...nothingOwed(), activation: null });
const forgive = (member: Member) => Object.assign(member, nothingOwed());

function applyActivation(state: RoomState, member: Member, entry: Entry<'started' | 'read' | 'held' | 'ended'>): void {
  if (entry.kind === 'started') {
    member.activation = { id: entry.seq, ...(entry.summarizes && { summarizes: entry.summarizes }) };
    if (!member.unfinished) member.since = entry.at;
    if (entry.summarizes) state.unsummarized = null;
  } else if (entry.kind === 'read') {
    member.read = entry.through;
    member.owed = member.owed.filter((seq) => seq > entry.through);
  } else if (entry.kind === 'held') {
    member.held.push(entry.answer);
  } else {
    const summarized = member.activation?.summarizes;
    member.activation = null;
    if (summarized) return;
    member.unfinished = entry.ending === 'done' || entry.ending === 'cut' ? null : entry.ending;
    if (entry.failure) member.givenUp = { failure: entry.failure, exchange: entry.exchange };
    if (!member.unfinished && member.owed.length === 0) member.addressed = false;
  }
}

function applyMessage(state: RoomState, message: Message): void {
  state.messages++;
  const unschedule = (drop: (reminder: RoomState['scheduled'][number]) => boolean) => {
    state.scheduled = state.scheduled.filter((reminder) => !drop(reminder));
  };
  switch (message.kind) {
    case 'said':
      applySaid(state, message);
      break;
    case 'system':
      unschedule(({ seq }) => seq === message.returns);
      break;
    case 'dismissed':
      unschedule(({ seq }) => seq === message.message);
      break;
    case 'seated':
    case 'unseated': {
      const member = findMember(state, message.subject);
      if (!member) break;
      Object.assign(member, atRest(), { seated: message.kind === 'seated', giver: message.from ?? null });
      state.members = [...state.members.filter((other) => other !== member), member];
      unschedule(({ seat }) => seat === message.subject);
      break;
    }
  }
  for (const name of message.wakes) {
    const member = findMember(state, name);
    if (!member) continue;
    member.owed.push(message.seq);
    member.givenUp = null;
    if ('to' in message && message.to) member.addressed = true;
  }
}

function applySaid(state: RoomState, said: Entry<'said'>): void {
  const author = findMember(state, said.from);
  state.agentMessages = said.from === PERSON ? 0 : state.agentMessages + 1;
  if (author) author.since = said.at;
  if (said.writtenBefore !== undefined) author?.held.shift();
  if (said.delaySeconds !== undefined) {
    state.scheduled.push({
      seq: said.seq,
      seat: said.from,
      text: said.text,
      dueAt: said.at + said.delaySeconds * 1000,
    });
    return;
  }
  const exchange = openExchange(state);
  if (exchange) exchange.asks = said.asks === true;
  for (const name of said.wakes) {
    const member = findMember(state, name);
    // A message to one's own giver is a reply, and gives no work. Of remarks to the whole room only the person's do,
    // and not to a seat whose answer somebody is waiting for.
    const givesWork = said.to ? author?.giver !== name : said.from === PERSON && !member?.addressed;
    if (member && givesWork) member.giver = said.from;
  }
}
