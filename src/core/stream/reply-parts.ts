/**
 * A reply that makes way for a bot's own message is shown in parts: one above that message, and the
 * next below it. Each part is a run of the machine. A later part is given the whole text with what
 * stands above blanked out, so that an offset means the same in every part:
 *
 *     the reply     Let me look.⏎⏎● Bash ls⏎⎿ a.txt⏎⏎One file.
 *     above         Let me look.⏎⏎● Bash ls
 *     below         ⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⏎⎿ a.txt⏎⏎One file.
 */

import type { Composer } from '../chunk/chunk.ts';
import type { Range } from '../range.ts';
import { commonPrefixLength } from '../recording/snapshot.ts';
import { overwrite } from '../secrets/find.ts';
import type { ToolRange } from './delta.ts';
import type { ReplyResult } from './events.ts';

export interface MarkedText {
  content: string;
  toolRanges: readonly ToolRange[];
}

export function upTo({ content, toolRanges }: MarkedText, end: number): MarkedText {
  const ranges = toolRanges.filter((range) => range.end <= end);
  return { content: content.slice(0, end), toolRanges: ranges };
}

const FENCE = /^[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})(.*)/;

/** Where the text's last block begins, and whether that is a code block without its closing fence. */
function lastBlockOf(text: string): { start: number; isInFence: boolean } {
  let start = 0;
  let offset = 0;
  let opening = '';
  for (const line of text.split('\n')) {
    const [, fence = '', info = ''] = FENCE.exec(line) ?? [];
    const next = offset + line.length + 1;
    if (opening) {
      if (fence.startsWith(opening) && info.trim() === '') [opening, start] = ['', next];
    } else if (fence) [opening, start] = [fence, offset];
    else if (line.trim() === '' && next <= text.length) start = next;
    offset = next;
  }
  return { start: Math.min(start, text.length), isInFence: opening !== '' };
}

/**
 * Where the part above ends: at the end of the text, unless that is inside a code block, a table or
 * a marker. The rest of those could not be read by itself, so their whole block moves below.
 */
export function breakOffset({ content, toolRanges }: MarkedText, composer: Composer): number {
  const proseStart = toolRanges.at(-1)?.end ?? 0;
  const { start, isInFence } = lastBlockOf(content.slice(proseStart));
  const block = content.slice(proseStart + start);
  const payloads = (partial: boolean): string =>
    JSON.stringify(composer.compose({ content: block, partial }).chunks.map((c) => c.payload));
  const isOpen = isInFence || /^[ \t>]*\|/m.test(block) || payloads(true) !== payloads(false);
  return isOpen ? proseStart + start : content.length;
}

/** For each call, in order, its result with the line break before it. */
function resultsByCall({ toolRanges }: MarkedText): (Range | undefined)[] {
  return toolRanges.flatMap(({ kind, end }, index) => {
    const next = toolRanges[index + 1];
    return kind === 'call'
      ? [next?.kind === 'result' ? { start: end, end: next.end } : undefined]
      : [];
  });
}

/** The results that have come since `earlier`, for calls that it already had. */
function lateResults(earlier: MarkedText, text: MarkedText): Range[] {
  const results = resultsByCall(text);
  return resultsByCall(earlier).flatMap((known, call) => (known ? [] : (results[call] ?? [])));
}

/** Where an offset lies once the ranges have been inserted. */
function shifted(offset: number, inserted: readonly Range[]): number {
  return inserted.reduce((at, { start, end }) => (start < at ? at + end - start : at), offset);
}

/** How far back a word that the break cut in two is looked for. */
const LONGEST_WORD = 40;

/** Where the text begins to differ from what stands above, as an offset in `above`. */
function resumeOffset({ content: above, toolRanges }: MarkedText, content: string): number {
  const same = commonPrefixLength(above, content);
  const proseStart = toolRanges.findLast(({ end }) => end <= same)?.end ?? 0;
  if (same < above.length) {
    // The source has rewritten what stands above, so the reader gets it again from that block on.
    return proseStart + lastBlockOf(above.slice(proseStart, same)).start;
  }
  const tail = above.slice(Math.max(proseStart, same - LONGEST_WORD));
  const cutWord =
    /^[\p{Ll}\d]/u.test(content.slice(same, same + 2)) && /(?<=^|\s)[\p{L}\d]+$/u.exec(tail);
  return cutWord ? same - cutWord[0].length : same;
}

/** The text with what stands above blanked out. A late result of a call up there is still shown. */
export function below(above: MarkedText, text: MarkedText): MarkedText {
  const late = lateResults(above, text);
  const withoutLate = overwrite(text.content, late, () => '');
  const resumeAt = shifted(resumeOffset(above, withoutLate), late);
  const blanked = [{ end: 0 }, ...late].map(({ end }, index) => ({
    start: end,
    end: Math.min(late[index]?.start ?? resumeAt, resumeAt),
  }));
  const lateEnds = new Set(late.map(({ end }) => end));
  return {
    content: overwrite(text.content, blanked, (length) => '\n'.repeat(length)),
    toolRanges: text.toolRanges.filter(({ end }) => end > resumeAt || lateEnds.has(end)),
  };
}

export interface FinishedPart {
  result: ReplyResult;
  /** The reply's text up to the end of this part, as it was then. */
  text: MarkedText;
}

/** The result of the whole reply, from those of the parts above and of the last. */
export function joinParts(earlier: readonly FinishedPart[], last: FinishedPart): ReplyResult {
  const joined: ReplyResult = {
    ...last.result,
    text: last.text.content,
    messageIds: [],
    undelivered: [],
    cuts: [],
    warnings: [],
    omitted: 0,
  };
  for (const { result, text } of [...earlier, last]) {
    const late = lateResults(text, last.text);
    const firstChunk = joined.messageIds.length;
    for (const lost of result.undelivered) {
      const rest = lost.text.replace(/^\n+/, '');
      const start = lost.source.start + lost.text.length - rest.length;
      const source = { start: shifted(start, late), end: shifted(lost.source.end, late) };
      joined.undelivered.push({ ...lost, chunk: firstChunk + lost.chunk, source, text: rest });
    }
    joined.cuts.push(...result.cuts.map((cut) => ({ ...cut, offset: shifted(cut.offset, late) })));
    joined.messageIds.push(...result.messageIds);
    joined.warnings.push(...result.warnings);
    joined.omitted += result.omitted;
  }
  return joined;
}
