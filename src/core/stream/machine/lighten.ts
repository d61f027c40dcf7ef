import type { Chunk, ReplyText } from '../../chunk/chunk.ts';
import { heavyTime, isAdaptive, isHeavy, lightRoom, LONGEST_GAP_MS } from './adaptive.ts';
import { layOut } from './plan.ts';
import type { PlannedCall, Turn } from './state.ts';

/** The search for the longest part stops once this few characters more would fit. */
const NEAR_ENOUGH = 50;
const MOST_TRIES = 12;

/** The text as it stood when only its first `length` characters, less a broken word, had come. */
function textUpTo({ content, toolRanges = [], thought }: ReplyText, length: number): ReplyText {
  const brokenWord = /\s\S{0,40}$|[\ud800-\udbff]$/.exec(
    content.slice(Math.max(0, length - 41), length),
  );
  const end = length - (brokenWord?.[0].length ?? 0);
  return {
    content: content.slice(0, end),
    toolRanges: toolRanges
      .filter(({ start }) => start < end)
      .map((range) => ({ ...range, end: Math.min(range.end, end) })),
    thought,
    partial: true,
  };
}

/**
 * Where a heavy call would freeze the chat by waiting for room, gives a light one that carries the
 * start of its text. The next calls bring the rest. Otherwise gives the call as it is.
 */
export function lighten(turn: Turn, planned: PlannedCall): PlannedCall {
  const { call, chunk } = planned;
  const { reply, chat, now } = turn;
  const view = reply.plan?.view;
  if (!isAdaptive(turn, call.kind) || !isHeavy(turn, planned)) return planned;
  if (heavyTime(turn) <= Math.max(now, (chat.lastCallAt.messages ?? now) + LONGEST_GAP_MS)) {
    return planned;
  }
  if (!chunk || !('chunk' in call) || call.body.plain || view?.show !== 'text') return planned;

  const buttons = reply.ending ? undefined : call.body.buttons;
  const callWith = (part: Chunk): PlannedCall => ({
    call: { ...call, body: { ...call.body, payload: part.payload, buttons } },
    chunk: part,
    isPart: true,
  });
  const shown = reply.slots[call.chunk]?.confirmed?.length ?? 0;
  let best = planned;
  // Markup and hidden tool results take no room in the chat, so the place is found by bisection.
  let { start: low, end: high } = chunk.source;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const middle = (low + high) >>> 1;
    const part = layOut(turn, { ...view, text: textUpTo(view.text, middle) }).chunks[call.chunk];
    const room = part ? lightRoom(turn, callWith(part)) : Infinity;
    if (room < 0) high = middle;
    else low = middle;
    if (!part || room < 0 || part.length <= shown) continue;
    if (part.source.start === chunk.source.start) best = callWith(part);
    if (room < NEAR_ENOUGH) break;
  }
  return best;
}
