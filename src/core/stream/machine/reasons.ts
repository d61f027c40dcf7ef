// The sentence, and the setting, that the timeline gives for each call.
import { sizeOf } from '../../chunk/dialect.ts';
import { dialectOf } from '../../platform.ts';
import { countOf, formatDuration } from '../../units.ts';
import type { Decision } from '../events.ts';
import { describeWindows, isAdaptive } from './adaptive.ts';
import { gapMs, TYPING_INTERVAL_MS } from './pace.ts';
import { isSameBody } from './plan.ts';
import type { PlannedCall, Turn } from './state.ts';

type Reason = Pick<Decision, 'why' | 'setting'>;

/** What a call carries, such as `the newest text (812 of 4096 characters)`. */
function describeBody({ reply, settings, platform }: Turn, { chunk, isPart }: PlannedCall): string {
  const view = reply.plan?.view;
  if (!chunk || !view || view.show === 'placeholder') return 'the placeholder';
  if (view.show === 'thinking')
    return `the thinking so far (${countOf(chunk.length, 'character')})`;
  if (isPart)
    return `as much of its text as can be added without a heavy call (${countOf(chunk.length, 'character')})`;
  const growing = chunk.cut ? 'all the text that fits' : 'the newest text';
  const dialect = chunk.dialect ? dialectOf(platform, settings) : platform.dialect;
  const most = view.as.bound === 'chunk_size' ? sizeOf(dialect, settings) : settings.tail_window;
  const size = `${chunk.length} of ${most}`;
  return `${reply.ending ? 'its finished text' : growing} (${size} characters)`;
}

function explainEdit(turn: Turn, planned: PlannedCall, index: number): Reason {
  const { reply, settings } = turn;
  const update = `Message ${index + 1} gets ${describeBody(turn, planned)}`;
  if (!reply.slots[index]?.body) {
    return {
      why: `${update}. An earlier edit may or may not have landed, so its content is unknown and this edit cannot be skipped.`,
      setting: reply.slots[index]?.strayEdit && 'call_timeout_ms',
    };
  }
  if (isAdaptive(turn, 'edit')) {
    return { why: `${update}. The pace is adaptive: ${describeWindows(turn)}.`, setting: 'pace' };
  }
  return {
    why: `${update}. With edit_rate_limit ${settings.edit_rate_limit}, edits are at least ${formatDuration(gapMs(turn))} apart.`,
    setting: 'edit_rate_limit',
  };
}

function reasonFor(turn: Turn, planned: PlannedCall): Reason {
  const { reply } = turn;
  const { call } = planned;
  switch (call.kind) {
    case 'typing':
      return {
        why: `No answer text is showing yet, so the typing action goes every ${formatDuration(TYPING_INTERVAL_MS)}.`,
      };
    case 'send':
      return reply.unsettledSend
        ? {
            why: `Message ${call.chunk + 1} is sent again with the same nonce, so it cannot appear twice.`,
          }
        : { why: `Message ${call.chunk + 1} is sent with ${describeBody(turn, planned)}.` };
    case 'edit':
      return explainEdit(turn, planned, call.chunk);
    case 'delete':
      return reply.stale.some(({ id }) => id === call.messageId)
        ? {
            why: 'A message that could not be edited is deleted, now that another message has its text.',
          }
        : { why: 'The reply now needs fewer messages, so a surplus one is deleted.' };
    case 'draft':
      return isSameBody(reply.draft?.body, call.body)
        ? { why: 'The draft is sent again unchanged, since Telegram drops it after 30 s.' }
        : { why: `The draft gets ${describeBody(turn, planned)}.`, setting: 'edit_rate_limit' };
  }
}

/** The decision that goes with a call. */
export function explainCall(turn: Turn, planned: PlannedCall): Omit<Decision, 'at'> {
  const { call } = planned;
  const chunk = 'chunk' in call ? call.chunk : undefined;
  return { kind: call.kind, ...reasonFor(turn, planned), chunk };
}
