/** Turns a bot's log into a trace of one of its chats. */

import { InputError } from '../../core/input-error.ts';
import type { ChatKind } from '../../core/platform.ts';
import type { RecordingOrigin } from '../../core/recording/recording.ts';
import { KnownSecrets } from '../../core/secrets/known.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { readCalls, type CallLog } from '../../platforms/debugger/calls/logged-calls.ts';
import { logLinesOf } from '../../platforms/debugger/calls/read-entry.ts';
import { PLATFORMS } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { withFreezeWarnings } from '../../sim/trace/freezes.ts';
import { messagesLeftBy } from '../../sim/trace/history.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import { metricsOf } from '../../sim/trace/timing.ts';
import {
  isAccepted,
  type ChatChange,
  type LogExplanation,
  type Problem,
  type Trace,
  type TraceReply,
  type Verdict,
} from '../../sim/trace/trace.ts';
import { refusedPayloadsOf } from '../../sim/verdict/calls.ts';
import { Chat, DRAFT_MS, lengthOf } from '../../sim/world/chat.ts';
import { checkFileSize } from '../../sources/check-limits.ts';
import { resolveSettings } from '../settings/resolve.ts';
import { roundRate } from '../sweep/advice.ts';
import { CHAT_KINDS, settingsFor } from '../sweep/chats.ts';
import { explanationOf, keepsWithinLimits, type Evidence } from './explanation.ts';
import { predictFloods, type Prediction } from './flood-model.ts';
import { LOG_FORMAT, STALL } from './log-format.ts';
import { chatAskedFor, chatsOf, isFlood, namedKindsOf, timelineOf } from './logged-chats.ts';
import type { LoggedChat, PlacedCall, Timeline } from './logged-chats.ts';
import { loggedFreezesOf, longestGapOf, showsGaps, usualGapOf } from './logged-freezes.ts';

export interface ExplainOptions {
  /** The chat to explain, by its id or its kind. Without it, the one with the longest wait. */
  chat?: string;
}

export type LogTrace = Trace & { explanation: LogExplanation };

const MOST_FINDINGS = 200;
const MOST_CHATS_LISTED = 50;
/** A client prints its token with its first calls. */
const TOKEN_SAMPLE_LENGTH = 100_000;

/** The kind whose limits fit the calls best. In a tie it is the last, which has the tightest. */
function likeliestKind(
  kinds: ChatKind[],
  timeline: Timeline,
): Pick<Evidence, 'kind' | 'prediction'> {
  const fit = ({ score }: Prediction): number => score.predicted - score.falseAlarms;
  return kinds
    .map((kind) => ({
      kind,
      prediction: showsGaps(timeline) ? predictFloods(timeline.calls, kind) : undefined,
    }))
    .reduce((best, next) =>
      best.prediction && next.prediction && fit(best.prediction) > fit(next.prediction)
        ? best
        : next,
    );
}

/** What the accepted calls did to the chat, as far as the log has their text. */
function changesOf(calls: readonly PlacedCall[], { platform }: LoggedChat): ChatChange[] {
  const changes: ChatChange[] = [];
  const chat = new Chat(changes);
  const accepted = [...calls.entries()].filter(([, call]) => isAccepted(call));
  /** Sends whose id is not logged. The next edit of an unknown message is taken to be of the latest. */
  const unclaimed: string[] = [];
  const aliases = new Map<PlacedCall['messageId'], string>();
  for (const [index, call] of accepted.sort(([, a], [, b]) => a.doneAt - b.doneAt)) {
    const { kind, payload, reply, doneAt: at, logged } = call;
    const cause = { at, reply, call: index };
    if (kind === 'typing') chat.showTyping(cause, MOCKS[platform].typingMs);
    const isUnknown = kind === 'edit' && !chat.find(call.messageId) && !aliases.has(call.messageId);
    const alias = isUnknown ? unclaimed.pop() : undefined;
    if (alias) aliases.set(call.messageId, alias);
    const own = kind === 'send' ? undefined : aliases.get(call.messageId);
    const id = own ?? call.messageId ?? `line ${logged.line}`;
    const message = chat.find(id);
    if (kind === 'delete' && message) chat.delete(cause, message);
    if (logged.text === undefined || kind === 'delete' || kind === 'typing') continue;

    const shown = logLinesOf(platform).show(payload, logged.parseMode);
    const content = { ...shown, payload, length: lengthOf(shown.text) };
    if (kind === 'draft') chat.showDraft(cause, DRAFT_MS, content);
    else if (message) chat.edit(cause, message, content);
    else chat.send(cause, id, content);
    if (kind === 'send' && call.messageId === undefined) unclaimed.push(String(id));
    if (kind !== 'draft') call.messageId = id;
  }
  return changes;
}

function verdictOf({ calls, waits }: Timeline): Verdict {
  const indexes = new Map(calls.map((call, index) => [call, index]));
  const placeOf = (call: PlacedCall): Pick<Problem, 'at' | 'reply' | 'call'> => ({
    at: call.doneAt,
    reply: call.reply,
    call: indexes.get(call),
  });
  const early = waits.flatMap(({ calls: [first, ...again], early: [call] }): Problem | [] => {
    const why = `Told on line ${first.logged.line} to wait, the bot made ${countOf(again.length, 'more call')} before the wait was over.`;
    return call ? { kind: 'early_retry', ...placeOf(call), why, count: again.length } : [];
  });
  const warnings = waits.slice(0, MOST_FINDINGS).map(({ calls: [call] }) => {
    const { kind, retryAfter, limitHit = '', logged } = call;
    const wait = retryAfter === undefined ? '' : ` ${formatDuration(retryAfter * 1000)}`;
    const why = `The ${kind} on line ${logged.line} was told to wait${wait}. ${limitHit}`.trimEnd();
    return { kind: 'flood' as const, ...placeOf(call), why };
  });
  const problems = [refusedPayloadsOf(calls), early].flatMap((it) => it.slice(0, MOST_FINDINGS));
  return { ok: problems.length === 0, problems, warnings };
}

