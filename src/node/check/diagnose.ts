import { stripVTControlCharacters } from 'node:util';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { maskSecrets } from '../../core/secrets/find.ts';
import { shorten } from '../../core/text.ts';
import { chatName, PLATFORM_NAMES, PLATFORMS } from '../../platforms/index.ts';
import { SERVERS } from '../../platforms/servers.ts';
import { messagesLeftBy } from '../../sim/trace/history.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { columns } from '../output/print.ts';
import { lastLinesOf, quoteOutput } from '../processes.ts';
import type { BotProcess } from './bot-process.ts';
import type { Stage } from './stage.ts';

/** Why a run says nothing of how the bot delivers an answer. */
export interface Unjudged {
  why: string;
  /** What the user can do about it. It may have several lines. */
  cure: string;
  /** The last lines that the command printed. */
  output?: string;
}

export const INTERRUPTED: Unjudged = { why: 'The run was interrupted.', cure: 'Run it again.' };

const TURNS_AWAY =
  /unauthori[sz]ed|not (?:\w+ )?(?:authori[sz]ed|allowed|permitted)|denied|forbidden|(?:allow|white) ?-?list|permission|private bot|pairing|[⛔🚫]/iu;
const ALLOW_LIST =
  'If it has an allow-list, name an allowed user with --user-id, or chat with --chat-id.';
const POINT_AT_CLAUDE =
  "It must take the API's address from ANTHROPIC_BASE_URL, or run the claude that is first on PATH. For the Agent SDK, set pathToClaudeCodeExecutable to CLAUDE_CODE_PATH.";

/** How Node, Python and the shell say that a program could not be loaded, and the cure for each. */
const START_FAULTS: readonly [RegExp, string][] = [
  [
    /Cannot find (?:module|package)|MODULE_NOT_FOUND|No module named|ImportError|can't open file|Missing script|No such file or directory|(?:command|:) not found/i,
    'A file or a package that it needs was not found. Check the paths in the command, which start from the current folder, and install its dependencies.',
  ],
  [
    /^(?:Syntax|Indentation)Error\b(?!.*JSON)|ERR_UNKNOWN_FILE_EXTENSION|ERR_REQUIRE_ESM/m,
    'Its code could not be loaded. Run the command by itself, and mend the error that it prints.',
  ],
];

/** The cure for a command that ended at its start, if its output shows that it could not be loaded. */
export function cureForStart(output: string): string | undefined {
  const text = stripVTControlCharacters(output);
  return START_FAULTS.find(([sign]) => sign.test(text))?.[1];
}

/** A bot's own notice may share a few words with the answer, so a tenth of it may seem to be there. */
function showsNoAnswer({ replies: [reply], verdict }: Trace): boolean {
  const { length } = reply?.answer ?? '';
  const lost = verdict.problems
    .filter(({ kind }) => kind === 'missing')
    .reduce((sum, { source }) => sum + (source ? source.end - source.start : 0), 0);
  return lost >= 0.9 * length - 10;
}

function neverReached(stage: Stage, bot: BotProcess): Unjudged {
  const { platform } = stage.address;
  const name = PLATFORM_NAMES[platform];
  const other = PLATFORMS.find((each) => stage.mocks.reached.has(each));
  if (other) {
    const why = `The bot called ${PLATFORM_NAMES[other]}, and not ${name}.`;
    return { why, cure: `Add --platform ${other}.` };
  }
  // Where the user named no platform, the bot may be for any.
  const servers = (stage.scene.isPlatformNamed ? [platform] : PLATFORMS).map(
    (each) => SERVERS[each],
  );
  const mock = stage.scene.isPlatformNamed ? `the ${name} mock` : 'the mocks';
  const variables = servers.flatMap((server) =>
    Object.keys(server.environment('http://127.0.0.1')),
  );
  const lines = columns(
    servers.flatMap(({ clientLines }) =>
      clientLines.map(({ client, line }) => [client, line] as const),
    ),
  );
  if (bot.ending) {
    return {
      why: `The command ${bot.ending} before it called ${mock}.`,
      cure:
        cureForStart(bot.output) ??
        `Find out from its output why it ended. Any made-up token works, and the bot is given ${variables.join(', ')}. If it called the real service, point its client at the mock:\n${lines}`,
    };
  }
  return {
    why: `The bot never called ${mock}.`,
    cure: `Raise --start-timeout if it is slow to start. Otherwise, point its client at the mock:\n${lines}`,
  };
}

