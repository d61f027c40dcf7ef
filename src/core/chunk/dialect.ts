import type { Line, Structures, Style } from '../format/document.ts';
import type { PlatformSettings } from '../settings/schema.ts';
import type { Budget } from './chunk.ts';

/** A message being written. Each added line gives a new one, so a cut can go back to any line. */
export interface PartialMessage {
  /** The message is `body + closing`, unless its dialect has `assemble`. */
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
  readonly previous: PartialMessage | undefined;
  readonly lineCount: number;
}

export const EMPTY_MESSAGE: PartialMessage = {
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
  /** What the reason for a cut calls it, unless the budget is a setting. */
  name?: string;
  limit: number;
  used: (message: PartialMessage) => number;
  /** A quicker test, where `used` is costly. */
  surelyFits?: (message: PartialMessage) => boolean;
}

/** All that the formatter and the chunker know of a platform. */
export interface Dialect {
  /** Such as `Telegram HTML`. */
  name: string;
  /** Marks its chunks and calls, where it is not its platform's usual dialect. */
  id?: string;
  /** Takes the place of `chunk_size` and `last_chunk_size`. */
  size?: Pick<Limit, 'budget' | 'limit'>;
  /** What it draws natively. The parser lays the rest out as text. */
  draws?: Structures;
  /** It has a form of its own for reasoning in a draft. */
  drawsDraftThinking?: boolean;
  /** The whole reply goes on in this dialect if a message is refused. */
  fallback?: Dialect;
  /** Budgets besides `chunk_size`. */
  limits: readonly Limit[];
  /** Long tool output is cut short, since it cannot be collapsed. */
  foldsToolOutput: boolean;
  /** Whether the platform can link to a target. If not, the target is shown as text. */
  canLink: (href: string, label: string, chunkSize: number) => boolean;
  /** Every character of the line must add at least 1 to the length. */
  write: (message: PartialMessage, line: Line) => PartialMessage;
  /** Tidies the end of the last message, which may still grow. */
  trimEnd?: (payload: string) => string;
  /** Makes the payload, where that needs all of the message's lines at once. */
  assemble?: (message: PartialMessage) => string;
}

/** The longest message, as `PartialMessage.length` counts. */
export function sizeOf({ size }: Dialect, settings: PlatformSettings): number {
  return size?.limit ?? settings.chunk_size;
}

export function writeAll(
  dialect: Dialect,
  message: PartialMessage,
  lines: readonly Line[],
): PartialMessage {
  return lines.reduce((written, line) => dialect.write(written, line), message);
}

export function linesOf(message: PartialMessage): Line[] {
  const lines: Line[] = [];
  for (let at: PartialMessage | undefined = message; at?.line; at = at.previous)
    lines.push(at.line);
  return lines.reverse();
}

/** The message as it was when it had `lineCount` lines. */
export function rewind(message: PartialMessage, lineCount: number): PartialMessage {
  let at = message;
  while (at.previous && at.lineCount > lineCount) at = at.previous;
  return at;
}

/** How many of the open styles, from the outermost, can stay open for text in `style`. */
export function keptStyles(open: readonly Style[], style: Style): number {
  let kept = 0;
  while ((open[kept] ?? 0) & style) kept++;
  return kept;
}
