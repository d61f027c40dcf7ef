/**
 * What stood between a reply's text and its reader, and when. Each hold-up comes from the decision
 * or the call that caused it, and names the setting that would shorten it.
 */

import { partitionPoint, type Range } from '../../core/range.ts';
import type { Arrival } from '../../core/recording/recording.ts';
import type { ToolRange } from '../../core/stream/delta.ts';
import { ruleOf } from '../../core/stream/strategies.ts';
import { countOf } from '../../core/units.ts';
import type { ReplyHistory } from './history.ts';
import { byReply, isAccepted, type Freeze, type RunLog, type TraceCall } from './trace.ts';

export interface Blame extends Required<Pick<Freeze, 'cause' | 'title'>>, Pick<Freeze, 'setting'> {
  /** Ends the sentence "For 3 s of it, …". */
  reason: string;
}

/** Where hold-ups overlap, the first of these takes the blame. */
const RANKS = { strategy: 0, flood: 1, headers: 2, others: 3, call: 4, wait: 5, typing: 6 };

export interface HoldUp extends Range {
  rank: number;
  blame: Blame;
}

/** Indexes the items, and gives a function that finds those which overlap a range. */
export function searchable<Item extends Range>(items: Item[]): (range: Range) => Item[] {
  let reach = -Infinity;
  const sorted = items
    .toSorted((a, b) => a.start - b.start)
    .map((item) => ({ item, reach: (reach = Math.max(reach, item.end)) }));
  return ({ start, end }) =>
    sorted
      .slice(
        partitionPoint(sorted, (each) => each.reach <= start),
        partitionPoint(sorted, ({ item }) => item.start < end),
      )
      .flatMap(({ item }) => (item.end > start ? item : []));
}

function isWrite({ kind }: TraceCall): boolean {
  return kind !== 'typing';
}

/** Someone else's bot logs no phases, and never saw the settings. */
export function isOwnBot({ phases, settings }: RunLog): boolean {
  return phases.length > 0 && settings.simulation.bot === 'streamscope';
}

/** For a call that the platform refused with a 429, or stalled. */
export function blameForLimit({ fault, heavy, status }: TraceCall): Blame {
  const cause = 'flood';
  const held =
    status === 429 ? 'a 429 made the bot wait' : 'the platform had no room for the next call';
  if (fault === 'flood') {
    const reason = 'an injected 429 made the bot wait';
    return { cause, title: 'An injected 429', setting: 'faults', reason };
  }
  if (heavy) {
    const reason = `${held}, because calls that add much text count many times over`;
    return { cause, title: 'Heavy calls', setting: 'chunk_size', reason };
  }
  const reason = `${held}, because calls came faster than the chat's limit allows`;
  return { cause, title: 'Too many calls', setting: 'edit_rate_limit', reason };
}

/** The waits after 429s. One that comes within an earlier wait has that one's cause. */
function floodsOf({ calls }: RunLog): HoldUp[] {
  const floods: HoldUp[] = [];
  for (const call of calls.filter(isWrite)) {
    const last = floods.at(-1);
    const standing = last && call.at < last.end ? last : undefined;
    if (call.retryAfter !== undefined) {
      const end = call.doneAt + call.retryAfter * 1000;
      if (standing) standing.end = Math.max(standing.end, end);
      else floods.push({ start: call.doneAt, end, rank: RANKS.flood, blame: blameForLimit(call) });
    } else if (standing && call.at > standing.start && call.status === 200) {
      standing.end = call.at;
    }
  }
  return floods;
}

function blameForCall({ status, fault, pending }: TraceCall, log: RunLog): Blame {
  const cause = 'network';
  if (status === 0 && !pending) {
    const reason = 'the bot waited for a response that never came';
    const setting = log.phases.length > 0 ? 'call_timeout_ms' : undefined;
    return { cause, title: 'A call that timed out', setting, reason };
  }
  return fault === 'slow'
    ? { cause, title: 'A slow call', setting: 'faults', reason: 'a call was slowed by a fault' }
    : { cause, title: 'Slow calls', setting: 'latency_ms', reason: 'calls were on their way' };
}

/** For a reply whose end never came: the last write that failed from `start` on, if one did. */
export function blameForGivingUp(reply: number, start: number, log: RunLog): Blame | undefined {
  const call = log.calls.findLast(
    (each) =>
      each.reply === reply &&
      each.doneAt >= start &&
      isWrite(each) &&
      !isAccepted(each) &&
      !each.error?.includes('not modified'),
  );
  if (!call || call.pending) return undefined;
  if (call.status === 429) return blameForLimit(call);
  if (call.status === 0) return blameForCall(call, log);
  return {
    cause: call.status >= 500 ? 'network' : 'bot',
    title: 'The bot gave up',
    setting: call.fault ? 'faults' : undefined,
    reason: `the bot gave up after its ${call.kind} was refused (${call.error ?? call.status})`,
  };
}