function originOf({ clients, otherFloods }: CallLog, timeline: Timeline): RecordingOrigin {
  const { hasTimes, shortenedGaps } = timeline;
  const notes = [
    otherFloods > 0 && `Left out ${countOf(otherFloods, '429')} on calls that change no message.`,
    shortenedGaps.length > 0 &&
      `Shortened ${countOf(shortenedGaps.length, 'pause')} between replies.`,
  ];
  return {
    ...LOG_FORMAT,
    ...(clients.length > 0 && { label: `${LOG_FORMAT.label} (${clients.join(', ')})` }),
    timing: hasTimes ? 'recorded' : 'paced',
    notes: notes.filter((note) => note !== false),
    shortenedGaps,
  };
}

function repliesOf(calls: readonly PlacedCall[], messages: Trace['messages']): TraceReply[] {
  const replies: TraceReply[] = [];
  for (const { reply, at: startAt, doneAt } of calls) {
    const unknown = { prompt: '', arrivals: [], cuts: [], undelivered: [], answer: '' };
    const own = (replies[reply] ??= { ...unknown, startAt, sourceUnknown: true, messageIds: [] });
    own.doneAt = Math.max(own.doneAt ?? 0, doneAt);
  }
  for (const { id, reply } of messages) replies[reply]?.messageIds.push(id);
  return replies;
}

function noCalls(): InputError {
  const hints = PLATFORMS.map((platform) => logLinesOf(platform).howToLogCalls).join(' ');
  return new InputError(
    `This log shows no call that writes to a chat, and no 429. ${hints} Any other client can write one JSON line for each call: see docs/debugger.md.`,
  );
}

/** Throws an `InputError` for a text in which no call is found. No token or key reaches the trace. */
export function explainLog(text: string, options: ExplainOptions = {}): LogTrace {
  checkFileSize(text);
  if (!/\S/.test(text)) throw new InputError('The log is empty.');
  const log = readCalls(text);
  const chats = chatsOf(log);
  const [worst] = chats;
  if (!worst) throw noCalls();
  const asked = options.chat?.toLowerCase();
  const chat = asked === undefined ? worst : chatAskedFor(chats, asked);
  const tokens = new KnownSecrets();
  tokens.learn(text.slice(0, TOKEN_SAMPLE_LENGTH));
  for (const call of chat.calls) call.text &&= tokens.mask(call.text);

  const timeline = timelineOf(chat, log);
  const { calls } = timeline;
  const askedKind = CHAT_KINDS.find((kind) => kind === asked);
  const kinds = askedKind ? [askedKind] : namedKindsOf(chat);
  const { kind, prediction } = likeliestKind(kinds, timeline);
  for (const [call, { limit, until }] of prediction?.refusals ?? []) {
    call.limitHit = `The flood model agrees. ${limit.label}: no room for ${formatDuration(until - call.at)}.`;
    if (limit.cost) call.heavy = true;
  }
  const freezes = loggedFreezesOf(timeline, prediction);
  // No change of pace cures a 429 that the logged pace did not earn.
  if (keepsWithinLimits({ kind, timeline, prediction, freezes })) {
    for (const freeze of freezes) delete freeze.setting;
  }
  const changes = changesOf(calls, chat);
  const messages = messagesLeftBy(changes).map(({ id, reply, content: { payload, text } }) => ({
    id,
    reply,
    payload,
    text,
  }));
  const usualMs = usualGapOf(timeline);
  const longestGapMs = longestGapOf(timeline);
  const unfinished = freezes.filter(({ unended }) => unended).length;
  const isKindGuessed = kinds.length > 1 && chat.ids.length === 0;

  const trace: LogTrace = {
    version: 1,
    platform: chat.platform,
    // The bot's own pace, so that Tune starts from it.
    settings: resolveSettings(
      settingsFor(kind, usualMs ? { edit_rate_limit: roundRate(1000 / usualMs) } : {}),
    ),
    origin: originOf(log, timeline),
    durationMs: [...freezes.map(({ end }) => end), ...calls.map(({ doneAt }) => doneAt)].reduce(
      (a, b) => Math.max(a, b),
    ),
    replies: repliesOf(calls, messages),
    calls: calls.map((placed) => {
      const { logged: _, ...call } = placed;
      return call;
    }),
    decisions: [],
    phases: [],
    changes,
    budgets: prediction?.budgets.map((budget) => ({ ...budget.track() })) ?? [],
    messages,
    backlog: [{ at: 0, value: 0 }],
    freezes,
    verdict: withFreezeWarnings(verdictOf(timeline), freezes),
    metrics: {
      ...metricsOf(calls, []),
      stalls: showsGaps(timeline) ? freezes.filter(({ title }) => title === STALL).length : null,
      longestFreezeMs: freezes.reduce(
        (most, { start, end }) => Math.max(most, end - start),
        longestGapMs ?? 0,
      ),
      ...(unfinished > 0 && { unfinished }),
    },
    explanation: {
      ...explanationOf({ chat, kind, isKindGuessed, timeline, prediction, freezes }),
      longestGapMs,
      floodModel: prediction?.score ?? null,
      chats: chats
        .filter((each, index) => index < MOST_CHATS_LISTED || each === chat)
        .map((each) => ({
          id: each.key,
          name: each.name,
          calls: each.calls.length,
          floods: each.calls.filter(isFlood).length,
          isShown: each === chat,
        })),
    },
  };
  return { ...trace, ...maskTrace(trace) };
}
