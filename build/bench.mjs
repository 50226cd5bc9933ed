// `npm run bench [-- NAME...]`: runs each test/bench/*.bench.ts, or those named, one at a time.
import { cpus, totalmem } from 'node:os';
import { virtualDisplay } from './machine.mjs';
import { install, vitest } from './prepare.mjs';

install();
const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.version}`);
process.exitCode = vitest(['--project=bench', ...process.argv.slice(2)], { wrapper: virtualDisplay });
