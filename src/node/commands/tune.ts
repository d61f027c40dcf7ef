import { InputError } from '../../core/input-error.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { shorten } from '../../core/shorten.ts';
import { CHAT_KINDS, chatKindOf, type ChatKind } from '../../sim/sweep/chats.ts';
import { measureHere } from '../../sim/sweep/measure-here.ts';
import { recommend } from '../../sim/sweep/recommend.ts';
import { recommendationYaml } from '../../sim/sweep/recommendation-yaml.ts';
import { createTrials } from '../../sim/sweep/trials.ts';
import { defineCommand, EXIT } from '../command.ts';
import { print, printJson } from '../output/print.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options/recording.ts';

function checkChat(name: string): ChatKind {
  const chat = CHAT_KINDS.find((kind) => kind === name.toLowerCase());
  if (!chat)
    throw new InputError(`--chat must be one of ${CHAT_KINDS.join(', ')}, not ${shorten(name)}.`);
  return chat;
}

export const command = defineCommand({
  options: {
    ...RECORDING_OPTIONS,
    chat: {
      type: 'string',
      value: 'KIND',
      help: `${CHAT_KINDS.join(', ')}; else by the platform and telegram.chat`,
    },
    json: { type: 'boolean', help: 'Print the recommendation as JSON' },
  },
  async run(invocation) {
    const { options } = invocation;
    const named = options.chat === undefined ? undefined : checkChat(options.chat);
    const { recording, platform, settings: given } = await readRecordingOptions(invocation);
    const settings = resolveSettings(given);
    const trials = createTrials(settings, measureHere(recording));
    const recommendation = await recommend(trials, named ?? chatKindOf(platform, settings));

    if (options.json) printJson(recommendation);
    else print(recommendationYaml(recommendation, given));
    return recommendation.holds ? EXIT.ok : EXIT.failed;
  },
});
