import { createComposer } from '../../core/composer.ts';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { defineCommand, EXIT } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options/recording.ts';
import { print, printJson } from '../output/print.ts';

export const command = defineCommand({
  options: {
    ...RECORDING_OPTIONS,
    partial: {
      type: 'boolean',
      help: 'More text will come: close or hold back unfinished markers',
    },
    json: { type: 'boolean', help: 'Print an array of payloads' },
  },
  async run(invocation) {
    const { recording, platform, settings } = await readRecordingOptions(invocation);
    const { partial = false, json } = invocation.options;
    const own = resolveSettings(settings)[platform];
    const chunks = recording.replies.flatMap(({ arrivals }) => {
      const { content, toolRanges, meta } = snapshotAfter(arrivals);
      return createComposer(platform, own).compose({ content, toolRanges, meta, partial }).chunks;
    });

    if (json) printJson(chunks.map(({ payload }) => payload));
    else {
      for (const [index, { payload, length }] of chunks.entries()) {
        const heading = `── message ${index + 1} of ${chunks.length} · ${length}/${own.chunk_size} ──`;
        print(chunks.length > 1 ? `${heading}\n${payload}` : payload);
      }
    }
    return EXIT.ok;
  },
});
