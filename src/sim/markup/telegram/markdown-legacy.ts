import type { Range } from '../../../core/range.ts';
import { Reading, type Format } from '../reading.ts';
import { matchAt } from '../scan.ts';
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
    addLink(reading, target?.[1] ?? source.slice(open.end, close.start), open, close);
  }
  return close.end;
}

function findCloser(source: string, open: Range, closer: string): Range {
  const start = source.indexOf(closer, open.end);
  if (start >= 0) return { start, end: start + closer.length };
  const words = `Can't find end of the entity starting ${atByte(source, open.start)}`;
  throw new MarkupFault('unclosed_entity', words, open, [open]);
}
