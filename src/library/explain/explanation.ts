/** Says what a log shows, what to change, and what the log cannot tell. */

import type { ChatKind } from '../../core/platform.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { logLinesOf } from '../../platforms/debugger/calls/read-entry.ts';
import { PLATFORM_NAMES, PLATFORM_ROWS } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { isAccepted, type Freeze, type LogExplanation } from '../../sim/trace/trace.ts';
import { HEAVY_GROWTH } from '../../sim/world/limits.ts';
import { defaultSettings } from '../settings/resolve.ts';
import { adviseChunkSize, adviseRate } from '../sweep/advice.ts';
import { CHATS } from '../sweep/chats.ts';
import { ASSUMPTIONS, describePace } from '../sweep/snippets.ts';
import type { Prediction } from './flood-model.ts';
import { STALL } from './log-format.ts';
import { isFlood, SLACK_MS } from './logged-chats.ts';
import type { LoggedChat, PlacedCall, Timeline } from './logged-chats.ts';
import { FAILURE, SLOW, TIMEOUT, usualGapOf } from './logged-freezes.ts';

export interface Evidence {
  chat: LoggedChat;
  kind: ChatKind;
  /** Neither the log nor the user has said which kind of chat it is. */
  isKindGuessed: boolean;
  timeline: Timeline;
  prediction: Prediction | undefined;
  freezes: readonly Freeze[];
}

type Sentence = string | false | undefined;

function sentences(...all: Sentence[]): string[] {
  return all.filter((sentence) => typeof sentence === 'string');
}

function longestOf(ranges: readonly { start: number; end: number }[]): string {
  return formatDuration(ranges.reduce((most, { start, end }) => Math.max(most, end - start), 0));
}

/** `in a group`, or nothing where the platform has one kind of chat. */
function placeOf({ chat, kind }: Evidence): string {
  const { chats } = PLATFORM_ROWS[chat.platform];
  return chats.length > 1 ? ` in a ${CHATS[kind].name.toLowerCase()}` : '';
}

/** The bot's pace beside the limit, counted up to the first 429 that the model gives too. */
function describeExcess(evidence: Evidence): Sentence {
  const { chat, kind, timeline, prediction } = evidence;
  const name = PLATFORM_NAMES[chat.platform];
  // A kind of chat that is only guessed is said of the limit, and not of the bot's calls.
  const beside = evidence.isKindGuessed
    ? `;${placeOf(evidence)} ${name} allows about`
    : `${placeOf(evidence)}; ${name} allows about`;
  const [[refused, full] = []] = prediction?.refusals ?? [];
  if (refused && full) {
    const { on, seconds, label, cost } = full.limit;
    if (cost) {
      return `The bot added ${countOf(HEAVY_GROWTH, 'character')} or more in one call, too often: such a call counts many times over${placeOf(evidence)}.`;
    }
    const counted = timeline.calls.filter(
      ({ at, kind: called }) =>
        on.includes(called) && at <= refused.at && at >= full.until - seconds * 1000 - SLACK_MS,
    );
    const span = formatDuration(refused.at - (counted[0]?.at ?? 0));
    return `The bot made ${countOf(counted.length, 'call')} in ${span}${beside} ${label}.`;
  }
  const usualMs = timeline.isMixed ? undefined : usualGapOf(timeline);
  const { limit } = adviseRate(kind, defaultSettings());
  const pace = usualMs && `The bot called about every ${formatDuration(usualMs)}`;
  if (pace) return `${pace}${beside} ${limit?.label}.`;
  return timeline.waits.length > 0 && `The limit${placeOf(evidence)} is about ${limit?.label}.`;
}

function describeFloods({ chat, timeline, freezes }: Evidence): string {
  const { calls, waits } = timeline;
  const floods = calls.filter(isFlood);
  if (floods.length === 0 && calls.length === 1) return 'The only logged call drew no 429.';
  if (floods.length === 0) return `None of the ${countOf(calls.length, 'logged call')} drew a 429.`;
  const seconds = floods.reduce((most, { retryAfter = 0 }) => Math.max(most, retryAfter), 0);
  const told = `${countOf(waits.length, 'wait')} of ${waits.length > 1 ? 'up to ' : ''}${formatDuration(seconds * 1000)}`;
  const refused = `${PLATFORM_NAMES[chat.platform]} refused ${countOf(floods.length, 'call')} with a 429${seconds > 0 ? `, and asked for ${told}` : ''}.`;
  const frozen = freezes.filter(({ cause, title }) => cause === 'flood' && title !== STALL);
  if (frozen.length === 0) return refused;
  const extent = timeline.hasSuccesses && !timeline.isMixed ? '' : 'at least ';
  return `${refused} The longest freeze that followed was ${extent}${longestOf(frozen)}.`;
}

