import { byReply, type Trace } from '../../sim/trace/trace.ts';
import { headlineOf } from '../inspector/headline.ts';
import type { Tone } from '../ui/tone.ts';

export interface ReplyRow {
  index: number;
  prompt: string;
  /** The answer's characters, or the chat's where the answer is not known. */
  size: number;
  messages: number;
  /** Infinite for a reply that never finished. */
  longestFreezeMs: number;
  verdict: { words: string; tone: Tone };
}

/** Each reply's figures, and the headline that it would get on its own. */
export function replyRowsOf(trace: Trace): ReplyRow[] {
  const messages = byReply(trace.messages);
  const freezes = byReply(trace.freezes);
  const problems = byReply(trace.verdict.problems);
  const warnings = byReply(trace.verdict.warnings);
  return trace.replies.map((reply, index) => {
    const own = { problems: problems[index] ?? [], warnings: warnings[index] ?? [] };
    const shown = (messages[index] ?? []).reduce((sum, { text }) => sum + text.length, 0);
    return {
      index,
      prompt: reply.prompt,
      size: reply.sourceUnknown ? shown : reply.answer.length,
      messages: reply.messageIds.length,
      longestFreezeMs: (freezes[index] ?? []).reduce(
        (longest, { start, end, unended }) => Math.max(longest, unended ? Infinity : end - start),
        0,
      ),
      verdict: headlineOf({
        ...trace,
        replies: [reply],
        verdict: { ok: own.problems.length === 0, ...own },
        openUntil: reply.doneAt === undefined ? trace.openUntil : undefined,
      }),
    };
  });
}
