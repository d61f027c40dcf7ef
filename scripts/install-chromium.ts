import { spawnSync } from 'node:child_process';
import { findChromium } from './chromium.ts';

const DEBIAN_INSTALL = 'apt-get update -qq && apt-get install -y -qq chromium-headless-shell';
const isRoot = process.getuid?.() === 0;

for (const command of [...(isRoot ? [DEBIAN_INSTALL] : []), 'npx playwright install chromium']) {
  if (findChromium()) break;
  console.log(`No Chromium found. Trying: ${command}`);
  spawnSync(command, { shell: true, stdio: 'inherit' });
}

if (!findChromium()) {
  console.error(
    'The browser tests need Chromium. Install it (Debian: sudo apt-get install chromium-headless-shell), or set CHROMIUM_PATH to a Chrome or Chromium program.',
  );
  process.exit(1);
}
