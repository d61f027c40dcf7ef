/**
 * The adaptive pace. It knows the windows that the platform's row states, the bot's own calls and
 * the answers to them. It cannot know when a fixed window opened, so it takes each as sliding.
 *
 * A call may go once the rest of every window can still be spread out with no gap longer than a
 * chosen one. With 20 calls a minute and a gap of 6 s: if the 12th newest call leaves the window at
 * 60 s, the 8 that are left must last until then, so the next goes at 60 - 8 × 6 = 12 s. That holds
 * for the call after it too, so a reply can always go on within that gap.
 */

import { chatChosenBy, type CallWindow, type ChatRow } from '../../platform.ts';
import { clamp } from '../../range.ts';
import { countOf, formatDuration } from '../../units.ts';
import type { CallKind } from '../transport.ts';
import { decide, type CountedCall, type PlannedCall, type Turn } from './state.ts';

/** The longest gap that the pace plans for, unless the window allows no shorter one. */
export const LONGEST_GAP_MS = 6000;
/** No run of 429s makes either pace slower than this. */
export const LONGEST_SLOWED_GAP_MS = 10_000;
/** Previews plan for this many times the window's even gap. More makes the fast start longer. */
const PREVIEW_STRETCH = 1.32;
/** Of each long window, previews leave this many calls to finished replies. */
const RESERVE = 1;
/** The fastest pace stays this far from the shortest window's limit. */
const BURST_MARGIN = 1.15;
/** A guess at how long a limit that a 429 revealed stays in force. */
const LESSON_MS = 900_000;

export function isAdaptive({ settings, platform }: Turn, kind: CallKind): boolean {
  return settings.pace === 'adaptive' && platform.lanes[kind] === 'messages';
}

function chatRowOf({ platform, settings }: Turn): ChatRow {
  return chatChosenBy(platform, settings);
}

/** The row's windows, less what 429s have taught. */
function windowsOf(turn: Turn): readonly CallWindow[] {
  const { windows } = chatRowOf(turn);
  const { learned } = turn.chat;
  if (!learned || learned.until <= turn.now) return windows;
  return windows.map(({ calls, seconds }) => ({ calls: learned.calls[seconds] ?? calls, seconds }));
}

function usedOf({ seconds }: CallWindow, counted: readonly CountedCall[], time: number): number {
  return counted.filter(({ at }) => at > time - seconds * 1000).length;
}

function evenGapMs({ calls, seconds }: CallWindow): number {
  return (seconds * 1000) / calls;
}

/** When a call may go so that those after it need never be more than `gapMs` apart. */
function spreadTime(window: CallWindow, counted: readonly CountedCall[], gapMs: number): number {
  return counted.slice(-window.calls).reduce((time, { at }, index, newest) => {
    const left = window.calls - (newest.length - index);
    return Math.max(time, at + window.seconds * 1000 - left * gapMs);
  }, -Infinity);
}

/** When the next light call may go. It depends on past calls alone, so a wait is announced once. */
export function adaptiveTime(turn: Turn): number {
  const { counted, lastCallAt } = turn.chat;
  const lastAt = lastCallAt.messages ?? -Infinity;
  const windows = windowsOf(turn);
  const fastestMs = Math.min(...windows.map(evenGapMs)) * BURST_MARGIN;
  let time = lastAt + fastestMs;
  for (const window of windows) {
    const longestMs = Math.max(LONGEST_GAP_MS, evenGapMs(window));
    time = Math.max(time, spreadTime(window, counted, longestMs));
    if (turn.reply.ending || evenGapMs(window) <= fastestMs) continue;

    const share = { ...window, calls: Math.max(1, window.calls - RESERVE) };
    const evenMs = evenGapMs(share);
    // Without this easing, the fast start would come back each time that it left the window.
    const fullness = Math.min(1, usedOf(share, counted, lastAt) / share.calls);
    const easedAt = lastAt + fastestMs + (evenMs - fastestMs) * fullness ** 3;
    const spreadAt = spreadTime(share, counted, Math.min(evenMs * PREVIEW_STRETCH, longestMs));
    // A call that is left over from the last plan, such as the next message, has waited already.
    const previewAt = turn.reply.due
      ? spreadTime(share, counted, longestMs)
      : Math.max(spreadAt, easedAt);
    time = Math.max(time, Math.min(previewAt, lastAt + longestMs));
  }
  return time;
}

