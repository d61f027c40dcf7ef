import type { Command, ExitCode } from '../command.ts';

export interface CommandEntry {
  usage: string;
  summary: string;
  /** What its help says below the options. */
  notes?: string[];
  /** What each exit status means, besides 0 and the usual meaning of 2. */
  exits?: Partial<Record<ExitCode, string>>;
  /** On demand, so that each command starts with only the code that it needs. */
  load(): Promise<{ command: Command }>;
}

const BOT_NOTE =
  "COMMAND starts your bot. Its client must take the platform's address from TELEGRAM_API_ROOT or DISCORD_API_ROOT, and Claude's from ANTHROPIC_BASE_URL, or it will call the real services.";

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
      summary: 'Test a bot, or a --formatter, with hard answers and faults',
      notes: [
        BOT_NOTE,
        'A scenario is marked ○ if it does not apply to the bot, as when the bot has no Stop button. It is then not tested, and does not fail.',
      ],
      exits: { 1: 'A scenario failed.', 3: 'No scenario failed, but one could not be judged.' },
      load: () => import('./audit.ts'),
    },
    check: {
      usage: 'check FILE -- COMMAND…',
      summary: "Give a bot FILE as Claude's answer, and judge what it sends",
      notes: [
        BOT_NOTE,
        "To inject a 429, add: --set 'simulation.faults=[{on: final, nth: 1, do: flood, seconds: 10}]'",
      ],
      exits: { 1: 'The verdict found a problem.', 3: 'The bot could not be judged.' },
      load: () => import('./check.ts'),
    },
    explain: {
      usage: 'explain LOG',
      summary: "Explain the 429s and freezes in a bot's log, and what to set",
      notes: [
        'It reads the logs of python-telegram-bot, grammY, Telegraf and discord.py. Any other client can write one JSON line for each call.',
      ],
      exits: {
        1: 'A freeze is longer than --max-freeze.',
        3: 'The log cannot tell whether a freeze was longer than --max-freeze.',
      },
      load: () => import('./explain.ts'),
    },
    format: {
      usage: 'format FILE',
      summary: 'Print the messages that a reply becomes',
      load: () => import('./format.ts'),
    },
    lint: {
      usage: 'lint FILE',
      summary: 'Say why a platform refuses or damages a payload, and repair it',
      exits: {
        1: 'The platform refuses the payload.',
        2: 'The payload could not be judged, or the input or the usage is wrong.',
      },
      load: () => import('./lint.ts'),
    },
    live: {
      usage: 'live [-- COMMAND…]',
      summary: 'Watch a reply in the app as Claude writes it',
      notes: [
        "Pipe Claude's output in, name a COMMAND such as claude, or give --follow or --gateway. With ANTHROPIC_API_KEY set, you can also type prompts in the app.",
      ],
      load: () => import('./live.ts'),
    },
    replay: {
      usage: 'replay FILE [-- ARGUMENTS…]',
      summary: 'Print a recording at its own pace, or as claude ARGUMENTS would',
      load: () => import('./replay.ts'),
    },
    simulate: {
      usage: 'simulate FILE',
      summary: 'Play a reply into a mock chat, and print the verdict',
      exits: { 1: 'The verdict found a problem.' },
      load: () => import('./simulate.ts'),
    },
    tune: {
      usage: 'tune FILE',
      summary: 'Recommend settings that avoid 429s, as YAML with the reasons',
      notes: ["FILE may be a reply, a saved trace or a bot's log."],
      exits: { 1: 'No edit rate keeps within the flood limits.' },
      load: () => import('./tune.ts'),
    },
  }),
);