function isUnanswered({ status }: PlacedCall): boolean {
  return status === 0;
}

function isServerError({ status }: PlacedCall): boolean {
  return status >= 500;
}

/** The calls that timed out, failed on the platform's side, or were slow. */
function describeNetwork({ timeline: { calls }, freezes }: Evidence): Sentence[] {
  const frozen = freezes.filter(({ cause }) => cause === 'network');
  function describe(failed: PlacedCall[], what: string, own: Freeze[]): Sentence {
    const [first] = failed;
    if (!first) return undefined;
    const where = `${failed.length > 1 ? 'first ' : ''}on line ${first.logged.line}`;
    const after = own.length > 0 ? ` The longest freeze that followed was ${longestOf(own)}.` : '';
    return `${countOf(failed.length, 'call')} ${what}, ${where}.${after}`;
  }
  const titled = (name: string): Freeze[] => frozen.filter(({ title }) => title === name);
  const slow = titled(SLOW);
  return [
    describe(calls.filter(isUnanswered), 'timed out or got no response', titled(TIMEOUT)),
    describe(calls.filter(isServerError), 'drew a server error', titled(FAILURE)),
    slow.length > 0 &&
      `A slow call froze the text ${countOf(slow.length, 'time')}, for up to ${longestOf(slow)}.`,
  ];
}

function describeModel({ kind, chat, timeline, prediction }: Evidence): Sentence {
  const longestWindow = Math.max(
    ...MOCKS[chat.platform].measuredLimits(kind).map((it) => it.seconds),
  );
  const isBeyond = timeline.calls.some(({ retryAfter = 0 }) => retryAfter > longestWindow + 1);
  const beyond = `A wait of over ${longestWindow} s is longer than any limit that streamscope knows there, so a penalty or an unpublished limit also applies.`;
  if (!prediction) return isBeyond && beyond;
  const { floods, predicted, falseAlarms } = prediction.score;
  if (floods + falseAlarms === 0) return 'The flood model agrees: it refuses none of these calls.';
  const wrongly = falseAlarms > 0 ? countOf(falseAlarms, 'accepted call') : 'no accepted call';
  const score = `Given the logged calls, streamscope's flood model predicts ${predicted} of ${countOf(floods, 'real 429')}, and refuses ${wrongly}.`;
  return isBeyond ? `${score} ${beyond}` : score;
}

function findingsOf(evidence: Evidence): string[] {
  const { timeline, freezes } = evidence;
  const early = timeline.waits
    .filter((wait) => wait.early.length > 0)
    .reduce((sum, wait) => sum + wait.calls.length - 1, 0);
  const stalls = freezes.filter(({ title }) => title === STALL);
  const unended = freezes.filter((freeze) => freeze.unended).length;
  const invalid = timeline.calls.filter(({ invalidPayload }) => invalidPayload);
  const pace = [describeFloods(evidence), describeExcess(evidence)];
  const network = describeNetwork(evidence);
  return sentences(
    ...(timeline.waits.length > 0 ? [...pace, ...network] : [...network, ...pace]),
    early > 0 &&
      `The bot ignores the wait: ${countOf(early, 'call')} went out while one was still running.`,
    stalls.length > 0 &&
      `The text also stood still ${countOf(stalls.length, 'time')} without a 429, for up to ${longestOf(stalls)}, while a limit was full.`,
    unended > 0 &&
      `In ${countOf(unended, 'reply', 'replies')} the last write failed and was not made again, so the reader probably lacks the end.`,
    invalid[0] &&
      `The text of ${countOf(invalid.length, 'call')} was refused, first on line ${invalid[0].logged.line}: ${invalid[0].error}`,
    describeModel(evidence),
  );
}

function outrunsAdvice({ kind, timeline }: Pick<Evidence, 'kind' | 'timeline'>): boolean {
  const usualMs = timeline.isMixed ? undefined : usualGapOf(timeline);
  return usualMs !== undefined && usualMs < 900 / adviseRate(kind, defaultSettings()).value;
}

/** Whether the log's calls can be played against the limits, and fill none of them. */
export function keepsWithinLimits(evidence: Omit<Evidence, 'chat' | 'isKindGuessed'>): boolean {
  const { prediction, freezes } = evidence;
  if (!prediction || prediction.score.predicted + prediction.score.falseAlarms > 0) return false;
  return !outrunsAdvice(evidence) && !freezes.some(({ title }) => title === STALL);
}

