// A payload as its platform reads it. Preview draws the mock's reading, never the formatter's intent.
import { messageOf } from '../../core/input-error.ts';
import type { Platform } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import type { RichText } from '../../sim/rich-text.ts';
import { isVerbatim, type Match } from './align.ts';

export interface ReadPayload {
  content: RichText;
  /** From what the reader sees to the payload. A match of another length is an escape. */
  matches: Match[];
  /** The platform's error, where it refuses the payload. */
  refusal?: string;
}

function matchesOf(length: number, sourceRange: (range: Range) => Range): Match[] {
  const matches: Match[] = [];
  for (let start = 0; start < length; start++) {
    const from = { start, end: start + 1 };
    const next = { from, to: { ...sourceRange(from) } };
    const last = matches.at(-1);
    const goesOn = last?.to.end === next.to.start && isVerbatim(last) && isVerbatim(next);
    // The characters of one escape or token all have the same source.
    if (last && (goesOn || next.to.start < last.to.end)) {
      last.from.end = from.end;
      last.to.end = Math.max(last.to.end, next.to.end);
    } else {
      matches.push(next);
    }
  }
  return matches;
}

function read(platform: Platform, payload: string, dialect?: string): ReadPayload {
  try {
    const { message, sourceRange } = MOCKS[platform].read(payload, dialect);
    return { content: message, matches: matchesOf(message.text.length, sourceRange) };
  } catch (error) {
    return { content: { text: '', entities: [] }, matches: [], refusal: messageOf(error) };
  }
}

const MOST_REMEMBERED = 200;
const remembered = new Map<string, ReadPayload>();

/** A keystroke changes one message. The others get the same object, and are not drawn again. */
export function readPayload(platform: Platform, payload: string, dialect?: string): ReadPayload {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const key = `${platform} ${dialect} ${payload}`;
  const result = remembered.get(key) ?? read(platform, payload, dialect);
  remembered.set(key, result);
  return result;
}

export interface PayloadPart extends Range {
  kind: 'text' | 'markup' | 'escape';
}

/** The whole payload in parts. Markup is whatever gives the reader no character. */
export function partsOf(payload: string, matches: readonly Match[]): PayloadPart[] {
  const parts: PayloadPart[] = [];
  let at = 0;
  for (const match of matches) {
    if (match.to.start > at) parts.push({ kind: 'markup', start: at, end: match.to.start });
    parts.push({ kind: isVerbatim(match) ? 'text' : 'escape', ...match.to });
    at = match.to.end;
  }
  const rest = {
    kind: matches.length > 0 ? 'markup' : 'text',
    start: at,
    end: payload.length,
  } as const;
  return at < payload.length ? [...parts, rest] : parts;
}
