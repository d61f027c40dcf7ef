/**
 * Live mode uses a small part of Anthropic's SDK, which takes 40 MB once installed. This script
 * builds that part into the one compiled file that imports it, so that a bot need not install it.
 */

import { isBuiltin } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import { build } from 'vite';

const FILE = resolve(import.meta.dirname, '../lib/node/live/anthropic.js');

await build({
  configFile: false,
  logLevel: 'warn',
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: FILE,
    target: 'node20',
    minify: true,
    outDir: dirname(FILE),
    emptyOutDir: false,
    license: { fileName: 'anthropic-licences.md' },
    rolldownOptions: {
      external: (id, importer) => isBuiltin(id) || (importer === FILE && id.startsWith('.')),
      output: { entryFileNames: basename(FILE), codeSplitting: false },
    },
  },
});
