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

/** markdown-it makes a link finder even with `linkify` off, as it is here. It would be 3 kB of the first screen. */
function withoutLinkFinder(): Plugin {
  const standIn = '\0no-link-finder';
  return {
    name: 'without-link-finder',
    enforce: 'pre',
    resolveId: (id) => (id === 'linkify-it' ? standIn : undefined),
    load: (id) => (id === standIn ? 'export class LinkifyIt {}' : undefined),
  };
}

export default defineConfig({
  // Relative URLs let the built app work under any sub-path.
  base: './',
  plugins: [react(), replayPage()],
  worker: { format: 'es', plugins: () => [entitiesOnDemand(), withoutLinkFinder()] },
  build: { modulePreload: { polyfill: false } },
  // The dev server reloads the page when it first meets a package in a worker, unless told here.
  optimizeDeps: { entries: ['index.html', 'src/app/**/*.worker.ts'] },
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1' },
  test: { include: ['src/**/*.test.{ts,tsx}'], testTimeout: 60_000, maxWorkers: '100%' },
});
