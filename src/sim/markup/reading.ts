import { partitionPoint, type Range } from '../../core/range.ts';
import type { Entity } from '../rich-text.ts';

/** A stretch of the source, and where in the text is what it became. */
interface Piece extends Range {
  at: number;
  length: number;
  verbatim: boolean;
}

/** Text built from a source, left to right, that can say where each of its characters came from. */
export class MappedText {
  readonly source: string;
  text = '';
  readonly #pieces: Piece[] = [];

  constructor(source: string) {
    this.source = source;
  }

  copy(start: number, end: number): void {
    if (end <= start) return;
    this.#pieces.push({ start, end, at: this.text.length, length: end - start, verbatim: true });
    this.text += this.source.slice(start, end);
  }

  /** Adds text that the source spells otherwise, as by an escape. */
  put(text: string, start: number, end: number): void {
    if (text === '') return;
    this.#pieces.push({ start, end, at: this.text.length, length: text.length, verbatim: false });
    this.text += text;
  }

  /** The part of the source that gave this part of the text. */
  sourceRange({ start, end }: Range): Range {
    const first = this.#sourceOfUnit(start);
    return { start: first.start, end: end > start ? this.#sourceOfUnit(end - 1).end : first.start };
  }

  /** How much text the source had given before this offset. */
  textOffset(sourceOffset: number): number {
    const piece = this.#lastPiece(({ start }) => start <= sourceOffset);
    if (!piece) return 0;
    if (sourceOffset >= piece.end) return piece.at + piece.length;
    return piece.at + (piece.verbatim ? sourceOffset - piece.start : 0);
  }

  #sourceOfUnit(offset: number): Range {
    const piece = this.#lastPiece(({ at }) => at <= offset);
    const end = piece?.end ?? 0;
    if (!piece || offset >= this.text.length) return { start: end, end };
    if (!piece.verbatim) return piece;
    const start = piece.start + offset - piece.at;
    return { start, end: start + 1 };
  }

  #lastPiece(isReached: (piece: Piece) => boolean): Piece | undefined {
    return this.#pieces[partitionPoint(this.#pieces, isReached) - 1];
  }
}

/** The text with each match of a global pattern replaced by what it stands for. */
export function decoded(
  text: string,
  pattern: RegExp,
  decode: (match: RegExpExecArray) => string,
): MappedText {
  const result = new MappedText(text);
  let at = 0;
  for (const match of text.matchAll(pattern)) {
    result.copy(at, match.index);
    at = match.index + match[0].length;
    result.put(decode(match), match.index, at);
  }
  result.copy(at, text.length);
  return result;
}

export function without(pattern: RegExp, text: string): MappedText {
  return decoded(text, pattern, () => '');
}

/** An entity without its place. */
export type Format = Omit<Entity, 'offset' | 'length'>;

/** A marker in the source, and the length of the text when it was met. */
export interface Opening extends Range {
  offset: number;
}

/** An entity, and the markup that made it. */
export interface Span {
  entity: Entity;
  open: Range;
  close: Range;
}

interface DroppedLink {
  target: string;
  reason: string;
  range: Range;
}

/** What a parser makes of markup, with every place kept, so that the debugger can point at it. */
export class Reading extends MappedText {
  readonly spans: Span[] = [];
  readonly droppedLinks: DroppedLink[] = [];

  opening(start: number, end: number): Opening {
    return { start, end, offset: this.text.length };
  }

  /** Formats all the text since `open`, if there is any. */
  format(format: Format, open: Opening, close: Range): void {
    const length = this.text.length - open.offset;
    if (length === 0) return;
    const { type, ...details } = format;
    this.spans.push({ entity: { type, offset: open.offset, length, ...details }, open, close });
  }
}

/** A span's markup, from its opening marker to its closing one. */
export function outerRange({ open, close }: Pick<Span, 'open' | 'close'>): Range {
  return { start: open.start, end: close.end };
}
