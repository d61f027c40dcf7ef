import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vitest/config';
import { replayPage } from './scripts/replay-page.ts';

function entitiesOnDemand(): Plugin {
  const standIn = fileURLToPath(new URL('src/app/worker/entities-on-demand.ts', import.meta.url));
  return {
    name: 'entities-on-demand',
    enforce: 'pre',
    resolveId: (id) => (id === 'entities' ? standIn : undefined),
  };
}

/**
 * markdown-it's link finder and URL normalizer are switched off in `core/format/markdown.ts`, but it
 * imports their packages all the same. They would be 6 kB of the first screen.
 */
const UNUSED_PACKAGES: Record<string, string> = {
  'linkify-it': 'export class LinkifyIt {}',
  mdurl: 'export let parse, format, encode, decode;',
  'punycode.js': 'export default {};',
};

function withoutUnusedPackages(): Plugin {
  const prefix = '\0unused:';
  return {
    name: 'without-unused-packages',
    enforce: 'pre',
    resolveId: (id) => (id in UNUSED_PACKAGES ? prefix + id : undefined),
    load: (id) => (id.startsWith(prefix) ? UNUSED_PACKAGES[id.slice(prefix.length)] : undefined),
  };
}

export default defineConfig({
  // Relative URLs let the built app work under any sub-path.
  base: './',
  plugins: [react(), replayPage()],
  worker: { format: 'es', plugins: () => [entitiesOnDemand(), withoutUnusedPackages()] },
  build: { modulePreload: { polyfill: false } },
  // The dev server reloads the page when it first meets a package in a worker, unless told here.
  optimizeDeps: { entries: ['index.html', 'src/app/**/*.worker.ts'] },
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1' },
  test: { include: ['src/**/*.test.{ts,tsx}'], testTimeout: 60_000, maxWorkers: '100%' },
});
