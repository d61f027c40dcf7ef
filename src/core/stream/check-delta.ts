import * as v from 'valibot';
import { InputError } from '../input-error.ts';
import { objectOf } from '../json.ts';
import { rangesFit, SHAPES, validate } from '../validate.ts';
import type { ContentDelta, StreamDelta } from './delta.ts';

const metaValue = v.union([v.string(), v.number(), v.pipe(v.boolean(), v.transform(String))]);
const meta = v.optional(v.record(v.string(), v.nullish(metaValue, '')));

const DELTA = v.variant('phase', [
  v.object({
    phase: v.literal('thinking'),
    thinking: v.string(),
    thinkingElapsedMs: v.optional(SHAPES.ms, 0),
    meta,
  }),
  v.object({
    phase: v.picklist(['content', 'final']),
    content: v.string(),
    thinking: v.optional(v.string()),
    thinkingDurationMs: v.optional(SHAPES.ms),
    toolRanges: v.optional(SHAPES.toolRanges),
    cutoff: v.optional(SHAPES.cutoff),
    meta,
  }),
  v.object({
    phase: v.literal('error'),
    // An `Error` in place of its message must not hide the cause.
    error: v.union([
      v.string(),
      v.pipe(
        v.instance(Error),
        v.transform(({ message }) => message),
      ),
    ]),
    cutoff: v.optional(SHAPES.cutoff),
  }),
]);

/** A delta that came from a file or a bot. Throws an `InputError` that names the field at fault. */
export function checkDelta(value: unknown): StreamDelta {
  // Loggers in other languages write null for a field that is absent.
  const fields = Object.entries(objectOf(value)).filter(([, field]) => field !== null);
  const delta = validate(DELTA, Object.fromEntries(fields), 'StreamDelta');
  if ('content' in delta && !rangesFit(delta.toolRanges ?? [], delta.content.length)) {
    throw new InputError('Not a valid StreamDelta: toolRanges must lie in order in the content.');
  }
  return delta;
}

/** A `final` with no text only says that the reply is over, so it gets the text that came before it. */
export function withTextKept(
  delta: StreamDelta,
  before: Pick<ContentDelta, 'content' | 'toolRanges'> | undefined,
): StreamDelta {
  if (delta.phase !== 'final' || /\S/.test(delta.content) || !before?.content) return delta;
  return { ...delta, content: before.content, toolRanges: before.toolRanges };
}
