import { clamp } from '../../range.ts';
import { formatDuration } from '../../units.ts';
import type { Decision } from '../events.ts';
import type { CallKind } from '../transport.ts';
import type { Turn } from './state.ts';

/** Telegram shows the typing action for 5 s. */
export const TYPING_INTERVAL_MS = 4000;

/** Each 429 halves the pace, down to this gap, until the chat has gone `SLOWDOWN_MS` without one. */
const LONGEST_SLOWED_GAP_MS = 10_000;
export const SLOWDOWN_MS = 120_000;

type Wait = Omit<Decision, 'at'> & { until: number };

export function slowdownOf({ chat, now }: Turn): number {
  return chat.flood && now < chat.flood.until + SLOWDOWN_MS ? chat.slowdown : 1;
}

/** The least time between paced calls. */
export function gapMs(turn: Turn): number {
  const setGapMs = 1000 / turn.settings.edit_rate_limit;
  return clamp(setGapMs * slowdownOf(turn), setGapMs, LONGEST_SLOWED_GAP_MS);
}

export function spend({ chat, platform, now }: Turn, kind: CallKind): void {
  const lane = kind === 'typing' ? kind : platform.lanes[kind];
  if (lane) chat.lastCallAt = { ...chat.lastCallAt, [lane]: now };
  chat.busy = true;
}

/** One reason for a call to wait. Only the gate that opens last is explained. */
interface Gate {
  opensAt(turn: Turn, kind: CallKind): number | undefined;
  explain(turn: Turn, kind: CallKind, wait: string): Omit<Wait, 'until'>;
}

const floodWait: Gate = {
  opensAt: ({ chat }) => chat.flood?.until,
  explain: (_, kind, wait) => ({
    kind: 'flood_wait',
    why: `The ${kind} waits ${wait} more for the chat's retry_after to run out.`,
  }),
};

const backOff: Gate = {
  opensAt: ({ reply }, kind) => (kind === 'typing' ? undefined : reply.outage?.retryAt),
  explain: ({ reply, settings }, kind, wait) => {
    const why = `The ${kind} backs off for ${wait} after failure ${reply.outage?.failures} in a row`;
    return reply.ending
      ? {
          kind: 'back_off',
          why: `${why}; retries go on until final_deadline_ms (${settings.final_deadline_ms}).`,
          setting: 'final_deadline_ms',
        }
      : { kind: 'back_off', why: `${why}.` };
  },
};

const throttle: Gate = {
  opensAt(turn, kind) {
    const lane = turn.platform.lanes[kind];
    const lastCallAt = lane && turn.chat.lastCallAt[lane];
    return lastCallAt === undefined ? undefined : lastCallAt + gapMs(turn);
  },
  explain(turn, kind, wait) {
    const rate = turn.settings.edit_rate_limit;
    const slowed =
      gapMs(turn) > 1000 / rate ? `, slowed to ${formatDuration(gapMs(turn))} after a 429` : '';
    return {
      kind: 'hold',
      why: `The ${kind} is held for ${wait}: edit_rate_limit ${rate} allows one every ${formatDuration(1000 / rate)}${slowed}.`,
      setting: 'edit_rate_limit',
      ...(slowed && { slowed: true }),
    };
  },
};

const headers: Gate = {
  opensAt: ({ chat }, kind) => chat.exhaustedUntil[kind],
  explain: (_, kind, wait) => ({
    kind: 'flood_wait',
    why: `The ${kind} waits ${wait}: the rate-limit headers say that none is left until then.`,
  }),
};

const sendDelay: Gate = {
  opensAt: ({ reply, settings }, kind) =>
    kind === 'send' && reply.lastSendAt !== undefined
      ? reply.lastSendAt + settings.send_delay_ms
      : undefined,
  explain: ({ settings }, _, wait) => ({
    kind: 'hold',
    why: `The send is held for ${wait}: send_delay_ms keeps messages ${formatDuration(settings.send_delay_ms)} apart.`,
    setting: 'send_delay_ms',
  }),
};

const GATES = [floodWait, backOff, throttle, headers, sendDelay];

/** When a call of this kind may go: now, or later. */
export function earliestTime(turn: Turn, kind: CallKind): number {
  return GATES.reduce((time, gate) => Math.max(time, gate.opensAt(turn, kind) ?? time), turn.now);
}

/** Explains why a call of this kind cannot go before `until`, its earliest time. */
export function explainWait(turn: Turn, kind: CallKind, until: number): Wait {
  const gate = GATES.find((candidate) => candidate.opensAt(turn, kind) === until) ?? throttle;
  return { ...gate.explain(turn, kind, formatDuration(until - turn.now)), until };
}
