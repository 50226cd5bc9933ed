import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../build/prepare.mjs';

const read = (name) => readFileSync(join(root, 'dist/renderer', name), 'utf8');

test('the page starts on one script, which holds the room and no schema', () => {
  const scripts = read('index.html').match(/assets\/[\w.-]+\.js/g);
  expect(scripts).toHaveLength(1);
  const code = read(scripts[0]);
  expect({ room: code.includes('Jump to latest'), zod: code.includes('ZodError') }).toEqual({ room: true, zod: false });
});
