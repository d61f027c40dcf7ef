import type { Command } from '../command.ts';

export interface CommandEntry {
  usage: string;
  summary: string;
  /** The end of its help. */
  notes?: string[];
  /** On demand, so that each command starts with only the code that it needs. */
  load(): Promise<{ command: Command }>;
}

/** What runs when no command is named. */
export const SERVE: CommandEntry = {
  usage: '[FILE]',
  summary: 'Open the app, with FILE if you name one',
  notes: ['Each command has its own --help.'],
  load: () => import('./serve.ts'),
};

export const COMMANDS = new Map<string, CommandEntry>(
  Object.entries({
    audit: {
      usage: 'audit -- COMMAND…',
      summary: 'Run a bot or a --formatter through a grid of hard answers and faults',
      notes: [
        'The bot must take its addresses from TELEGRAM_API_ROOT or DISCORD_API_ROOT, and ANTHROPIC_BASE_URL.',
        'A formatter reads Markdown on standard input, and prints one payload or a JSON array of them.',
        'Exit status 1: a scenario fails.',
        'Exit status 3: none fails, but one could not be judged.',
      ],
      load: () => import('./audit.ts'),
    },
    check: {
      usage: 'check FILE -- COMMAND…',
      summary: 'Run a bot against the mocks while FILE plays as Claude, and judge its reply',
      notes: [
        'The bot must take its addresses from TELEGRAM_API_ROOT or DISCORD_API_ROOT, and ANTHROPIC_BASE_URL.',
        "To inject a 429: --set 'simulation.faults=[{on: final, nth: 1, do: flood, seconds: 10}]'",
        'Exit status 1: the verdict fails.',
        'Exit status 3: the bot could not be judged.',
      ],
      load: () => import('./check.ts'),
    },
    explain: {
      usage: 'explain LOG',
      summary: "Read a bot's log, and print its freezes, their cause and what to set",
      notes: [
        'It reads python-telegram-bot, grammY, Telegraf, discord.py, and one JSON line for each call.',
        'LOG may be - for standard input.',
        'Exit status 1: a freeze is longer than --max-freeze.',
        'Exit status 3: the log cannot tell how long text waited.',
      ],
      load: () => import('./explain.ts'),
    },
    format: {
      usage: 'format FILE',
      summary: 'Print the messages that a reply becomes',
      load: () => import('./format.ts'),
    },
    lint: {
      usage: 'lint FILE',
      summary: 'Say why a platform refuses or damages a ready payload, and repair it',
      notes: [
        'Exit status 1: the platform refuses the payload.',
        'A payload that cannot be judged has exit status 2.',
      ],
      load: () => import('./lint.ts'),
    },
    live: {
      usage: 'live [-- COMMAND…]',
      summary: 'Watch a reply in the app as Claude writes it',
      notes: [
        'The source is a pipe, COMMAND, --follow, --gateway, or prompts that you type in the app.',
      ],
      load: () => import('./live.ts'),
    },
    replay: {
      usage: 'replay FILE [-- ARGUMENTS…]',
      summary: 'Print a recording at its own pace, or as claude would with those arguments',
      load: () => import('./replay.ts'),
    },
    simulate: {
      usage: 'simulate FILE',
      summary: 'Play a reply into a mock chat, and print the verdict and the metrics',
      notes: ['Exit status 1: the verdict fails.'],
      load: () => import('./simulate.ts'),
    },
    tune: {
      usage: 'tune FILE',
      summary: 'Print recommended settings as YAML, with the reasons as comments',
      notes: ['Exit status 1: no rate keeps within the limits.'],
      load: () => import('./tune.ts'),
    },
  }),
);
