import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Refusal } from '../contract/refusal.ts';

interface Vendored {
  codex: string;
  rg: string;
  /** Exists only on Linux. */
  bwrap: string;
  vendorDir: string;
}

const EXE = process.platform === 'win32' ? '.exe' : '';

/** The native programs of the `@openai/codex` package that a file at `from` would import. */
export function vendored(from: string): Vendored {
  const platformPackage = `@openai/codex-${process.platform}-${process.arch}`;
  let manifest: string;
  try {
    const launcher = createRequire(from).resolve('@openai/codex/package.json');
    manifest = createRequire(launcher).resolve(`${platformPackage}/package.json`);
  } catch {
    throw new Refusal(`Codex's package ${platformPackage} is missing. Install again, with optional dependencies.`);
  }
  // Electron reads inside its archive, but the system cannot run a program from there.
  const vendor = join(dirname(manifest), 'vendor').replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked');
  const vendorDir = join(vendor, readdirSync(vendor)[0] ?? '');
  // Earlier packages keep the program in `codex`.
  const folder = existsSync(join(vendorDir, 'bin')) ? 'bin' : 'codex';
  return {
    codex: join(vendorDir, folder, `codex${EXE}`),
    rg: join(vendorDir, 'codex-path', `rg${EXE}`),
    bwrap: join(vendorDir, 'codex-resources', 'bwrap'),
    vendorDir,
  };
}

let own: Vendored | undefined;

/** The pinned Codex that ships with Roundtable. */
export function bundled(): Vendored {
  own ??= vendored(import.meta.url);
  return own;
}
