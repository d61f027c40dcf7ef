import type { Range } from '../../core/range.ts';
import type { Entity } from '../rich-text.ts';
import { MappedText } from './mapped-text.ts';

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
