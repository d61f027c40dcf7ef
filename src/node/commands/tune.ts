import { resolveSettings } from '../../core/settings/resolve.ts';
import { countOf } from '../../core/units.ts';
import { systemClock } from '../../library/system-clock.ts';
import { CHAT_KINDS, chatKindOf } from '../../sim/sweep/chats.ts';
import { measureHere } from '../../sim/sweep/measure-here.ts';
import { recommend } from '../../sim/sweep/recommend.ts';
import { recommendationYaml } from '../../sim/sweep/recommendation-yaml.ts';
import { createTrials, type Measure } from '../../sim/sweep/trials.ts';
import { defineCommand, EXIT } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options/recording.ts';
import { choiceOption } from '../options/values.ts';
import { print, printJson, warn } from '../output/print.ts';

const PROGRESS_EVERY_MS = 5000;

/** Each of some twenty runs plays the whole input, which for a long transcript comes to minutes. */
function withProgress(measure: Measure): Measure {
  let runs = 0;
  let toldAt = systemClock.now();
  return async (platform, settings) => {
    const outcome = await measure(platform, settings);
    runs++;
    if (systemClock.now() - toldAt >= PROGRESS_EVERY_MS) {
      warn(`Tuning: ${countOf(runs, 'run')} played. A shorter input is quicker.`);
      toldAt = systemClock.now();
    }
    return outcome;
  };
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
    const named = choiceOption('chat', options.chat, CHAT_KINDS);
    const { recording, platform, settings: given } = await readRecordingOptions(invocation);
    const settings = resolveSettings(given);
    const trials = createTrials(settings, withProgress(measureHere(recording)));
    const recommendation = await recommend(trials, named ?? chatKindOf(platform, settings));

    if (options.json) printJson(recommendation);
    else print(recommendationYaml(recommendation, given));
    return recommendation.holds ? EXIT.ok : EXIT.failed;
  },
});
