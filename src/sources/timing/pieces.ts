import type { Step, Take } from './take.ts';

const TOKEN_LENGTH = 4;
/** The API sends a few tokens at a time. The interval is a guess. */
const PIECES_PER_SECOND = 15;
/** Past this many, pieces grow instead, so that a huge input does not become millions of them. */
const MOST_PIECES = 50_000;

function wholeLength({ whole, change }: Step): number {
  return whole ? ((change?.content ?? change?.thinking)?.add.length ?? 0) : 0;
}

export function pieceLengthFor(takes: readonly Take[], charsPerSecond: number): number {
  const total = takes
    .flatMap(({ steps }) => steps)
    .reduce((sum, step) => sum + wholeLength(step), 0);
  return Math.ceil(Math.max(TOKEN_LENGTH, charsPerSecond / PIECES_PER_SECOND, total / MOST_PIECES));
}

/** The offset itself, or the next one if it lies inside a surrogate pair. */
export function characterEnd(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
}

/** Cuts text that was logged whole into the pieces that a model would stream. */
export function toPieces(step: Step, pieceLength: number): Step[] {
  const { change, input } = step;
  const field = change?.content ? 'content' : 'thinking';
  const splice = change?.[field];
  if (!change || !splice || change.toolRanges || wholeLength(step) <= pieceLength) return [step];
  const { keep, add } = splice;
  const pieces: Step[] = [];
  for (let from = 0, to = 0; from < add.length; from = to) {
    to = characterEnd(add, Math.min(from + pieceLength, add.length));
    const read = input && input.start + Math.round(((input.end - input.start) * to) / add.length);
    pieces.push({
      ...(to === add.length && step),
      change: {
        ...(from === 0 ? change : { phase: change.phase }),
        [field]: { keep: keep + from, add: add.slice(from, to) },
      },
      input: input && { start: input.start, end: read ?? input.end },
    });
  }
  return pieces;
}
