import { sizeOf } from '../../core/chunk/dialect.ts';
import { dialectOf } from '../../core/platform.ts';
import type { RecordedReply, Recording } from '../../core/recording/recording.ts';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { closingOf, layOutOrNote, type Ending } from '../../core/stream/ending-note.ts';
import { createComposer } from '../../library/format-messages.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import { defineCommand, EXIT } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { print, printJson, warn } from '../output/print.ts';

function endingOf({ arrivals, abortedAt }: RecordedReply): Ending {
  const { phase, error, cutoff } = arrivals.at(-1) ?? {};
  if (phase === 'final' || phase === 'error') return { kind: phase, error, cutoff };
  return { kind: abortedAt === undefined ? 'stopped' : 'aborted' };
}

/** The note in the payload is for the chat's reader; the user also learns the cause. */
function warnOfEndings({ replies }: Recording): void {
  for (const [index, reply] of replies.entries()) {
    const { kind, error } = endingOf(reply);
    const name = replies.length > 1 ? `reply ${index + 1}` : 'the reply';
    if (kind === 'stopped') warn(`The input is cut short: it lacks the end of ${name}.`);
    if (kind === 'error') warn(`The source of ${name} failed: ${error ?? 'Unknown error'}`);
  }
}

export const command = defineCommand({
  options: {
    ...RECORDING_OPTIONS,
    partial: {
      type: 'boolean',
      help: 'Treat the text as unfinished, and close or hold back its open markers',
    },
    json: { type: 'boolean', help: 'Print the payloads as a JSON array' },
  },
  async run(invocation) {
    const { recording, platform, settings } = await readRecordingOptions(invocation);
    const { partial = false, json } = invocation.options;
    const own = resolveSettings(settings)[platform];
    const size = sizeOf(dialectOf(PLATFORM_ROWS[platform], own), own);
    const chunks = recording.replies.flatMap((reply) => {
      const { content, toolRanges, meta } = snapshotAfter(reply.arrivals);
      const closing = partial ? { partial } : closingOf(endingOf(reply));
      const composer = createComposer(platform, own);
      const text = { content, toolRanges, meta, ...closing };
      return layOutOrNote(text, (whole) => composer.compose(whole)).chunks;
    });
    for (const warning of recording.warnings ?? []) warn(warning);
    if (!partial) warnOfEndings(recording);

    if (json) printJson(chunks.map(({ payload }) => payload));
    else {
      for (const [index, { payload, length }] of chunks.entries()) {
        const heading = `── message ${index + 1} of ${chunks.length} · ${length}/${size} ──`;
        print(chunks.length > 1 ? `${heading}\n${payload}` : payload);
      }
    }
    return EXIT.ok;
  },
});
