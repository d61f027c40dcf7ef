/**
 * The command uses small parts of Anthropic's SDK and of Hono, which take over 40 MB once installed.
 * This script builds each part into the one compiled file that imports it, with its licences beside
 * it, so that a bot need not install them.
 */

import { isBuiltin } from 'node:module';
import { parse, resolve } from 'node:path';
import { build } from 'vite';

for (const path of ['live/anthropic.js', 'server/hono.js']) {
  const file = resolve(import.meta.dirname, '../lib/node', path);
  const { dir, base, name } = parse(file);
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    ssr: { noExternal: true },
    build: {
      ssr: file,
      target: 'node20',
      minify: true,
      outDir: dir,
      emptyOutDir: false,
      license: { fileName: `${name}-licences.md` },
      rolldownOptions: {
        external: (id, importer = '') =>
          isBuiltin(id) || (resolve(importer) === file && id.startsWith('.')),
        output: { entryFileNames: base, codeSplitting: false },
      },
    },
  });
}
