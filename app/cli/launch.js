#!/usr/bin/env node
// The command line's bundle, loaded with the bytecode that the build left beside each chunk: that saves a quarter of
// the start-up. V8 passes over bytecode that another version made, and compiles the source.
import { createRequire } from 'node:module';

// Importing a built-in module would load all of its lazy parts.
const require = createRequire(import.meta.url);
const { readFileSync } = require('node:fs');
const { wrap } = require('node:module');
const { Script } = require('node:vm');

const chunks = new Map();

function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (!chunks.has(name)) {
    const filename = require.resolve(name);
    const module = { exports: {} };
    chunks.set(name, module);
    const cachedData = readFileSync(`${filename}.bytecode`);
    const script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
    script.runInThisContext()(module.exports, load, module, filename, import.meta.dirname);
  }
  return chunks.get(name).exports;
}

load('./main.cjs');
