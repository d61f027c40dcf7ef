/** What the chunker adds to the model's own text: notes, the footer and the quote of the thinking. */

import { isBlank, printable } from '../format/characters.ts';
import { addedSpan, BOLD, createLine, ITALIC, textOf } from '../format/document.ts';
import type { Line, Quote, Role, Style } from '../format/document.ts';
import type { IncrementalParser } from '../format/incremental-parser.ts';
import { maskSecrets } from '../secrets/find.ts';
import type { ReplyMeta } from '../stream/delta.ts';
import { formatDuration } from '../units.ts';
import { fill, type Words } from '../words.ts';
import type { ReplyText } from './chunk.ts';
import { EMPTY_MESSAGE, writeAll, type PartialMessage } from './dialect.ts';
import { fillFooter } from './footer.ts';
import { clipToMessage, Room } from './room.ts';

/** Its `start` is one that no quote of the document can have. */
export const THINKING_QUOTE: Quote = { start: -1, expandable: true, literal: false };

export const DRAFT_THINKING: Quote = { ...THINKING_QUOTE, isPassing: true };

function literalLines(text: string, style: Style, role: Role): Line[] {
  const rows = printable(text).split(/[\r\n]+/);
  return rows
    .filter((row) => !isBlank(row))
    .map((row, index) =>
      createLine([addedSpan(row.trim(), 0, style)], { breaks: index === 0 ? 2 : 1, role }),
    );
}

export function noteLines(note: string): Line[] {
  return literalLines(note, ITALIC, 'text');
}

export function footerLines(template: string, fields: ReplyMeta): Line[] {
  return literalLines(fillFooter(template, fields), 0, 'footer');
}

export function truncationNote(omitted: number, words: Words): Line {
  const text = `(${fill(words.truncated, 'count', omitted)})`;
  return createLine([addedSpan(text)], { breaks: 2 });
}

/** Heads the quote of the thinking: with its duration once that is known. */
export function thinkingTitle(words: Words, durationMs?: number): Line {
  const text =
    durationMs === undefined
      ? words.thinking
      : fill(words.thought, 'duration', formatDuration(durationMs));
  return createLine([addedSpan(text, 0, BOLD)], { quote: THINKING_QUOTE });
}

export function windowMark(quote?: Quote): Line {
  return createLine([addedSpan('…')], { quote, breaks: quote ? 1 : 2 });
}

const LONGEST_THOUGHT = 300;

/** The fixed quote that heads message 1: the duration, then the start of the thinking. */
export class ThoughtQuote {
  private readonly room: Room;
  private readonly parser: IncrementalParser;
  private readonly words: Words;
  private last = { text: '', durationMs: NaN, message: EMPTY_MESSAGE };

  constructor({ dialect, size }: Room, parser: IncrementalParser, words: Words) {
    this.room = new Room(dialect, Math.min(LONGEST_THOUGHT, Math.floor(size / 4)));
    this.parser = parser;
    this.words = words;
  }

  /** Returns the same object for as long as the thought is the same, so that pages can be kept. */
  messageFor(thought: ReplyText['thought']): PartialMessage {
    if (!thought) return EMPTY_MESSAGE;
    const { text, durationMs } = thought;
    if (text !== this.last.text || durationMs !== this.last.durationMs) {
      this.last = { text, durationMs, message: this.write(text, durationMs) };
    }
    return this.last.message;
  }

  private write(text: string, durationMs: number): PartialMessage {
    // Markers take up source but no room, so twice the room is read.
    const content = maskSecrets(text, { open: true }).slice(0, 2 * LONGEST_THOUGHT);
    const partial = content.length === 2 * LONGEST_THOUGHT;
    const { lines } = this.parser.read({ content, partial });
    const words = lines.map(({ spans }) => textOf(spans).trim()).join(' ');
    const start = words ? [createLine([addedSpan(words)], { quote: THINKING_QUOTE })] : [];
    const clipped = clipToMessage([thinkingTitle(this.words, durationMs), ...start], this.room);
    return writeAll(this.room.dialect, EMPTY_MESSAGE, clipped);
  }
}
