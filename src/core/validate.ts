import * as v from 'valibot';
import { InputError } from './input-error.ts';
import type { Range } from './range.ts';
import { shorten } from './text.ts';
import { CUTOFF_REASONS } from './stream/delta.ts';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** The parts that `StreamDelta` lines and saved recordings have in common. */
export const SHAPES = {
  count,
  ms: v.pipe(v.number(), v.finite(), v.minValue(0)),
  meta: v.record(v.string(), v.union([v.string(), v.number()])),
  cutoff: v.object({ reason: v.picklist(CUTOFF_REASONS), resets: v.optional(v.string()) }),
  toolRanges: v.array(
    v.object({
      kind: v.picklist(['call', 'result']),
      start: count,
      end: count,
      waiting: v.optional(v.boolean()),
    }),
  ),
};

/** `what` names the value in the message, such as `saved recording`. */
export function validate<Output>(
  schema: v.GenericSchema<unknown, Output>,
  value: unknown,
  what: string,
): Output {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const expected = issue.expected?.replace(/[()]/g, '') ?? 'a valid number';
  const fault = issue.input === undefined ? 'is missing' : `must be ${expected}`;
  throw new InputError(`Not a valid ${what}: ${shorten(v.getDotPath(issue) ?? 'it')} ${fault}.`);
}

/** Tool ranges must be in order, apart, and inside the content. */
export function rangesFit(ranges: readonly Range[], contentLength: number): boolean {
  return ranges.every(
    ({ start, end }, index) => start <= end && end <= (ranges[index + 1]?.start ?? contentLength),
  );
}
