import type { Range } from '../../core/range.ts';
import { answerOf } from '../../core/recording/snapshot.ts';
import { describeCutoff } from '../../core/stream/ending-note.ts';
import { countOf } from '../../core/units.ts';
import { skip } from '../markup/scan.ts';
import { quoted } from '../quoted.ts';
import { codeIn } from '../rich-text.ts';
import type { MessageState } from '../trace/history.ts';
import {
  MOST_OF_A_KIND,
  PROBLEM_KINDS,
  WARNING_KINDS,
  type MessageContent,
  type Problem,
  type RunLog,
  type Finding,
  type Verdict,
  type Warning,
} from '../trace/trace.ts';
import type { MockRow } from '../world/mock.ts';
import { earlyRetriesOf, floodsOf, plainFallbacksOf, refusedPayloadsOf } from './calls.ts';
import { compare, type Comparison } from './compare-text.ts';
import { blankOut } from './expected.ts';
import { withLeftovers } from './leftovers.ts';
import { inMessage, inChat, type AlignedReply } from './aligned-reply.ts';

const FENCE = '```';

/** The offset of a fence that opens or closes nothing and so shows as typed, else -1. */
function strayFenceIn(content: MessageContent): number {
  const fences = content.payload.match(/(?<![\\`])`{3,}/g) ?? [];
  if (fences.length % 2 === 0) return -1;
  return blankOut(content.text, codeIn(content)).indexOf(FENCE);
}

/** Where a platform accepts any Markdown, a code block cut in two is found only in what it shows. */
function brokenFencesOf({ source, pages }: AlignedReply): Problem[] {
  if (!source.expected.pieces.some(({ kind }) => kind === 'indent')) return [];
  return pages.flatMap(({ message }, index) => {
    const start = strayFenceIn(message.content);
    if (start < 0) return [];
    const why = `Message ${index + 1} holds only one end of a code block, so its code shows as prose with a stray fence.`;
    const where = inMessage(message, { start, end: start + FENCE.length });
    return [{ kind: 'invalid_payload' as const, ...where, why }];
  });
}

/** What a bot that folds tool output must still show of a result. */
const FIRST_TEN_LINES = /(?:[^\n]*\n?){10}/y;

/**
 * The tool calls and results that `tool_output` promises, in offsets. Someone else's bot, which
 * logs no phases, never saw the settings and may show what it likes.
 */
function promisedToolActivity(
  { snapshot, source, messages }: AlignedReply,
  log: RunLog,
  { foldsToolOutput }: MockRow,
): Range[] {
  const { platform, settings, phases } = log;
  if (phases.length === 0) return [];
  const { tool_output, tool_output_scope, max_chunks } = settings[platform];
  // At the cap, tool activity yields to the answer.
  const hasYielded =
    max_chunks > 0 &&
    (messages.length >= max_chunks || source.isTruncated || messages.some(omitsTools));
  const marked = new Set(snapshot.toolRanges.map(({ start }) => start));
  return source.expected.tools.flatMap(({ kind, start, end, waiting }) => {
    const asked = marked.has(start) || tool_output_scope === 'all' ? tool_output : 'full';
    const level = hasYielded ? 'off' : asked;
    if (kind === 'call') return level === 'off' && !waiting ? [] : [{ start, end }];
    if (level !== 'full') return [];
    const fold = foldsToolOutput ? skip(FIRST_TEN_LINES, source.content, start) : end;
    return [{ start, end: Math.min(fold, end) }];
  });
}

/** Whether a message says that tool activity made room for the answer. */
function omitsTools({ content }: MessageState): boolean {
  return /^\(tool output omitted\b.*\)$/m.test(content.text);
}

function rawMarkupOf(aligned: AlignedReply, { rawMarkdown }: Comparison): Warning[] {
  const html = aligned.pages.flatMap(({ start, rawHtml }) =>
    rawHtml ? { start: start + rawHtml.range.start, end: start + rawHtml.range.end } : [],
  );
  const [first] = html.length > 0 ? html : rawMarkdown;
  const where = first && inChat(aligned, first);
  const message = aligned.messages.find(({ id }) => id === where?.shown?.messageId);
  if (!where?.shown || !message) return [];
  const example = quoted(message.content.text.slice(where.shown.start, where.shown.end));
  const why =
    html.length > 0
      ? `The chat shows HTML as typed, such as ${example}. It was escaped, or sent where HTML is not parsed, as without a parse mode.`
      : `The chat shows Markdown as typed, such as ${example}.`;
  return [{ kind: 'raw_markup', ...where, why }];
}

function sourceErrorOf({ reply, arrivals, sourceEnd, snapshot, copies }: AlignedReply): Warning[] {
  const last = arrivals.at(-1);
  if (reply.sourceUnknown) return [];
  const warning = { kind: 'source_error', at: sourceEnd } as const;
  if (last?.phase === 'final') {
    if (last.cutoff)
      return [{ ...warning, why: `The answer is not whole: ${describeCutoff(last.cutoff)}.` }];
    const isEmpty = copies.length === 0 && answerOf(snapshot).trim() === '';
    return isEmpty ? [{ ...warning, why: 'The run gave no answer.' }] : [];
  }
  if (last?.phase === 'error') {
    return [{ ...warning, why: `The source failed: ${last.error ?? 'Unknown error'}` }];
  }
  return reply.abortedAt === undefined
    ? [{ ...warning, why: 'The stream stopped without a final text or an error.' }]
    : [{ ...warning, at: reply.abortedAt, why: 'The reply was interrupted.' }];
}

function truncationOf({ truncation, messages, source: { expected } }: AlignedReply): Warning[] {
  if (!truncation) {
    const noted = expected.tools.length > 0 ? messages.findLast(omitsTools) : undefined;
    if (!noted) return [];
    const { at, call } = inMessage(noted);
    return [
      { kind: 'truncated', at, call, why: 'Tool output was left out, and the chat says so.' },
    ];
  }
  const { message, omitted, source } = truncation;
  const { at, call } = inMessage(message);
  const why = `The last ${countOf(omitted, 'character')} of the reply were left out, and the chat says so.`;
  return [{ kind: 'truncated', at, call, source, why }];
}

function worstFirst<Kind>(kinds: readonly Kind[], findings: Finding<Kind>[]): Finding<Kind>[] {
  const inTime = findings.sort((a, b) => a.at - b.at);
  return kinds.flatMap((kind) =>
    inTime.filter((each) => each.kind === kind).slice(0, MOST_OF_A_KIND),
  );
}

/** Judges the chat by the text of the source and the calls on the wire, never by what the bot says. */
export function judge(log: RunLog, replies: readonly AlignedReply[], mock: MockRow): Verdict {
  const { calls } = log;
  const onTheWire = [...earlyRetriesOf(calls, mock), ...refusedPayloadsOf(calls)];
  const problems = onTheWire.filter(({ reply = 0 }) => !replies[reply]?.isOpen);
  const warnings = [...floodsOf(calls), ...plainFallbacksOf(calls)];
  for (const [reply, aligned] of replies.entries()) {
    if (aligned.isOpen) continue;
    const comparison = compare(aligned, promisedToolActivity(aligned, log, mock));
    const found = withLeftovers(aligned, comparison.differences, calls);
    const fences = mock.acceptsAnyMarkup ? brokenFencesOf(aligned) : [];
    for (const problem of [...found, ...fences]) problems.push({ ...problem, reply });
    const own = [sourceErrorOf(aligned), truncationOf(aligned), rawMarkupOf(aligned, comparison)];
    for (const warning of own.flat()) warnings.push({ ...warning, reply });
  }
  return {
    ok: problems.length === 0,
    problems: worstFirst(PROBLEM_KINDS, problems),
    warnings: worstFirst(WARNING_KINDS, warnings),
  };
}
