import type { Range } from '../../core/range.ts';

export interface Edit extends Range {
  text: string;
}

export function replace({ start, end }: Range, text: string): Edit {
  return { start, end, text };
}

export function insert(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

export function textAt(source: string, { start, end }: Range): string {
  return source.slice(start, end);
}

/** Puts a backslash before each character of a Markdown marker. */
export function escapeMarker(source: string, marker: Range): Edit {
  return replace(marker, textAt(source, marker).replace(/./g, '\\$&'));
}

/** An edit that overlaps an earlier one is left out. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = '';
  let at = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    if (start < at) continue;
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}

/** Where a character lies after such a series of edits, unless one of them replaced it. */
export function offsetAfter(edits: readonly Edit[], offset: number): number | undefined {
  let at = offset;
  for (const { start, end, text } of edits) {
    if (start <= at && at < end) return undefined;
    if (end <= at) at += text.length - (end - start);
  }
  return at;
}

/** Where a range lay before a series of edits, each made to the result of the one before. */
export function rangeBefore(edits: readonly Edit[], range: Range): Range {
  return edits.reduceRight<Range>(({ start, end }, edit) => {
    const editEnd = edit.start + edit.text.length;
    const shift = edit.end - editEnd;
    const from = start >= editEnd ? start + shift : Math.min(start, edit.start);
    const to = end > edit.start ? Math.max(end + shift, edit.end) : end;
    return { start: from, end: Math.max(from, to) };
  }, range);
}