const HOLDS: Partial<Record<string, Pick<Blame, 'title' | 'reason'>>> = {
  send_delay_ms: {
    title: 'The delay between messages',
    reason: 'the bot held its next message, to keep messages send_delay_ms apart',
  },
  calls_per_second: {
    title: 'The limit for the whole bot',
    reason: 'the bot held its next call, to keep all its chats within calls_per_second',
  },
  pace: {
    title: 'The adaptive pace',
    reason: "the bot held its next call, to spread what was left of the chat's budget",
  },
};

type Wait = RunLog['decisions'][number];

/** `held` is the call that the wait held back, and `flood` the latest 429 before it. */
function blameForWait(
  { kind, gate, setting, slowed }: Wait,
  held: TraceCall | undefined,
  flood: Blame | undefined,
  { settings }: RunLog,
): Blame {
  if (kind === 'back_off') {
    return {
      cause: 'network',
      title: 'Failed calls',
      setting: settings.simulation.faults.length > 0 ? 'faults' : undefined,
      reason: 'the bot backed off after a failed call',
    };
  }
  if (kind === 'flood_wait') {
    const calls = `${held?.kind ?? 'call'}s`;
    return {
      cause: 'flood',
      title: `The platform's limit on ${calls}`,
      // A send that waits on the headers is one that the bot's own pace does not govern.
      setting: held?.kind === 'edit' ? 'edit_rate_limit' : 'limits',
      reason: `the bot waited, since the platform's headers said that no more ${calls} were allowed yet`,
    };
  }
  if (gate === 'heavy') {
    const reason =
      'the bot held its next call, because calls that add much text count many times over';
    return { cause: 'throttle', title: 'Heavy calls', setting: 'chunk_size', reason };
  }
  if (slowed) {
    const reason = 'the bot held its next call, because it slows down after a 429';
    return {
      cause: 'throttle',
      title: 'The slowdown after a 429',
      setting: flood?.setting,
      reason,
    };
  }
  const own = {
    title: "The bot's own throttle",
    reason: 'the bot held its next call to keep its own pace',
  };
  return { cause: 'throttle', setting, ...(HOLDS[setting ?? ''] ?? own) };
}

const WAITS: readonly Wait['kind'][] = ['hold', 'flood_wait', 'back_off'];

/** Each wait lasts until its end, or until the reply next waits or calls. */
function waitsOf(waits: Wait[], writes: TraceCall[], floods: HoldUp[], log: RunLog): HoldUp[] {
  return waits.map((wait, index) => {
    const { at: start, until = start, kind } = wait;
    const held = writes[partitionPoint(writes, ({ at }) => at <= start)];
    const flood = floods[partitionPoint(floods, (each) => each.start <= start) - 1];
    const end = Math.min(until, held?.at ?? until, waits[index + 1]?.at ?? until);
    const blame = blameForWait(wait, held, flood?.blame, log);
    return { start, end, rank: kind === 'flood_wait' ? RANKS.headers : RANKS.wait, blame };
  });
}

/** Gives the hold-ups of one reply within a time in which it had text to show. */
export type FindHoldUps = (owed: Range) => HoldUp[];

