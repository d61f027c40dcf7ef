import * as v from 'valibot';
import { LIMITS } from '../../core/limits.ts';
import { PLATFORMS } from '../../core/platform.ts';
import { SECTION_SCHEMAS } from '../../core/settings/schema.ts';
import { CALL_KINDS, FAULT_ACTIONS } from '../../core/settings/world.ts';
import { TRACE_VERSION } from './trace.ts';

const amount = v.pipe(v.number(), v.finite());
const ms = v.pipe(amount, v.minValue(0));
const count = v.pipe(ms, v.integer());
const text = v.string();
const flag = v.optional(v.literal(true));
const messageId = v.union([v.number(), text]);
const range = { start: ms, end: ms };
const points = v.array(v.object({ at: ms, value: amount }));
const boundary = v.picklist(['block', 'paragraph', 'line', 'sentence', 'space', 'hard']);

const cut = v.object({
  offset: count,
  boundary,
  budget: v.picklist([
    'chunk_size',
    'last_chunk_size',
    'entities',
    'link_targets',
    'payload_bytes',
  ]),
  limit: amount,
  used: amount,
  passedOver: v.array(v.object({ boundary, offset: count, fill: amount })),
  why: text,
});

/** What a run adds to a recorded reply. */
const replyOutcome = v.object({
  cuts: v.array(cut),
  undelivered: v.array(v.object({ chunk: count, source: v.object(range), text, why: text })),
  doneAt: v.optional(ms),
  sourceUnknown: v.optional(v.literal(true)),
  answer: text,
  messageIds: v.array(messageId),
});

const call = v.object({
  at: ms,
  doneAt: ms,
  kind: v.picklist(CALL_KINDS),
  reply: count,
  messageId: v.optional(messageId),
  payload: text,
  status: count,
  retryAfter: v.optional(ms),
  error: v.optional(text),
  invalidPayload: flag,
  pending: flag,
  stalled: v.optional(v.object(range)),
  limitHit: v.optional(text),
  fault: v.optional(v.picklist(FAULT_ACTIONS)),
  nth: count,
  request: v.object({ method: text, path: text, body: v.record(text, v.unknown()) }),
  response: v.optional(
    v.object({ status: count, headers: v.record(text, text), body: v.optional(v.unknown()) }),
  ),
  decision: v.optional(count),
});

const decision = v.object({
  at: ms,
  kind: v.picklist([
    ...CALL_KINDS,
    'hold',
    'flood_wait',
    'back_off',
    'skip',
    'split',
    'truncate',
    'thinking_shown',
    'thinking_skipped',
    'slow_down',
    'call_failed',
    'unknown_send',
    'plain_fallback',
    'replace',
    'draft_fallback',
    'source_error',
    'give_up',
  ]),
  why: text,
  setting: v.optional(v.keyof(SECTION_SCHEMAS.discord)),
  until: v.optional(ms),
  chunk: v.optional(count),
  cut: v.optional(cut),
  reply: count,
});

const entity = v.object({
  type: v.picklist([
    'bold',
    'italic',
    'underline',
    'strikethrough',
    'spoiler',
    'code',
    'pre',
    'text_link',
    'text_mention',
    'blockquote',
    'expandable_blockquote',
    'custom_emoji',
    'date_time',
    'url',
    'email',
    'mention',
    'heading',
    'subtext',
    'list_item',
  ]),
  offset: count,
  length: count,
  url: v.optional(text),
  language: v.optional(text),
  user: v.optional(v.object({ id: amount })),
  custom_emoji_id: v.optional(text),
  unix_time: v.optional(amount),
  date_time_format: v.optional(text),
  level: v.optional(count),
  ordinal: v.optional(count),
});

const content = v.object({
  text,
  entities: v.array(entity),
  payload: text,
  length: count,
  buttons: v.optional(v.array(v.array(text))),
});

const applied = { at: ms, reply: count, call: count };
const change = v.variant('kind', [
  v.object({ ...applied, kind: v.literal('send'), messageId, content }),
  v.object({ ...applied, kind: v.literal('edit'), messageId, content }),
  v.object({ ...applied, kind: v.literal('delete'), messageId, byUser: flag }),
  v.object({ ...applied, kind: v.literal('typing'), until: ms }),
  v.object({ ...applied, kind: v.literal('draft'), until: ms, content }),
]);

const budget = v.object({
  label: text,
  confidence: v.picklist(['documented', 'observed', 'inferred', 'assumed']),
  source: text,
  capacity: amount,
  used: points,
});

const freeze = v.object({
  ...range,
  reply: count,
  cause: v.picklist(['model', 'throttle', 'flood', 'network', 'bot']),
  why: text,
});

const finding = {
  at: ms,
  why: text,
  reply: v.optional(count),
  call: v.optional(count),
  source: v.optional(v.object(range)),
  shown: v.optional(v.object({ ...range, messageId })),
};

const verdict = v.object({
  ok: v.boolean(),
  problems: v.array(
    v.object({
      kind: v.picklist([
        'missing',
        'duplicate',
        'out_of_order',
        'leftover',
        'early_retry',
        'invalid_payload',
      ]),
      ...finding,
    }),
  ),
  warnings: v.array(
    v.object({
      kind: v.picklist(['flood', 'truncated', 'plain_fallback', 'source_error']),
      ...finding,
    }),
  ),
});

const metrics = v.object({
  calls: v.object(v.entriesFromList(CALL_KINDS, count)),
  floods: count,
  stalls: count,
  firstTextMs: v.nullable(amount),
  lagMedianMs: v.nullable(amount),
  lagP95Ms: v.nullable(amount),
  longestFreezeMs: amount,
  finishMs: v.nullable(amount),
});

/** A trace, less the recording in it, which is checked as any saved recording is. */
export const traceSchema = v.object({
  version: v.literal(TRACE_VERSION),
  platform: v.picklist(PLATFORMS),
  settings: v.object(SECTION_SCHEMAS),
  durationMs: ms,
  openUntil: v.optional(ms),
  replies: v.array(replyOutcome),
  calls: v.pipe(v.array(call), v.maxLength(LIMITS.callsPerRun)),
  decisions: v.array(decision),
  phases: v.array(
    v.object({
      at: ms,
      reply: count,
      phase: v.picklist(['idle', 'thinking', 'streaming', 'finalizing']),
    }),
  ),
  changes: v.array(change),
  budgets: v.array(budget),
  messages: v.array(v.object({ id: messageId, reply: count, payload: text, text })),
  backlog: points,
  freezes: v.array(freeze),
  verdict,
  metrics,
});
