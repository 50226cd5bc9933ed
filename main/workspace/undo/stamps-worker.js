// Looks at many files, on a thread of its own. Each gets four numbers, which stay 0 where it cannot be seen.
import { lstatSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';

const paths = workerData.split('\0');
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
