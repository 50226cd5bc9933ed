// The project and the scripted models behind the manual's pictures. The tools, the proxy and Codex are real.
import { calls, inTurn } from '../support/engine.ts';

const HANDLER = `import { claims } from './claims.ts';
import { charge } from '../billing.ts';

export async function handle(event, reply) {
  await charge(event.customer, event.amount);
  await claims.take(event.id);
  return reply.status(200).send();
}
`;

const CLAIMS = `import { db } from '../db.ts';

const table = 'webhook_claims';

export async function take(id: string) {
  const row = await db
    .into(table)
    .insert({ eventId: id })
    .onConflict('event_id')
    .ignore()
    .returning('*');
  return row ?? null;
}

export async function release(id: string) {
  await db.from(table).where('event_id', id).delete();
}
`;

const REPLAY = `for (const line of [
  'pass  ignores a duplicate event       12 ms',
  'pass  releases an expired claim       48 ms',
  'pass  keeps a live claim locked        9 ms',
  'run   200 concurrent deliveries',
  '      142 of 200, 0 double charges',
]) console.log(line);
setTimeout(() => {}, 60_000);
`;

export const FILES = {
  'src/webhooks/handler.ts': HANDLER,
  'src/webhooks/claims.ts': CLAIMS,
};

const usage = (input, cacheRead, output) => ({ usage: { input, cacheRead, output } });
const slowly = (answer, paceMs = 120) => ({ paceMs, ...usage(1_800, 7_600, 410), ...answer });
const edit = (path, ...pairs) =>
  calls('edit', { path, edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) });
const never = () => new Promise(() => {});

const scout = inTurn(
  slowly(calls('search', { pattern: 'claims.take' }), 250),
  slowly({ text: 'Only handler.ts calls take().' }),
);

const lead = inTurn(
  slowly({
    calls: ['handler', 'claims'].map((name) => ({ name: 'read', input: { path: `src/webhooks/${name}.ts` } })),
  }),
  slowly(
    edit('src/webhooks/handler.ts', [
      '  await charge(event.customer, event.amount);\n  await claims.take(event.id);\n',
      '  const claim = await claims.take(event.id);\n  if (!claim) return reply.status(200).send();\n  await charge(event.customer, event.amount);\n',
    ]),
    20,
  ),
  slowly(
    calls('say', {
      to: 'reviewer',
      text:
        'We charged **before** recording the event. The handler now claims its ID first:\n\n' +
        '```ts handler.ts\nconst claim = await claims.take(event.id);\nif (!claim) return reply.status(200).send(); // already handled\n```',
    }),
    20,
  ),
  usage(200, 9_000, 4),
  usage(200, 9_000, 4),

  slowly(
    { thinking: 'A lease is simpler than a cleanup job', ...calls('read', { path: 'src/webhooks/claims.ts' }) },
    200,
  ),
  slowly(calls('collaboration__spawn_agent', { task_name: 'scout', message: 'Find every caller of take()' })),
  slowly(calls('collaboration__wait_agent', {}), 10),
  slowly(
    edit(
      'src/webhooks/claims.ts',
      ["'webhook_claims';\n", "'webhook_claims';\nconst LEASE_MS = 60_000;\n"],
      ['take(id: string) {\n', 'take(id: string, now = Date.now()) {\n  const expiresAt = now + LEASE_MS;\n'],
      ['eventId: id }', 'eventId: id, expiresAt }'],
      [
        '    .ignore()\n',
        "    // Take over only when the last holder's lease ran out.\n    .update({ expiresAt })\n    .where('expires_at', '<', now)\n",
      ],
    ),
    50,
  ),
  slowly(
    calls('say', {
      to: ['reviewer', 'tester'],
      text: 'The fix is in `claims.ts`. Please check it and replay 200 deliveries at once.',
    }),
    60,
  ),
  async () => {
    await new Promise((resolve) => setTimeout(resolve, 6_000));
    return slowly({
      ...calls('say', {
        to: 'tester',
        text: 'After the replay, stop one worker mid-charge and check that the card is charged once.',
      }),
      edit: (frames) => [
        ...frames.slice(
          0,
          frames.findLastIndex((frame) => /the/.test(frame)),
        ),
        never,
      ],
    });
  },
);

const reviewer = inTurn(
  slowly(
    {
      text: 'Approved. One gap for later: a worker that crashes holds its `event_id` forever.',
      ...usage(4_100, 18_600, 380),
    },
    20,
  ),
  slowly({ ...calls('read', { path: 'src/webhooks/claims.ts' }), ...usage(2_000, 36_000, 90) }, 300),
  slowly(usage(900, 38_000, 4), 300),
);

const tester = inTurn(
  slowly({ ...calls('write', { path: 'test/replay.test.js', content: REPLAY }), ...usage(19_000, 0, 600) }, 50),
  slowly({ ...calls('bash', { command: 'node test/replay.test.js' }), ...usage(20_400, 0, 40) }),
);

/** Each provider's wire API, model and script. */
export const PROVIDERS = {
  'openai-api': {
    adapter: 'openai-responses',
    model: 'gpt-5.5',
    script: (request) => (request.tools.includes('say') ? lead : scout)(request),
  },
  anthropic: { adapter: 'anthropic', model: 'claude-sonnet-4-5', script: reviewer },
  ollama: { adapter: 'openai-chat', model: 'qwen3-coder', script: tester },
  /** For the rooms in the background, each of which is told what to do by its message. */
  openrouter: {
    adapter: 'openai-chat',
    model: 'kimi-k2',
    script({ last, messages }) {
      if (messages.at(-1).role === 'tool') return {};
      if (last.includes('invoices')) return calls('say', { text: 'CSV or PDF?', asks: true });
      return last.includes('flaky') ? { status: 402, message: 'Insufficient credits.' } : { text: 'Done.' };
    },
  },
};

export const TEAM = [
  {
    name: 'lead',
    model: 'openai-api/gpt-5.5',
    effort: 'high',
    delegate: true,
    identity: 'Plans and builds the change.',
  },
  { name: 'reviewer', model: 'anthropic/claude-sonnet-4-5', effort: 'medium', access: 'read' },
  { name: 'tester', model: 'ollama/qwen3-coder', effort: 'low' },
];

export const OTHER_ROOMS = [
  ['handbook', 'API reference', 'Update the reference.'],
  ['storefront', 'Image pipeline', 'Resize on upload.'],
  ['storefront', 'Flaky cart tests', 'Find the flaky tests.'],
  ['storefront', 'Checkout redesign', 'Split the form.'],
  ['ledger-api', 'Schema cleanup', 'Drop the unused columns.'],
  ['ledger-api', 'Invoice export', 'Export the invoices.'],
];
