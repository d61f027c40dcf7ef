/** What the chunker adds to the model's own text. */

import { isBlank, printable } from '../format/characters.ts';
import { addedSpan, BOLD, createLine, ITALIC } from '../format/document.ts';
import type { Line, Quote, Role, Style } from '../format/document.ts';
import type { ReplyMeta } from '../stream/delta.ts';
import { formatDuration } from '../units.ts';

/** No quote of the document starts here. */
export const THINKING_QUOTE: Quote = { start: -1, expandable: true, literal: false };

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
  const text = template.replace(/\{([\w.-]+)\}/g, (_, name: string) =>
    Object.hasOwn(fields, name) ? String(fields[name] ?? '') : '',
  );
  return literalLines(text, 0, 'footer');
}

export function truncationNote(omitted: number): Line {
  const text = `(response truncated — ${omitted} characters omitted)`;
  return createLine([addedSpan(text)], { breaks: 2 });
}

/** Heads the quote of the thinking: with its duration once that is known. */
export function thinkingTitle(durationMs?: number): Line {
  const text = durationMs === undefined ? 'Thinking…' : `Thought for ${formatDuration(durationMs)}`;
  return createLine([addedSpan(text, 0, BOLD)], { quote: THINKING_QUOTE });
}

export function windowMark(quote?: Quote): Line {
  return createLine([addedSpan('…')], { quote, breaks: quote ? 1 : 2 });
}