function adviceOf(evidence: Evidence): Pick<LogExplanation, 'advice' | 'cure'> {
  const { chat, kind, timeline, freezes } = evidence;
  const { calls, waits } = timeline;
  const rate = adviseRate(kind, defaultSettings()).value;
  const size = adviseChunkSize(kind, defaultSettings()).value;
  const timeoutMs = defaultSettings()[chat.platform].call_timeout_ms;
  const isLimited = waits.length > 0 || freezes.some(({ cause }) => cause === 'flood');
  const isUnexplained = waits.length > 0 && keepsWithinLimits(evidence);
  const needsPace = isUnexplained ? false : isLimited || outrunsAdvice(evidence);
  const sends = PLATFORM_ROWS[CHATS[kind].platform].lanes.send ? ' A send counts as an edit.' : '';
  const advice = sentences(
    needsPace &&
      `${isLimited ? '' : 'A longer reply at this pace would reach the limit. '}${describePace(rate)}${sends}`,
    freezes.some(({ setting }) => setting === 'chunk_size') &&
      `Keep each message to ${countOf(size, 'character')} (chunk_size: ${size}).`,
    isUnexplained &&
      'The logged calls keep within the known limits, so look for calls that this log lacks: another process with the same token, or other kinds of call to this chat.',
    waits.some(({ early }) => early.length > 0) &&
      'After a 429, make no call to that chat until its retry_after has run out.',
    (calls.some(isUnanswered) || freezes.some(({ title }) => title === SLOW)) &&
      `Check the bot's connection to ${PLATFORM_NAMES[chat.platform]}. Wait at most ${formatDuration(timeoutMs)} for a response (call_timeout_ms: ${timeoutMs}), and then make an edit again. A send that timed out may have arrived, so sending it again can double it.`,
    calls.some(isServerError) &&
      'After a server error, make the call again, and wait longer after each further failure.',
    freezes.some(({ unended }) => unended) &&
      'Keep the finished text, and send it again until it is accepted.',
    calls.some(({ invalidPayload }) => invalidPayload) &&
      'Give this log to the payload debugger (streamscope lint), which says why a text is refused.',
    needsPace && ASSUMPTIONS,
  );
  return {
    advice: advice.length > 0 ? advice : ['This log shows no reason to change the pace.'],
    ...(needsPace && { cure: { edit_rate_limit: rate, chunk_size: size } }),
  };
}

function unknownsOf(evidence: Evidence): string[] {
  const { chat, isKindGuessed, timeline } = evidence;
  const { calls, hasTimes, hasSuccesses, isMixed } = timeline;
  const logged = calls.map((call) => call.logged);
  const untimed = logged.filter(({ isTimed }) => !isTimed).length;
  const unnamed = logged.filter(({ kind }) => kind === undefined).length;
  const accepted = logged.filter(isAccepted);
  return sentences(
    "The log does not hold the model's answer, so it cannot tell whether the reader got all of it, or whether text was waiting during a pause.",
    !hasTimes &&
      'It has no times, so it cannot tell the pace, or when and for how long the chat froze.',
    hasTimes &&
      untimed > 0 &&
      `It has no time for ${countOf(untimed, 'call')}, which the timeline puts after the line before.`,
    !hasSuccesses &&
      "It shows only calls that failed, so the bot's pace cannot be compared with the flood limits, and a freeze may have been longer than its wait.",
    isMixed &&
      'It mixes several chats and does not say which call went to which, so no gap or pace is measured.',
    !isMixed &&
      hasSuccesses &&
      !accepted.some((call) => call.chat) &&
      (chat.ids.length > 0
        ? `Only some of its lines name ${chat.name}, and the other calls are assumed to have gone there too.`
        : 'It does not name the chat of any call, so all calls are assumed to go to one chat.'),
    isKindGuessed &&
      `It does not say what kind of chat this is, so the limits${placeOf(evidence)} are assumed.`,
    accepted.some(({ answeredAt }) => answeredAt === undefined) &&
      'It has only the start of each call, so a call with no logged failure is assumed to have been accepted.',
    unnamed > 0 &&
      `It does not name the method of ${countOf(unnamed, 'failed call')}, so an edit is assumed.`,
    calls.some((call) => isFlood(call) && call.retryAfter === undefined) &&
      'It does not give the wait of every 429.',
    hasSuccesses &&
      !accepted.some(({ text }) => text) &&
      'It does not hold the text of the messages.',
    !hasSuccesses && logLinesOf(chat.platform).howToLogCalls,
  );
}

export function explanationOf(
  evidence: Evidence,
): Pick<LogExplanation, 'findings' | 'advice' | 'cure' | 'unknowns'> {
  return { findings: findingsOf(evidence), ...adviceOf(evidence), unknowns: unknownsOf(evidence) };
}