export function holdUpFinder(log: RunLog): (reply: number, history: ReplyHistory) => FindHoldUps {
  const { calls, decisions, settings, platform } = log;
  const floods = floodsOf(log);
  const writes = calls.filter(isWrite);
  const stalls = writes.flatMap((call, index): HoldUp | [] => {
    if (!call.stalled) return [];
    // A heavy call would have found no room earlier either, so no pace before it is to blame.
    const start = (call.heavy && writes[index - 1]?.doneAt) || call.stalled.start;
    return { start, end: call.stalled.end, rank: RANKS.flood, blame: blameForLimit(call) };
  });
  const inChat = searchable([...floods, ...stalls]);
  const callsOf = byReply(calls);
  const waitsByReply = byReply(decisions.filter(({ kind }) => WAITS.includes(kind)));
  const isOwn = isOwnBot(log);
  const { strategy } = settings[platform];
  const noPreview: Blame = {
    cause: 'bot',
    title: 'The strategy',
    setting: 'strategy',
    reason: `the ${strategy} strategy showed no text until the answer had ended`,
  };
  const others: Blame = {
    cause: 'throttle',
    title: 'Other replies in the chat',
    setting: settings.simulation.concurrent_replies > 1 ? 'concurrent_replies' : 'edit_rate_limit',
    reason: "other replies had their turn, since they share the chat's budget",
  };

  return (reply, history) => {
    const own = callsOf[reply] ?? [];
    const ownWrites = own.filter(isWrite);
    const holdUps = [
      ...waitsOf(waitsByReply[reply] ?? [], ownWrites, floods, log),
      ...own.map((call) => ({
        start: call.at,
        end: call.doneAt,
        rank: isWrite(call) ? RANKS.call : RANKS.typing,
        blame: blameForCall(call, log),
      })),
    ];
    if (isOwn && !ruleOf(strategy).preview) {
      holdUps.push({ start: 0, end: history.sourceEnd, rank: RANKS.strategy, blame: noPreview });
    }
    const inReply = searchable(holdUps);

    /** From when another reply took a turn that this one wanted, until its own next call. */
    function turnsLost({ start, end }: Range): HoldUp[] {
      const taken = writes[partitionPoint(writes, ({ at }) => at < start)];
      if (!isOwn || !taken || taken.reply === reply) return [];
      const next = ownWrites[partitionPoint(ownWrites, ({ at }) => at < taken.at)];
      const lost = { start: taken.at, end: Math.min(end, next?.at ?? end) };
      // A delay of the reply's own would have held it in an empty chat too.
      const isDelayed = inReply(lost).some(({ blame }) => blame.setting === 'send_delay_ms');
      return isDelayed ? [] : [{ ...lost, rank: RANKS.others, blame: others }];
    }
    return (owed) => [...inChat(owed), ...inReply(owed), ...turnsLost(owed)];
  };
}

function modelWas(title: string, reason: string, setting?: Blame['setting']): Blame {
  return { cause: 'model', title, reason, setting };
}

export const SILENT_MODEL = modelWas('The model had nothing new', 'the model had no new text');

function blameForThinking(isShowable: boolean, log: RunLog): Blame {
  if (!isShowable || !isOwnBot(log)) {
    return modelWas('The model was thinking', 'the model was thinking');
  }
  const [setting, why] = log.settings[log.platform].show_thinking
    ? (['thinking_min_ms', 'thinking_min_ms had not yet passed'] as const)
    : (['show_thinking', 'show_thinking is off'] as const);
  return modelWas('Hidden thinking', `the model was thinking, and ${why}`, setting);
}

function blameForRetries({ count, error }: NonNullable<Arrival['retries']>): Blame {
  const reason = `the model's API failed (${error}), and was asked again ${countOf(count, 'time')}`;
  return modelWas("Retries of the model's API", reason);
}

/** What the model was doing from each arrival until the next, where the recording tells. */
export function modelActivityOf({ reply, arrivals }: ReplyHistory, log: RunLog): HoldUp[] {
  const { strategy, show_thinking, thinking_min_ms } = log.settings[log.platform];
  const tools: ToolRange[] = [];
  let length = 0;
  let hasThoughts = false;

  function doingAfter(arrival: Arrival | undefined): Blame | undefined {
    if (!arrival) return modelWas('The model had not begun', 'the model had not begun to answer');
    const { phase, content, thinking, toolRanges, thinkingMs = 0 } = arrival;
    if (toolRanges) tools.splice(toolRanges.keep, Infinity, ...toolRanges.add);
    if (content) length = content.keep + content.add.length;
    hasThoughts ||= !!thinking?.add;
    if (phase === 'thinking' || (thinking && !content)) {
      // Only thinking that has words, and comes before the answer, is ever shown live.
      const isHeld = !show_thinking || thinkingMs < thinking_min_ms;
      const isShowable = hasThoughts && length === 0 && !!ruleOf(strategy).preview;
      return blameForThinking(isShowable && isHeld, log);
    }
    const tool = tools.at(-1);
    if (tool?.kind !== 'call' || tool.end < length) return undefined;
    return tool.waiting
      ? modelWas('Waiting for approval', 'the model was waiting for a person to answer')
      : modelWas('A tool was running', 'the model was waiting for a tool');
  }

  return arrivals.flatMap(({ at: end, retries }, index) => {
    const before = arrivals[index - 1];
    const doing = doingAfter(before);
    const blame = retries ? blameForRetries(retries) : doing;
    return blame ? { start: before?.at ?? reply.startAt, end, rank: 0, blame } : [];
  });
}
