import type { AgentDraft } from '../contract/agent.ts';

export const SAMPLE = {
  'README.md': '# Cart\n\nTotals a shopping cart, in cents. Run the tests with `node --test`.\n',
  'package.json': '{ "name": "cart", "private": true, "type": "module" }\n',
  'cart.js': `const SHIPPING = 500;
const FREE_SHIPPING_FROM = 5000;

export function total(items) {
  const subtotal = items.reduce((sum, item) => sum + item.price, 0);
  return subtotal + (subtotal > FREE_SHIPPING_FROM ? 0 : SHIPPING);
}
`,
  'cart.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { total } from './cart.js';

test('charges for every unit', () => {
  assert.equal(total([{ price: 300, quantity: 3 }]), 1400);
});

test('ships free from $50', () => {
  assert.equal(total([{ price: 2500, quantity: 2 }]), 5000);
});
`,
};

export const MESSAGE = 'Customers who order several of one item are undercharged. Find the cause and fix it.';

interface Turn {
  thinking?: string;
  text?: string;
  calls?: { name: string; input: object }[];
}

const call = (name: string, input: object) => ({ name, input });
const edit = (oldText: string, newText: string) => call('edit', { path: 'cart.js', edits: [{ oldText, newText }] });

/** Each model's responses, in order. */
const SCRIPTS: Record<string, Turn[]> = {
  'scripted-lead': [
    {
      thinking: 'Undercharging on several units suggests that the total ignores the quantity. First, where is it used?',
      calls: [call('search', { pattern: 'quantity' }), call('read', { path: 'cart.js' })],
    },
    {
      thinking: 'Only the tests mention quantity. The sum adds each price once.',
      calls: [edit('sum + item.price,', 'sum + item.price * item.quantity,')],
    },
    {
      calls: [
        call('say', {
          to: ['reviewer'],
          text:
            'The total added each price **once**, whatever the quantity. It now multiplies:\n\n' +
            '```js\nitems.reduce((sum, item) => sum + item.price * item.quantity, 0);\n```\n\n' +
            'Please check `cart.js` against its tests.',
        }),
      ],
    },
    {
      thinking: 'The reviewer is right: the comparison leaves out the boundary.',
      calls: [edit('subtotal > FREE', 'subtotal >= FREE')],
    },
    {
      text:
        'Fixed, with two changes in `cart.js`:\n\n- The total now counts every unit of an item.\n' +
        '- An order of exactly $50 ships free, which reviewer caught.\n\nI did not run the tests; `node --test` does.',
    },
  ],
  'scripted-reviewer': [
    {
      thinking: 'I will read the change itself, and the tests that it has to pass.',
      calls: [call('read', { path: 'cart.js' }), call('read', { path: 'cart.test.js' })],
    },
    {
      text: 'The quantity fix is right. One more fault, on line 6: an order of exactly $50 still pays shipping, though the second test says that it ships free. Use `>=`.',
    },
  ],
};

export const MODELS = Object.keys(SCRIPTS);

export const AGENTS: AgentDraft[] = [
  { name: 'lead', identity: 'Builds the fix.', model: 'demo/scripted-lead' },
  { name: 'reviewer', identity: 'Checks it.', model: 'demo/scripted-reviewer', access: 'read' },
];

const OVER =
  'The script ends here: this seat is no real model. Add a model, then drop a folder of your own on the window.';

/** What `model` does next, having responded `responses` times. It does not go on as if a failed call had worked. */
export function nextTurn(model: string, responses: number, lastResults: string[]): Turn {
  const failure = lastResults.find((result) => /^\w+ failed: /.test(result));
  if (failure) return { text: `The script cannot go on. ${failure}` };
  // Having asked its teammate, it waits in silence.
  if (lastResults.some((result) => result.startsWith('Sent as'))) return {};
  return SCRIPTS[model]?.[responses] ?? { text: OVER };
}
