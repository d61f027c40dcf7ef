import type { Command } from '../command.ts';

export interface CommandEntry {
  usage: string;
  summary: string;
  /** On demand, so that each command starts with only the code that it needs. */
  load(): Promise<{ command: Command }>;
}

/** What runs when no command is named. */
export const SERVE: CommandEntry = {
  usage: '[FILE]',
  summary: 'Serve the app on this machine, opened on FILE',
  load: () => import('./serve.ts'),
};

export const COMMANDS = new Map<string, CommandEntry>(
  Object.entries({
    check: {
      usage: 'check FILE -- COMMAND…',
      summary: 'Run a bot against the mocks while FILE plays as Claude, and judge its reply',
      load: () => import('./check.ts'),
    },
    format: {
      usage: 'format FILE',
      summary: 'Print the messages that a reply becomes',
      load: () => import('./format.ts'),
    },
    lint: {
      usage: 'lint FILE',
      summary: 'Say why a platform refuses or damages a ready payload, and repair it',
      load: () => import('./lint.ts'),
    },
    live: {
      usage: 'live [-- COMMAND…]',
      summary: 'Feed the app from a pipe, a terminal, a transcript, a gateway or its own prompts',
      load: () => import('./live.ts'),
    },
    replay: {
      usage: 'replay FILE',
      summary: 'Print a recording at its own pace, in place of claude',
      load: () => import('./replay.ts'),
    },
    simulate: {
      usage: 'simulate FILE',
      summary: 'Play a reply into a mock chat; print the verdict and the metrics',
      load: () => import('./simulate.ts'),
    },
    tune: {
      usage: 'tune FILE',
      summary: 'Print recommended settings as YAML, with the reasons as comments',
      load: () => import('./tune.ts'),
    },
  }),
);
