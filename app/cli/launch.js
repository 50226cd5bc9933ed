#!/usr/bin/env node
// Copied to dist/cli.js. An `import` of the bundle would first scan all of it for exports, which slows every command.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('./main.cjs');