/** When the windows of heavy calls next have room. */
export function heavyTime(turn: Turn): number {
  const heavy = turn.chat.counted.filter((call) => call.isHeavy);
  const times = (chatRowOf(turn).heavy?.windows ?? []).map(
    ({ calls, seconds }) => (heavy.at(-calls)?.at ?? -Infinity) + seconds * 1000,
  );
  return Math.max(...times);
}

export function lengthInChat({ call, chunk }: PlannedCall): number {
  return 'body' in call && call.body.plain ? call.body.payload.length : (chunk?.length ?? 0);
}

/** How many more characters the call could add and still be a light one. Negative if it is heavy. */
export function lightRoom(turn: Turn, planned: PlannedCall): number {
  const { call } = planned;
  const { heavy } = chatRowOf(turn);
  if (!heavy || !('chunk' in call)) return Infinity;
  const before = turn.reply.slots[call.chunk]?.confirmed?.length ?? 0;
  return heavy.growth - 1 - (lengthInChat(planned) - before);
}

export function isHeavy(turn: Turn, planned: PlannedCall): boolean {
  return lightRoom(turn, planned) < 0;
}

/** Calls are counted at the fixed pace too, since the chat's next reply may be an adaptive one. */
export function countCall(turn: Turn, planned: PlannedCall): void {
  const { chat, platform, now } = turn;
  if (platform.lanes[planned.call.kind] !== 'messages') return;
  const most = Math.max(...chatRowOf(turn).windows.map(({ calls }) => calls));
  chat.counted = [...chat.counted, { at: now, isHeavy: isHeavy(turn, planned) }].slice(-most);
}

/** Such as `the chat has had 12 of the 20 calls that fit in 60 s`, of the longest window. */
export function describeWindows(turn: Turn): string {
  const window = windowsOf(turn).at(-1) ?? chatRowOf(turn).windows[0];
  const used = usedOf(window, turn.chat.counted, turn.now);
  return `the chat has had ${used} of the ${countOf(window.calls, 'call')} that fit in ${window.seconds} s`;
}

/**
 * Takes a 429 to mean that the shortest window which could ask for this wait holds fewer calls than
 * was assumed: as many as it has had. Where it has had few, something else shares the chat's
 * budget, and the window loses a quarter.
 */
export function learnFromFlood(turn: Turn, waitMs: number): void {
  const { chat, now } = turn;
  const windows = windowsOf(turn);
  const full = windows.find(({ seconds }) => seconds * 1000 >= waitMs) ?? windows.at(-1);
  if (!full) return;
  const used = usedOf(full, chat.counted, now);
  const guess = used >= full.calls / 2 ? used : Math.floor(full.calls * 0.75);
  const fewest = Math.ceil((full.seconds * 1000) / LONGEST_SLOWED_GAP_MS);
  const calls = clamp(guess, fewest, full.calls - 1);
  const known = Object.fromEntries(windows.map((window) => [window.seconds, window.calls]));
  chat.learned = { calls: { ...known, [full.seconds]: calls }, until: now + waitMs + LESSON_MS };
  if (calls === full.calls) return;
  decide(turn, {
    kind: 'slow_down',
    why: `The 429 came after ${countOf(used, 'call')} in ${full.seconds} s, so the adaptive pace counts on ${calls} instead of ${full.calls} until ${formatDuration(LESSON_MS)} pass without another.`,
    setting: 'pace',
  });
}
