import type { Platform } from '../../../core/platform.ts';
import type { ToolRange } from '../../../core/stream/delta.ts';
import { defaultSettings } from '../../../library/settings/resolve.ts';
import { parseDiscord } from '../../../platforms/discord/mock/markup/parse.ts';
import { MOCKS } from '../../../platforms/mocks.ts';
import type { RichText } from '../../rich-text.ts';
import { buildTrace } from '../../trace/build-trace.ts';
import type { ChatChange, RunLog, TraceCall, Verdict } from '../../trace/trace.ts';

export const ORIGIN: RunLog['origin'] = {
  format: 'deltas',
  label: 'a script',
  timing: 'recorded',
  notes: [],
  shortenedGaps: [],
};

export const SOURCE_END = 10_000;

interface ChatOptions {
  platform?: Platform;
  thinking?: string;
  toolRanges?: ToolRange[];
  /** The reply ends in an error. */
  breaksOff?: boolean;
}

/** A log of one reply, whose whole text comes at 1 s and which ends at `SOURCE_END`. */
export function replyLog(content: string, options: ChatOptions = {}): RunLog {
  const { platform = 'telegram', thinking, toolRanges = [] } = options;
  const arrivals: RunLog['replies'][number]['arrivals'] = [
    { at: 500, phase: 'thinking', thinking: { keep: 0, add: thinking ?? '' } },
    {
      at: 1000,
      phase: 'content',
      content: { keep: 0, add: content },
      toolRanges: { keep: 0, add: toolRanges },
    },
    { at: SOURCE_END, phase: options.breaksOff ? 'error' : 'final' },
  ];
  const replies = [{ prompt: '', startAt: 0, arrivals, cuts: [], undelivered: [] }];
  const lists = { calls: [], decisions: [], phases: [], changes: [], budgets: [] };
  return { platform, settings: defaultSettings(), origin: ORIGIN, replies, ...lists };
}

/** Adds a call that takes 100 ms, and gives its index. */
export function addCall(log: RunLog, call: Partial<TraceCall> & { at: number }): number {
  const request = { method: 'POST', path: '/', body: {} };
  const usual = { doneAt: call.at + 100, reply: 0, payload: '', status: 200, nth: 1, request };
  return log.calls.push({ kind: 'send', ...usual, ...call }) - 1;
}

/** Adds a call made at `at` and the change that it makes 50 ms later. Without `messageId` it is a send. */
export function write(
  log: RunLog,
  at: number,
  shown: string | RichText,
  messageId?: number,
): number {
  const payload = typeof shown === 'string' ? shown : shown.text;
  const plain =
    log.platform === 'discord' ? parseDiscord(payload) : { text: payload, entities: [] };
  const content = {
    payload,
    length: payload.length,
    ...(typeof shown === 'string' ? plain : shown),
  };
  const kind = messageId === undefined ? 'send' : 'edit';
  const call = addCall(log, { at, kind, payload });
  const id = messageId ?? call;
  const change: ChatChange = { at: at + 50, reply: 0, call, kind, messageId: id, content };
  log.changes.push(change);
  return id;
}

export const traceOf = (log: RunLog) => buildTrace(log, MOCKS[log.platform]);

/** The verdict on a bot that sends `messages` once the reply has ended. */
export function verdictOn(
  content: string,
  messages: (string | RichText)[],
  options?: ChatOptions,
): Verdict {
  const log = replyLog(content, options);
  for (const [index, message] of messages.entries()) write(log, SOURCE_END + index * 100, message);
  return traceOf(log).verdict;
}

export function kindsOf({ problems }: Verdict): string[] {
  return [...new Set(problems.map(({ kind }) => kind))].sort();
}

/** A message that opens with `quote` as a block quote. */
export function quoting(quote: string, rest = ''): RichText {
  const entities = [{ type: 'expandable_blockquote' as const, offset: 0, length: quote.length }];
  return { text: rest ? `${quote}\n\n${rest}` : quote, entities };
}
