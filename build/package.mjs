// npm's `prepare` step: it runs before packing, and on an install from a git URL.
import { install, root } from './prepare.mjs';

const { npm_config_global: isGlobal, npm_config_install_links: copiesLinks } = process.env;
if (isGlobal === 'true' && copiesLinks !== 'true' && root.includes('_cacache')) {
  console.error('npm would link Roundtable to a clone that it then deletes. Add --install-links to the command.');
  process.exit(1);
}

// A fresh clone has no build tools yet, and a global install does not fetch them.
process.env.npm_config_global = 'false';
install();
await import('./build.mjs');
