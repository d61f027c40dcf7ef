import { cached } from '../../core/cached.ts';
import { partitionPoint, shift, type Range } from '../../core/range.ts';
import type { Arrival } from '../../core/recording/recording.ts';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import type { Point, Trace } from '../../sim/trace/trace.ts';
import { linkedTo } from '../state/linked.ts';
import type { Run } from '../state/results.ts';
import { select, type Selection } from '../state/selection.ts';
import type { ReadResult } from '../worker/engine.ts';
import type { CutFlag, SourceMark } from './editor-state.ts';
import { placedReplies, type Sheet } from './sheet.ts';

export function cutFlags(sheet: Sheet, runs: readonly Run[], selected?: Selection): CutFlag[] {
  return runs.flatMap(({ key, trace }) =>
    placedReplies(sheet).flatMap(({ reply, place }) =>
      (trace.replies[reply]?.cuts ?? []).map(({ offset, why }, index) => ({
        offset: place.start + offset,
        label: `${PLATFORM_NAMES[trace.platform]} cut ${index + 1}`,
        why,
        choose: () => select({ run: key, kind: 'cut', reply, index }),
        isSelected:
          selected?.kind === 'cut' &&
          selected.run === key &&
          selected.reply === reply &&
          selected.index === index,
      })),
    ),
  );
}

function markIn(
  sheet: Sheet,
  kind: SourceMark['kind'],
  reply?: number,
  source?: Range,
): SourceMark[] {
  const place = reply === undefined ? undefined : sheet.places[reply];
  return place && source ? [{ kind, ...shift(source, place.start) }] : [];
}

/** Tool activity, and the text that the verdict found missing or doubled. */
export function runMarks(sheet: Sheet, runs: readonly Run[]): SourceMark[] {
  const tools = placedReplies(sheet).flatMap(({ reply }) =>
    snapshotAfter(runs[0]?.trace.replies[reply]?.arrivals ?? []).toolRanges.flatMap((range) =>
      markIn(sheet, 'tool', reply, range),
    ),
  );
  const problems = runs
    .flatMap(({ trace }) => trace.verdict.problems)
    .flatMap(({ kind, reply, source }) =>
      markIn(sheet, kind === 'missing' ? 'error' : 'warning', reply, source),
    );
  return [...tools, ...problems];
}

export function selectionMarks(
  sheet: Sheet,
  runs: readonly Run[],
  selection?: Selection,
): SourceMark[] {
  const trace = runs.find(({ key }) => key === selection?.run)?.trace;
  const linked = trace && selection && linkedTo(trace, selection);
  return markIn(sheet, 'selected', linked?.reply, linked?.source);
}

/** The line that cannot be read, or what the debugger found. */
export function readingMarks(text: string, reading: ReadResult): SourceMark[] {
  if (reading.kind === 'payload') {
    const reports = [reading.report, ...(reading.report.further ?? [])];
    return reports
      .flatMap(({ findings }) => findings)
      .flatMap(({ severity, range }) =>
        range ? [{ kind: severity, ...range, end: Math.max(range.end, range.start + 1) }] : [],
      );
  }
  if (reading.kind !== 'unreadable' || reading.line === undefined) return [];
  const lines = text.split('\n', reading.line);
  const end = lines.reduce((sum, line) => sum + line.length + 1, -1);
  return [{ kind: 'error', start: end - (lines.at(-1)?.length ?? 0), end }];
}

/** What the model had yet to say at `time`. */
export function pendingMarks(sheet: Sheet, trace: Trace, time: number): SourceMark[] {
  const pending = sheet.places.length > 0 ? pendingContent : pendingSource;
  return pending(sheet, trace, time)
    .filter(({ start, end }) => start < end)
    .map((range) => ({ kind: 'pending', ...range }));
}

const contentArrivals = cached((arrivals: readonly Arrival[]) =>
  arrivals.filter(({ content }) => content),
);

function pendingContent(sheet: Sheet, trace: Trace, time: number): Range[] {
  return placedReplies(sheet).map(({ reply, place }) => {
    const arrivals = trace.replies[reply]?.arrivals ?? [];
    const edits = contentArrivals(arrivals);
    const splice = edits[partitionPoint(edits, ({ at }) => at <= time) - 1]?.content;
    return { start: place.start + (splice ? splice.keep + splice.add.length : 0), end: place.end };
  });
}

/** How far the input had been read at each arrival, in order of time. */
const progressOf = cached(({ replies }: Trace): Point[] => {
  let read = 0;
  return replies
    .flatMap(({ arrivals }) => arrivals)
    .filter(({ inputEnd }) => inputEnd !== undefined)
    .sort((a, b) => a.at - b.at)
    .map(({ at, inputEnd = 0 }) => ({ at, value: (read = Math.max(read, inputEnd)) }));
});

function pendingSource(sheet: Sheet, trace: Trace, time: number): Range[] {
  const progress = progressOf(trace);
  const arrived = partitionPoint(progress, ({ at }) => at <= time);
  if (arrived === progress.length) return [];
  return [{ start: progress[arrived - 1]?.value ?? 0, end: sheet.text.length }];
}

/** The message that shows the text at `offset`. */
export function messageAt(
  sheet: Sheet,
  { key, trace }: Run,
  offset: number,
): Selection | undefined {
  const found = placedReplies(sheet).findLast(({ place }) => place.start <= offset);
  const reply = found && trace.replies[found.reply];
  if (!reply) return undefined;
  const chunk = reply.cuts.filter((cut) => found.place.start + cut.offset <= offset).length;
  const id = reply.messageIds[chunk];
  return id === undefined ? undefined : { run: key, kind: 'message', id };
}
