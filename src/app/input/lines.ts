import type { Range } from '../../core/range.ts';

/** A browser lays out all of a text box at once, so the editor shows no more than this. */
const MOST_SHOWN = { characters: 200_000, lines: 5000 };

export interface Line extends Range {
  text: string;
}

export interface SourceMark extends Range {
  kind: 'tool' | 'selected' | 'error' | 'warning' | 'pending';
}

interface Segment extends Range {
  kinds: SourceMark['kind'][];
}

/** The lines that the editor shows, with their offsets in `text`, whatever its line ends are. */
export function shownLines(text: string): Line[] {
  const parts = text.slice(0, MOST_SHOWN.characters).split(/(\r\n?|\n)/, MOST_SHOWN.lines * 2);
  const lines: Line[] = [];
  let start = 0;
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0) lines.push({ text: part, start, end: start + part.length });
    start += part.length;
  }
  return lines;
}

/** A text box counts every line end as one character, where the text may have two. */
export function offsetOfCaret(lines: readonly Line[], caret: number): number {
  let rest = caret;
  for (const line of lines) {
    if (rest <= line.text.length) return line.start + rest;
    rest -= line.text.length + 1;
  }
  return lines.at(-1)?.end ?? 0;
}

export function caretOfOffset(lines: readonly Line[], offset: number): number {
  let caret = 0;
  for (const { text, start, end } of lines) {
    if (offset <= end) return caret + Math.max(0, offset - start);
    caret += text.length + 1;
  }
  return caret;
}

/** A line in pieces, each with the marks that cover it, counted from the line's start. */
export function segmentsOf(
  line: Line,
  marks: readonly SourceMark[],
  breaks: readonly number[],
): Segment[] {
  const touching = marks.filter(({ start, end }) => start <= line.end && end > line.start);
  const inner = [...touching.flatMap(({ start, end }) => [start, end]), ...breaks].filter(
    (offset) => offset > line.start && offset < line.end,
  );
  const starts = [line.start, ...new Set(inner)].sort((a, b) => a - b);
  return starts.map((start, index) => ({
    start: start - line.start,
    end: (starts[index + 1] ?? line.end) - line.start,
    kinds: touching
      .filter((mark) => mark.start <= start && mark.end > start)
      .map(({ kind }) => kind),
  }));
}
