// Looks at many files, on a thread of its own. Each gets four numbers, which stay 0 where it cannot be seen.
import { lstatSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';

// See `onDisk`.
process.noAsar = true;

parentPort.on('message', (joined) => {
  const paths = joined.split('\0');
  const facts = new Float64Array(4 * paths.length);
  for (const [index, path] of paths.entries()) {
    try {
      const { ctimeMs, mtimeMs, size, ino } = lstatSync(path);
      facts.set([ctimeMs, mtimeMs, size, ino], 4 * index);
    } catch {
      // The engine looks at it again.
    }
  }
  parentPort.postMessage(facts, [facts.buffer]);
});
