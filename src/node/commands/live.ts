import { InputError } from '../../core/input-error.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { defineCommand, EXIT } from '../command.ts';
import { feedService } from '../live/feed-service.ts';
import { withoutSecrets } from '../live/secrets.ts';
import { openSource, SOURCE_OPTIONS, type LiveSource } from '../live/sources.ts';
import { SETTINGS_OPTIONS } from '../options.ts';
import { warn } from '../output/print.ts';
import { readOpening, serveApp, SERVER_OPTIONS } from '../server/serve-app.ts';

/** The app is served on after the source's end, so that what came can be studied. */
async function feedToTheEnd({ run, feed }: LiveSource): Promise<void> {
  await feed?.().catch((error: unknown) => run.fail(error));
  const { isOver, problem, ending } = run.status;
  if (isOver) warn(withoutSecrets(`${problem ?? ending} The app stays open until Ctrl+C.`));
}

export const command = defineCommand({
  options: { ...SOURCE_OPTIONS, ...SETTINGS_OPTIONS, ...SERVER_OPTIONS },
  async run(invocation) {
    const { file, options } = invocation;
    if (file !== undefined && file !== '-') {
      throw new InputError(`Write --follow ${file} for a file, or -- ${file} for a command.`);
    }
    const opening = await readOpening(options);
    const charsPerSecond = resolveSettings(opening.settings).simulation.chars_per_second;
    const source = await openSource(invocation, { charsPerSecond });
    try {
      await serveApp(
        { ...opening, isLive: true },
        [feedService(source.run, source.conversation)],
        options,
      );
    } catch (error) {
      source.close?.();
      throw error;
    }
    await feedToTheEnd(source);
    return EXIT.ok;
  },
});
