import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../../core/json.ts';
import type { CutoffReason } from '../../../core/stream/delta.ts';
import { textOf, type Block, type Script } from './script.ts';

// One message of a script in the Messages API's shapes, which Claude Code's output also holds.

export type Event = { type: string } & JsonObject;

export interface TimedEvent {
  at: number;
  event: Event;
}

/** Token counts are made up, from this rule of thumb. */
export const CHARACTERS_A_TOKEN = 4;
const SIGNATURE = 'stand-in';

const STOP_REASONS: Partial<Record<CutoffReason, string>> = {
  refusal: 'refusal',
  max_tokens: 'max_tokens',
  context_window: 'model_context_window_exceeded',
  paused: 'pause_turn',
};

export function stopReasonOf({ blocks, cutoff }: Script): string {
  if (blocks.at(-1)?.kind === 'tool') return 'tool_use';
  return (cutoff && STOP_REASONS[cutoff.reason]) ?? 'end_turn';
}

export function contentOf(block: Block): Event {
  if (block.kind === 'tool') {
    return { type: 'tool_use', id: block.id, name: block.name, input: block.input };
  }
  const signed = block.kind === 'thinking' && { signature: SIGNATURE };
  return { type: block.kind, [block.kind]: textOf(block), ...signed };
}

export function usageOf({ blocks }: Script): JsonObject {
  const { length } = blocks.map((block) => (block.kind === 'tool' ? '' : textOf(block))).join('');
  return {
    input_tokens: 1,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: Math.ceil(length / CHARACTERS_A_TOKEN),
  };
}

export function wholeMessage(message: Script, model: string): Event {
  return {
    id: `msg_${randomUUID().replaceAll('-', '')}`,
    type: 'message',
    role: 'assistant',
    model,
    content: message.blocks.map(contentOf),
    stop_reason: stopReasonOf(message),
    stop_sequence: null,
    usage: usageOf(message),
  };
}

function deltasOf(block: Block): { at: number; delta: Event }[] {
  if (block.kind === 'tool') {
    const delta = { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    return [{ at: block.at, delta }];
  }
  const { kind, pieces } = block;
  const deltas = pieces
    .filter(({ text }) => text !== '')
    .map(({ at, text }) => ({ at, delta: { type: `${kind}_delta`, [kind]: text } }));
  const signature = { type: 'signature_delta', signature: SIGNATURE };
  return kind === 'text' ? deltas : [...deltas, { at: pieces.at(-1)?.at ?? 0, delta: signature }];
}

function* blockEvents(block: Block, index: number): Generator<TimedEvent> {
  const isTool = block.kind === 'tool';
  const content_block = contentOf(isTool ? { ...block, input: {} } : { ...block, pieces: [] });
  let at = isTool ? block.at : (block.pieces[0]?.at ?? 0);
  yield { at, event: { type: 'content_block_start', index, content_block } };
  for (const each of deltasOf(block)) {
    at = each.at;
    yield { at, event: { type: 'content_block_delta', index, delta: each.delta } };
  }
  yield { at, event: { type: 'content_block_stop', index } };
}

export function* eventsOf(message: Script, model: string): Generator<TimedEvent> {
  const start = { ...wholeMessage({ blocks: [], endAt: 0 }, model), stop_reason: null };
  yield { at: 0, event: { type: 'message_start', message: start } };
  for (const [index, block] of message.blocks.entries()) yield* blockEvents(block, index);
  const { endAt: at, error } = message;
  if (error !== undefined) {
    return yield { at, event: { type: 'error', error: { type: 'api_error', message: error } } };
  }
  const delta = { stop_reason: stopReasonOf(message), stop_sequence: null };
  yield { at, event: { type: 'message_delta', delta, usage: usageOf(message) } };
  yield { at, event: { type: 'message_stop' } };
}
