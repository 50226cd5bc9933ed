import { expect, test } from 'vitest';
import { seatSpec } from '../../app/cli/arguments.ts';
import { plain } from '../../app/cli/output.ts';

test.each([
  ['lead=gpt-5.5', { name: 'lead', model: 'gpt-5.5' }],
  ['a=ollama/Qwen3:8b,delegate', { name: 'a', model: 'ollama/Qwen3:8b', delegate: true }],
  [
    ' Rev = p/m , Effort=HIGH,attention=broadcast, access=read,delegate=false',
    { name: 'Rev', model: 'p/m', effort: 'high', attention: 'broadcast', access: 'read', delegate: false },
  ],
])('the seat %s is read', (spec, draft) => expect(seatSpec(spec)).toEqual(draft));

test.each(['', 'lead', 'lead=', '=m', 'a=m,effort', 'a=m,colour=red', 'a=m,delegate=maybe', 'a=m,name=b'])(
  'the seat "%s" is refused with the right form',
  (spec) => expect(() => seatSpec(spec)).toThrow('NAME=MODEL'),
);

test('text for a terminal keeps its words and loses its controls', () => {
  const hostile = '\x1b[2J\x1b[31mred\x1b]52;c;aGk=\x07 \x9b1mé\r\b\u202e😀\tand\nmore\x1b';
  expect(plain(hostile)).toBe('red é😀\tand\nmore');
});
