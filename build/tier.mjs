// `node build/tier.mjs TIER [NAME...]`: runs a tier that `npm test` leaves out, or the named files of it.
import { cpus, totalmem } from 'node:os';
import { virtualDisplay } from './machine.mjs';
import { install, vitest } from './prepare.mjs';

const [tier, ...names] = process.argv.slice(2);
install();
const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.version}`);
process.exitCode = vitest([`--project=${tier}`, ...names], { wrapper: virtualDisplay });
