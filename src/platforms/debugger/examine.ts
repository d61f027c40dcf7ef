import { partitionPoint, type Range } from '../../core/range.ts';
import { rangesOf } from '../../sim/markup/scan.ts';
import { MOCKS } from '../mocks.ts';
import type { Envelope, Note } from './payload.ts';
import type { LintFinding, LintReport } from './report.ts';

/** So that a text full of tabs does not bury the other findings. */
export const MAX_FINDINGS_OF_A_KIND = 50;

/** Gives a range of the input its line and column. */
export type Placer = (range: Range | undefined) => Partial<LintFinding>;

export type Judged = Extract<LintReport, { status: 'accepted' | 'refused' }>;

/** The report on one payload. */
export function examine(envelope: Envelope, place: Placer): Judged {
  const { payload, readAs, placeOf, write, faults = [], unchecked = [] } = envelope;
  const { outcome, errors, warnings, repaired } = MOCKS[payload.platform].debugger.examine(payload);
  const findings = (severity: LintFinding['severity'], notes: Note[]): LintFinding[] =>
    firstOfEachKind(notes).map((note) => ({
      severity,
      kind: note.kind,
      why: note.why,
      ...place(placeOf(note)),
    }));
  const [fault] = faults;
  // A request with a fault in another field would be refused whatever its text.
  const messages = fault ? [] : repaired;
  return {
    ...(fault && outcome.status === 'accepted'
      ? { status: 'refused', error: fault.error }
      : outcome),
    platform: payload.platform,
    readAs,
    findings: [
      ...findings('error', [...errors, ...faults]),
      ...findings('warning', warnings).sort(
        (a, b) => (a.range?.start ?? Infinity) - (b.range?.start ?? Infinity),
      ),
    ],
    repaired: messages.map(({ payload: message, shown }, index) => ({
      payload: write(message, index, messages.length),
      shown,
    })),
    ...(unchecked.length > 0 && { unchecked }),
  };
}

function firstOfEachKind(notes: Note[]): Note[] {
  const counts = new Map<string, number>();
  return notes.filter(({ kind }) => {
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    return count < MAX_FINDINGS_OF_A_KIND;
  });
}

export function placer(input: string): Placer {
  const lineStarts = [0, ...rangesOf(/\r\n?|\n/g, input).map(({ end }) => end)];
  return (range) => {
    if (!range) return {};
    const { start, end } = range;
    const line = partitionPoint(lineStarts, (at) => at <= start);
    const before = input.slice(lineStarts[line - 1], start);
    return {
      range: { start, end },
      line,
      column: before.replace(/[\ud800-\udbff]/g, '').length + 1,
    };
  };
}
