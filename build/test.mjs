// `npm test [-- VITEST ARGUMENTS]`: installs, builds, and runs every tier that this machine can.
import { findChromium, findElectron, hasDisplay, virtualDisplay } from './machine.mjs';
import { build, install, vitest } from './prepare.mjs';

install();
build();

const obstacles = {
  unit: undefined,
  binary: undefined,
  desktop: hasDisplay || virtualDisplay ? findElectron().problem : 'there is no display, and no xvfb-run',
  browser: findChromium() ? undefined : 'neither Chromium nor Chrome was found (set CHROMIUM_PATH)',
};
const tiers = Object.keys(obstacles);
const projects = tiers.filter((tier) => !obstacles[tier]).map((tier) => `--project=${tier}`);
process.exitCode = vitest([...projects, ...process.argv.slice(2)], { wrapper: virtualDisplay });

for (const tier of tiers.filter((name) => obstacles[name])) {
  console.error(`NOT RUN: the ${tier} tier, because ${obstacles[tier]}.`);
  if (process.env.CI) process.exitCode = 1;
}
