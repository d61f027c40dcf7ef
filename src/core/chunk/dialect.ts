import type { Line, Style } from '../format/document.ts';
import type { Budget } from './chunk.ts';

/** A message in the making. Adding a line gives a new draft, so any earlier one is a place to cut. */
export interface Draft {
  /** The message is `body + closing`. */
  readonly body: string;
  readonly closing: string;
  /** What counts against `chunk_size`. */
  readonly length: number;
  readonly entities: number;
  readonly linkTargets: number;
  /** The styles that `closing` closes, outermost first. */
  readonly open: readonly Style[];
  /** Something in the message calls for more escapes than usual. */
  readonly isStrict: boolean;
  readonly line: Line | undefined;
  readonly previous: Draft | undefined;
  readonly lineCount: number;
}

export const EMPTY_DRAFT: Draft = {
  body: '',
  closing: '',
  length: 0,
  entities: 0,
  linkTargets: 0,
  open: [],
  isStrict: false,
  line: undefined,
  previous: undefined,
  lineCount: 0,
};

export interface Limit {
  budget: Budget;
  limit: number;
  used: (draft: Draft) => number;
  /** A quicker test, where `used` is costly. */
  surelyFits?: (draft: Draft) => boolean;
}

/** All that the formatter and the chunker know of a platform. */
export interface Dialect {
  /** Budgets besides `chunk_size`. */
  limits: readonly Limit[];
  /** Long tool output is cut short, since it cannot be collapsed. */
  foldsToolOutput: boolean;
  /** Otherwise the target is shown as text. */
  canLink: (href: string, label: string, chunkSize: number) => boolean;
  /** Every character of the line must add at least 1 to the length. */
  write: (draft: Draft, line: Line) => Draft;
  /** For the message that is still growing. */
  trimEnd: (payload: string) => string;
}

export function writeAll(dialect: Dialect, draft: Draft, lines: readonly Line[]): Draft {
  return lines.reduce((written, line) => dialect.write(written, line), draft);
}

export function linesOf(draft: Draft): Line[] {
  const lines: Line[] = [];
  for (let at: Draft | undefined = draft; at?.line; at = at.previous) lines.push(at.line);
  return lines.reverse();
}

/** The draft as it was with `lineCount` lines. */
export function rewind(draft: Draft, lineCount: number): Draft {
  let at = draft;
  while (at.previous && at.lineCount > lineCount) at = at.previous;
  return at;
}

/** How many of the open styles, from the outermost, can stay open for text in `style`. */
export function keptStyles(open: readonly Style[], style: Style): number {
  let kept = 0;
  while ((open[kept] ?? 0) & style) kept++;
  return kept;
}
