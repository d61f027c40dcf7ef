import type { Range } from '../../../../core/range.ts';
import { utf8Length } from '../../../../core/text.ts';
import { Reading, type Format, type Opening } from '../../../../sim/markup/reading.ts';
import { matchAt } from '../../../../sim/markup/scan.ts';
import { addLink } from './links.ts';
import { FENCE, fenceAt } from './markdown-fence.ts';
import { atByte, MarkupFault } from './refusal.ts';

const MARKER_OR_ESCAPE = /\\?[_*`[]/g;
const TARGET = /\(([^)]*)\)?/y;

const MARKERS: Record<string, Format> = {
  _: { type: 'italic' },
  '*': { type: 'bold' },
  '`': { type: 'code' },
};

/** `parse_mode: Markdown`. Nothing nests, and nothing can be escaped inside an entity. */
export function readLegacyMarkdown(source: string): Reading {
  const reading = new Reading(source);
  for (let at = 0; at < source.length;) {
    const found = matchAt(MARKER_OR_ESCAPE, source, at);
    const start = found?.index ?? source.length;
    reading.copy(at, start);
    if (!found) break;
    if (found[0].length === 1) {
      at = readEntity(reading, start);
    } else {
      at = start + 2;
      reading.put(source.charAt(start + 1), start, at);
    }
  }
  return reading;
}

function readEntity(reading: Reading, start: number): number {
  const { source } = reading;
  const marker = source.charAt(start);
  const fence = fenceAt(source, start);
  const open = reading.opening(start, fence?.end ?? start + 1);
  const close = findCloser(source, open, fence ? FENCE : marker.replace('[', ']'));
  reading.copy(open.end, close.start);

  const format = fence?.format ?? MARKERS[marker];
  if (format) {
    reading.format(format, open, close);
  } else if (close.start > open.end) {
    const target = matchAt(TARGET, source, close.end);
    close.end += target?.[0].length ?? 0;
    addLink(reading, target?.[1] ?? labelAsTarget(reading, open), open, close);
  }
  return close.end;
}

/**
 * TDLib writes the text over the markup as it goes, and then reads a lone label back from its old
 * place. So `[x.com]` leads to `.comm`: the label has moved left by all the markup before it.
 */
function labelAsTarget({ source, text }: Reading, open: Opening): string {
  const label = source.slice(open.end, open.end + text.length - open.offset);
  if (utf8Length(label) <= open.end - open.offset) return label;
  const shift = utf8Length(source.slice(0, open.end)) - utf8Length(text.slice(0, open.offset));
  return new TextDecoder().decode(new TextEncoder().encode(label).copyWithin(0, shift));
}

function findCloser(source: string, open: Range, closer: string): Range {
  const start = source.indexOf(closer, open.end);
  if (start >= 0) return { start, end: start + closer.length };
  const words = `Can't find end of the entity starting ${atByte(source, open.start)}`;
  throw new MarkupFault('unclosed_entity', words, open, [open]);
}
