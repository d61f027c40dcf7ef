import { clamp } from '../../range.ts';
import { formatDuration } from '../../units.ts';
import type { Decision, GateName } from '../events.ts';
import { isFleeting, type CallKind } from '../transport.ts';
import {
  adaptiveTime,
  describeWindows,
  heavyTime,
  isAdaptive,
  LONGEST_SLOWED_GAP_MS,
} from './adaptive.ts';
import type { Rank, Turn } from './state.ts';

/** Telegram shows the typing action for 5 s. */
export const TYPING_INTERVAL_MS = 4000;

/** Each 429 halves the fixed pace, until the chat has gone this long without one. */
export const SLOWDOWN_MS = 120_000;

export function slowdownOf({ chat, now }: Turn): number {
  return chat.slowdown && now < chat.slowdown.until ? chat.slowdown.factor : 1;
}

/** The least time between calls at the fixed pace. */
export function gapMs(turn: Turn): number {
  const setGapMs = 1000 / turn.settings.edit_rate_limit;
  return clamp(setGapMs * slowdownOf(turn), setGapMs, LONGEST_SLOWED_GAP_MS);
}

/** Sets the time from which the next call of this kind is paced. */
export function setLastCall({ chat, platform }: Turn, kind: CallKind, at: number): void {
  const lane = kind === 'typing' ? kind : platform.lanes[kind];
  if (lane) chat.lastCallAt = { ...chat.lastCallAt, [lane]: at };
}

/** The setting that decides how fast calls of this kind go. */
export function paceSetting(turn: Turn, kind: CallKind): Decision['setting'] {
  if (isAdaptive(turn, kind)) return 'pace';
  return kind === 'send' && !turn.platform.lanes.send ? 'send_delay_ms' : 'edit_rate_limit';
}

/** One reason for a call to wait. Only the gate that opens last is explained. */
interface Gate {
  name: GateName;
  opensAt(turn: Turn, kind: CallKind, isHeavy: boolean): number | undefined;
  explain(
    turn: Turn,
    kind: CallKind,
    wait: string,
  ): Pick<Decision, 'kind' | 'why' | 'setting' | 'slowed'>;
}

const floodWait: Gate = {
  name: 'flood',
  opensAt: ({ chat, bot }, kind) =>
    Math.max(
      chat.flood?.until ?? -Infinity,
      bot.floodUntil ?? -Infinity,
      (isFleeting(kind) ? chat.fleetingFloodUntil : undefined) ?? -Infinity,
    ),
  explain: (turn, kind, wait) => ({
    kind: 'flood_wait',
    setting: paceSetting(turn, kind),
    why: `The ${kind} waits ${wait} more for a retry_after to run out.`,
  }),
};

const backOff: Gate = {
  name: 'back_off',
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
  name: 'throttle',
  opensAt(turn, kind) {
    if (isAdaptive(turn, kind)) return undefined;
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

const adaptive: Gate = {
  name: 'adaptive',
  opensAt: (turn, kind) => (isAdaptive(turn, kind) ? adaptiveTime(turn) : undefined),
  explain: (turn, kind, wait) => ({
    kind: 'hold',
    why: `The ${kind} is held for ${wait} by the adaptive pace: ${describeWindows(turn)}.`,
    setting: 'pace',
    ...((turn.chat.learned?.until ?? -Infinity) > turn.now && { slowed: true }),
  }),
};

const heavy: Gate = {
  name: 'heavy',
  opensAt: (turn, kind, isHeavy) =>
    isHeavy && isAdaptive(turn, kind) ? heavyTime(turn) : undefined,
  explain: (_, kind, wait) => ({
    kind: 'hold',
    why: `The ${kind} is held for ${wait} by the adaptive pace: it adds so much text that it counts as a heavy call, and the chat has no room for another yet.`,
    setting: 'pace',
  }),
};

const headers: Gate = {
  name: 'headers',
  opensAt: ({ chat }, kind) => chat.exhaustedUntil[kind],
  explain: (turn, kind, wait) => ({
    kind: 'flood_wait',
    setting: paceSetting(turn, kind),
    why: `The ${kind} waits ${wait}: the rate-limit headers allow no more calls until then.`,
  }),
};

const sendDelay: Gate = {
  name: 'send_delay',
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

export function rankOf({ reply }: Turn, kind: CallKind): Rank {
  if (kind === 'typing') return kind;
  return reply.ending ? 'final' : 'preview';
}

const botQueue: Gate = {
  name: 'bot',
  opensAt: (turn, kind) => turn.bot.turnAt[rankOf(turn, kind)],
  explain: ({ settings }, kind, wait) => ({
    kind: 'hold',
    why: `The ${kind} waits about ${wait} for its turn: calls_per_second allows ${settings.calls_per_second} over all the bot's chats.`,
    setting: 'calls_per_second',
  }),
};

const CHAT_GATES = [floodWait, backOff, throttle, adaptive, heavy, headers, sendDelay];

export interface Wait {
  gate: Gate;
  until: number;
}

/** What keeps a call from going now. It joins the bot's queue only once its own chat is ready. */
export function findWait(turn: Turn, kind: CallKind, isHeavy = false): Wait | undefined {
  let wait: Wait | undefined;
  for (const gate of CHAT_GATES) {
    const until = gate.opensAt(turn, kind, isHeavy) ?? -Infinity;
    if (until > (wait?.until ?? turn.now)) wait = { gate, until };
  }
  if (wait) return wait;
  const until = botQueue.opensAt(turn, kind, isHeavy) ?? -Infinity;
  return until > turn.now ? { gate: botQueue, until } : undefined;
}
