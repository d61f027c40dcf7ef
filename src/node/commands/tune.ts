import { InputError } from '../../core/input-error.ts';
import type { ChatKind } from '../../core/platform.ts';
import type { Recording } from '../../core/recording/recording.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { shorten } from '../../core/text.ts';
import { countOf } from '../../core/units.ts';
import { explainLog } from '../../library/explain/explain-log.ts';
import { isBotLog } from '../../library/explain/is-bot-log.ts';
import { readTraceText } from '../../library/read-trace.ts';
import { mergeSettings, resolveSettings } from '../../library/settings/resolve.ts';
import { CHAT_KINDS, chatKindOf, settingsFor } from '../../library/sweep/chats.ts';
import { measureHere } from '../../library/sweep/measure-here.ts';
import { recommend, recommendedTuning } from '../../library/sweep/recommend.ts';
import { recommendationYaml } from '../../library/sweep/recommendation-yaml.ts';
import { SNIPPET_NOTE, snippetsFor, type Snippet } from '../../library/sweep/snippets.ts';
import { createTrials } from '../../library/sweep/sweep.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { readInput } from '../../sources/read-input.ts';
import { defineCommand, EXIT } from '../command.ts';
import { choiceOption, formatOf, readSettingsOptions, RECORDING_OPTIONS } from '../options.ts';
import { print, printJson, warn, withProgress } from '../output/print.ts';
import { readText } from '../files.ts';

/** A saved trace and a bot's log also say which chat they are of. */
async function readTunable(
  text: string,
  options: { as?: string },
  charsPerSecond: number,
): Promise<{ recording: Recording; trace?: Trace }> {
  const format = formatOf(options);
  if (!format && isBotLog(text)) {
    const trace = explainLog(text);
    return { recording: trace, trace };
  }
  const recording = await readInput(text, { charsPerSecond, format });
  const isTrace = recording.origin.format === 'trace';
  return isTrace ? { recording, trace: readTraceText(text, recording) } : { recording };
}

function withChatOf({ platform, settings }: Trace, given: SettingsInput): SettingsInput {
  return mergeSettings(settingsFor(chatKindOf(platform, settings), {}), given);
}

function snippetNamed(name: string, snippets: Snippet[], chat: ChatKind): Snippet {
  const snippet = snippets.find(({ client }) => client.toLowerCase() === name.toLowerCase());
  if (snippet) return snippet;
  const known = snippets.map(({ client }) => client).join(' or ');
  throw new InputError(`For a ${chat} chat, --snippet must be ${known}, not ${shorten(name)}.`);
}

export const command = defineCommand({
  options: {
    ...RECORDING_OPTIONS,
    chat: {
      type: 'string',
      value: 'KIND',
      help: `The kind of chat: ${CHAT_KINDS.join(', ')} (default: the chat of the settings, the trace or the log)`,
    },
    snippet: {
      type: 'string',
      value: 'CLIENT',
      help: 'Print code that keeps the recommended pace, for grammY, python-telegram-bot or discord.py',
    },
    json: { type: 'boolean', help: 'Print the recommendation as JSON' },
  },
  async run({ file, options }) {
    const named = choiceOption('chat', options.chat, CHAT_KINDS);
    const asked = await readSettingsOptions(options);
    const pace = resolveSettings(asked.settings).simulation.chars_per_second;
    const { recording, trace } = await readTunable(await readText(file), options, pace);
    const isAsked = options.platform !== undefined || asked.settings.preset !== undefined;
    const platform = trace && !isAsked ? trace.platform : asked.platform;
    const given = trace?.platform === platform ? withChatOf(trace, asked.settings) : asked.settings;
    const settings = resolveSettings(given);
    const chat = named ?? chatKindOf(platform, settings);

    const measure = measureHere(recording);
    const recommendation = await withProgress((show) => {
      let runs = 0;
      const trials = createTrials(settings, (...run) =>
        measure(...run).finally(() => show(`Tuning: ${countOf(++runs, 'run')} played`)),
      );
      return recommend(trials, chat);
    });

    const snippets = snippetsFor(chat, recommendedTuning(recommendation));
    if (options.snippet !== undefined) {
      print(snippetNamed(options.snippet, snippets, chat).code);
      warn(SNIPPET_NOTE);
    } else if (options.json) printJson({ ...recommendation, snippets });
    else {
      const clients = snippets.map(({ client }) => client).join(' or ');
      print(recommendationYaml(recommendation, given));
      print(`# For a bot without the library, --snippet prints this as code for ${clients}.`);
    }
    return recommendation.holds ? EXIT.ok : EXIT.failed;
  },
});
