import { countOf } from '../../core/units.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { CHAT_KINDS, chatKindOf } from '../../library/sweep/chats.ts';
import { measureHere } from '../../library/sweep/measure-here.ts';
import { recommend } from '../../library/sweep/recommend.ts';
import { recommendationYaml } from '../../library/sweep/recommendation-yaml.ts';
import { createTrials } from '../../library/sweep/sweep.ts';
import { defineCommand, EXIT } from '../command.ts';
import { choiceOption, readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { print, printJson, withProgress } from '../output/print.ts';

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
    const measure = measureHere(recording);
    const recommendation = await withProgress((show) => {
      let runs = 0;
      const trials = createTrials(settings, (...run) =>
        measure(...run).finally(() => show(`Tuning: ${countOf(++runs, 'run')} played`)),
      );
      return recommend(trials, named ?? chatKindOf(platform, settings));
    });

    if (options.json) printJson(recommendation);
    else print(recommendationYaml(recommendation, given));
    return recommendation.holds ? EXIT.ok : EXIT.failed;
  },
});
