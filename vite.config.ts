import { availableParallelism } from 'node:os';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';
import { replayPage } from './scripts/replay-page.ts';

/** These change no shared state, so they share a process and load and warm up the code only once. */
const STATELESS = [
  'src/{core,node,platforms,sim,sources}/**/*.test.ts',
  'src/library/{explain,settings,sweep}/*.test.ts',
  'src/library/{format-messages,fuzz,read-trace}.test.ts',
  'src/app/{chat,compare,inspector}/**/*.test.ts',
];
/** These replace a module, or pace chats for the whole process. */
const STATEFUL = ['src/sim/call-limit.test.ts', 'src/platforms/telegram/rich-streaming.test.ts'];

export default defineConfig({
  // Relative URLs let the built app work under any sub-path.
  base: './',
  plugins: [react(), replayPage()],
  // A worker starts from code that the page holds, so it must be one script.
  worker: { format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  build: { chunkSizeWarningLimit: 1100 },
  // The dev server reloads the page when it first meets a package in a worker, unless told here.
  optimizeDeps: { entries: ['index.html', 'src/app/**/*.worker.ts'] },
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1' },
  test: {
    testTimeout: 60_000,
    // One more than the cores, since the tests of real bots mostly wait.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        extends: true,
        test: { name: 'stateless', include: STATELESS, exclude: STATEFUL, isolate: false },
      },
      {
        extends: true,
        test: {
          name: 'isolated',
          include: ['src/{app,library}/**/*.test.{ts,tsx}', ...STATEFUL],
          exclude: STATELESS.slice(1),
        },
      },
    ],
  },
});