function neverAsked(stage: Stage, bot: BotProcess, trace: Trace): Unjudged {
  const ended = bot.ending ? ` The command ${bot.ending}.` : '';
  if (stage.inbox.problem) {
    return { why: `The prompt did not reach the bot.${ended}`, cure: stage.inbox.problem };
  }
  const said = trace.messages.map(({ text }) => text).join(' ');
  if (!stage.isPrompted && (said === '' || !stage.hasCalled)) {
    const webhook = stage.inbox.useWebhook
      ? ' If it waits at a webhook, name that with --webhook.'
      : '';
    return {
      why: `The bot called the mock, but never asked for the user's messages.${ended}`,
      cure: `See what it printed.${webhook} A script that does not listen for messages can read the prompt from STREAMSCOPE_PROMPT and the chat from STREAMSCOPE_CHAT_ID.`,
    };
  }
  if (!stage.hasCalled) {
    const slash = 'If it answers only a slash command, name that with --command.';
    return {
      why: `The bot got the prompt in ${chatName(stage.address)} and did nothing.${ended}`,
      cure: `${ALLOW_LIST} ${slash} ${POINT_AT_CLAUDE}`,
    };
  }
  const quote = said === '' ? '' : ` It said: “${shorten(maskSecrets(said), 300)}”`;
  if (TURNS_AWAY.test(said) && !/\b401\b|api.key/i.test(said)) {
    return { why: `The bot turned the user away.${quote}`, cure: ALLOW_LIST };
  }
  return {
    why: `The bot never asked the stand-in for Claude.${ended}${quote}`,
    cure: `${POINT_AT_CLAUDE} ${ALLOW_LIST}`,
  };
}

/** The bot had the answer, and it went where the verdict does not look. */
function outOfSight(stage: Stage, trace: Trace): Unjudged | undefined {
  const { chats, unsimulated } = stage.mocks;
  const [document] = messagesLeftBy(trace.changes).flatMap(
    ({ content }) => content.documents ?? [],
  );
  if (document && trace.verdict.problems.some(({ kind }) => kind === 'missing')) {
    return {
      why: `The answer was sent as a document, ${shorten(document.name)}, and a document's text is not compared.`,
      cure: 'Have the bot send such an answer as messages, or leave this answer out of the check.',
    };
  }
  if (!showsNoAnswer(trace)) return undefined;
  if (stage.awaitsPermission) {
    return {
      why: 'Claude asked the bot for permission to use a tool, and got no answer.',
      cure: 'Show a button such as Allow, Approve or Yes. The simulated user can answer only by pressing one.',
    };
  }
  const elsewhere = chats.all.find((chat) => chat !== stage.chat && chat.log.calls.length > 0);
  if (elsewhere && !stage.hasCalled) {
    return {
      why: `The bot wrote to ${chatName(elsewhere.address)}, and not to ${chatName(stage.address)}.`,
      cure: `Add --platform ${elsewhere.address.platform} --chat-id=${elsewhere.address.id}.`,
    };
  }
  if (unsimulated.size === 0 || trace.calls.some((call) => call.invalidPayload)) return undefined;
  return {
    why: `The chat shows none of the answer, and the bot asked for what is not simulated: ${[...unsimulated].join(', ')}.`,
    cure: 'Have the bot answer with the calls that docs/checking-a-bot.md lists.',
  };
}

/** Undefined where the verdict stands. A bot that was never given an answer has not lost one. */
export function diagnose(stage: Stage, bot: BotProcess, trace: Trace): Unjudged | undefined {
  const isEmpty = snapshotAfter(trace.replies[0]?.arrivals ?? []).content.trim() === '';
  const isShown = !isEmpty && (trace.verdict.ok || !showsNoAnswer(trace));
  let found: Unjudged | undefined;
  if (!stage.mocks.reached.has(stage.address.platform) && !stage.isPrompted) {
    found = neverReached(stage, bot);
  } else if (!stage.hasAsked && !isShown) found = neverAsked(stage, bot, trace);
  else if (!trace.verdict.ok) found = outOfSight(stage, trace);
  return found && { ...found, output: lastLinesOf(bot.output) };
}

export function describeUnjudged({ why, cure, output }: Unjudged): string {
  return [why, output && quoteOutput(output), cure].filter(Boolean).join('\n');
}
