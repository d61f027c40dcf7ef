/**
 * Plays logged calls against the mock's flood limits. The limits are filled by the calls that were
 * really accepted, so one wrong prediction does not spoil those after it.
 */

import type { ChatKind } from '../../core/platform.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { isAccepted, type LogExplanation } from '../../sim/trace/trace.ts';
import { Chat, lengthOf } from '../../sim/world/chat.ts';
import { Budget, type FloodLimit } from '../../sim/world/limits.ts';
import { CHATS } from '../sweep/chats.ts';
import { isFlood, SLACK_MS, type PlacedCall } from './logged-chats.ts';

/** A limit that has no room, and when it will. */
export interface Full {
  limit: FloodLimit;
  until: number;
}

export interface Prediction {
  score: NonNullable<LogExplanation['floodModel']>;
  budgets: Budget[];
  /** For each 429 that the model gives too, the limit behind it. */
  refusals: Map<PlacedCall, Full>;
  /** For an accepted call, the limit that held it or that it left full. */
  filled: Map<PlacedCall, Full>;
}

function fullest(budgets: readonly Budget[], growth: number, now: number): Full | undefined {
  return budgets
    .filter((budget) => !budget.fits(growth, now))
    .map((budget) => ({ limit: budget.limit, until: budget.refillsAt(now) }))
    .sort((a, b) => b.until - a.until)[0];
}

export function predictFloods(calls: readonly PlacedCall[], chat: ChatKind): Prediction {
  const row = MOCKS[CHATS[chat].platform];
  const mock = row.create({
    chat: new Chat([]),
    epochMs: 0,
    now: () => 0,
    remember: (parse) => parse,
  });
  const budgets = row.measuredLimits(chat).map((limit) => new Budget(limit));
  const slackMs = calls.every(({ at }) => at % 1000 === 0) ? SLACK_MS : 0;
  const refusals: Prediction['refusals'] = new Map();
  const filled: Prediction['filled'] = new Map();
  const lengths = new Map<PlacedCall['messageId'], number>();
  let falseAlarms = 0;
  /** When the last accepted call was carried out, which may be after a stall. */
  let now = 0;

  for (const call of calls) {
    const { at, kind, messageId, payload } = call;
    const own = budgets.filter(({ limit }) => limit.on.includes(kind));
    const length = lengthOf(payload);
    // The first edit that is seen of a message may have added any part of its text.
    const growth = kind === 'send' ? length : length - (lengths.get(messageId) ?? length);
    now = Math.max(now, at);
    const full = fullest(own, growth, now);
    const isRefused = !!full && full.until - at > mock.patienceSeconds(kind) * 1000 + slackMs;
    if (isFlood(call) && isRefused) refusals.set(call, full);
    if (!isAccepted(call)) continue;

    if (isRefused) falseAlarms++;
    else if (full) now = Math.max(full.until, call.doneAt);
    for (const budget of own) budget.spend(growth, now);
    if (payload) lengths.set(messageId, length);
    const held = fullest(own, 0, now) ?? full;
    if (held && !isRefused) filled.set(call, held);
  }
  const score = { floods: calls.filter(isFlood).length, predicted: refusals.size, falseAlarms };
  return { score, budgets, refusals, filled };
}
