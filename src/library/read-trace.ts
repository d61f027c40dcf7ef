import * as v from 'valibot';
import { BOUNDARIES, BUDGETS } from '../core/chunk/chunk.ts';
import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
import type { Recording } from '../core/recording/recording.ts';
import { SIMULATION_FIELDS, type PlatformSettingName } from '../core/settings/schema.ts';
import { CALL_KINDS, FAULT_ACTIONS } from '../core/settings/world.ts';
import { shorten } from '../core/text.ts';
import { DECISION_KINDS, GATES, PHASES } from '../core/stream/events.ts';
import { PLATFORMS, byPlatform } from '../platforms/index.ts';
import { BLOCK_TYPES, ENTITY_TYPES, type LayoutBlock } from '../sim/rich-text.ts';
import { unexplainedPause } from '../sim/trace/freezes.ts';
import {
  CONFIDENCES,
  FREEZE_CAUSES,
  PROBLEM_KINDS,
  WARNING_KINDS,
  type Trace,
} from '../sim/trace/trace.ts';
import { eachRecord } from '../sources/json-records.ts';
import {
  earlierPaceFor,
  firstDefaultsFor,
  mergeSettings,
  resolveSettings,
} from './settings/resolve.ts';
import { schemasOf } from './settings/sections.ts';

const amount = v.pipe(v.number(), v.finite());
const ms = v.pipe(amount, v.minValue(0));
const count = v.pipe(ms, v.integer());
const text = v.string();
const flag = v.optional(v.literal(true));
const messageId = v.union([v.number(), text]);
const range = { start: ms, end: ms };
const points = v.array(v.object({ at: ms, value: amount }));
const boundary = v.picklist(BOUNDARIES);

/** A setting or a value that this version does not know is passed over: the run is already made. */
function knownOf(entries: v.ObjectEntries): v.GenericSchema<unknown, object> {
  const lenient = Object.entries(entries).map(([key, schema]) => [
    key,
    v.fallback(v.optional(schema), undefined),
  ]);
  return v.object(Object.fromEntries(lenient));
}

/** A trace names every setting of its day, and those that came later are filled in. */
const settings = v.pipe(
  v.object({
    ...byPlatform(({ fields, firstDefaults }) =>
      firstDefaults ? knownOf(fields) : v.optional(knownOf(fields)),
    ),
    simulation: knownOf(SIMULATION_FIELDS),
  }),
  v.transform((saved) =>
    resolveSettings(mergeSettings(firstDefaultsFor(saved), earlierPaceFor(saved), saved)),
  ),
);

const PLATFORM_SETTINGS = PLATFORMS.flatMap((platform) =>
  Object.keys(schemasOf(platform)),
) as PlatformSettingName[];
const SIMULATED = Object.keys(SIMULATION_FIELDS) as (keyof typeof SIMULATION_FIELDS)[];

const cut = v.object({
  offset: count,
  boundary,
  budget: v.picklist(BUDGETS),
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
  sourceUnknown: flag,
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
  unmetered: v.optional(v.literal(true)),
  heavy: flag,
  fault: v.optional(v.picklist(FAULT_ACTIONS)),
  nth: count,
  jsonField: v.optional(text),
  request: v.object({ method: text, path: text, body: v.record(text, v.unknown()) }),
  response: v.optional(
    v.object({ status: count, headers: v.record(text, text), body: v.optional(v.unknown()) }),
  ),
  decision: v.optional(count),
});

const decision = v.object({
  at: ms,
  kind: v.picklist(DECISION_KINDS),
  why: text,
  setting: v.fallback(v.optional(v.picklist(PLATFORM_SETTINGS)), undefined),
  gate: v.fallback(v.optional(v.picklist(GATES)), undefined),
  until: v.optional(ms),
  slowed: flag,
  chunk: v.optional(count),
  cut: v.optional(cut),
  reply: count,
});

const entity = v.object({
  type: v.picklist(ENTITY_TYPES),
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
  color: v.optional(count),
});

const yesOrNo = v.optional(v.boolean());
/** Telegram allows 16 levels, and a list or a table is two or three here. */
const DEEPEST_LAYOUT = 40;

function layout(depth: number): v.GenericSchema<unknown, LayoutBlock[] | undefined> {
  if (depth === 0) return v.optional(v.never());
  const block = v.object({
    type: v.picklist(BLOCK_TYPES),
    start: count,
    end: count,
    blocks: layout(depth - 1),
    ...v.entriesFromList(['level', 'colspan', 'rowspan'], v.optional(count)),
    ...v.entriesFromList(['label', 'url'], v.optional(text)),
    ...v.entriesFromList(
      ['isChecked', 'isOpen', 'isBordered', 'isStriped', 'isCompact', 'isHeader'],
      yesOrNo,
    ),
    align: v.optional(v.picklist(['center', 'right'])),
    valign: v.optional(v.picklist(['top', 'bottom'])),
  });
  return v.optional(v.array(block));
}

const content = v.object({
  text,
  entities: v.array(entity),
  blocks: layout(DEEPEST_LAYOUT),
  isRtl: yesOrNo,
  cap: v.optional(count),
  payload: text,
  length: count,
  buttons: v.optional(v.array(v.array(text))),
  documents: v.optional(v.array(v.object({ name: text, bytes: count }))),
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
  confidence: v.picklist(CONFIDENCES),
  source: text,
  capacity: amount,
  used: points,
});

const freeze = v.object({
  ...range,
  reply: count,
  cause: v.picklist(FREEZE_CAUSES),
  title: v.optional(text),
  why: text,
  setting: v.fallback(v.optional(v.picklist([...PLATFORM_SETTINGS, ...SIMULATED])), undefined),
  waitingMs: v.optional(ms),
  unended: flag,
});

const finding = {
  at: ms,
  why: text,
  reply: v.optional(count),
  call: v.optional(count),
  source: v.optional(v.object(range)),
  shown: v.optional(v.object({ ...range, messageId })),
  count: v.optional(count),
  diffs: v.optional(v.array(v.object({ source: text, chat: text }))),
};

const verdict = v.object({
  ok: v.boolean(),
  problems: v.array(v.object({ kind: v.picklist(PROBLEM_KINDS), ...finding })),
  warnings: v.array(v.object({ kind: v.picklist(WARNING_KINDS), ...finding })),
});

const metrics = v.object({
  calls: v.object(v.entriesFromList(CALL_KINDS, count)),
  floods: count,
  stalls: v.nullable(count),
  firstTextMs: v.nullable(amount),
  lagMedianMs: v.nullable(amount),
  lagP95Ms: v.nullable(amount),
  longestFreezeMs: amount,
  finishMs: v.nullable(amount),
  unfinished: v.optional(count),
});

const explanation = v.object({
  findings: v.array(text),
  advice: v.array(text),
  unknowns: v.array(text),
  cure: v.optional(v.object({ edit_rate_limit: v.pipe(ms, v.gtValue(0)), chunk_size: count })),
  longestGapMs: v.nullable(ms),
  floodModel: v.nullable(v.object({ floods: count, predicted: count, falseAlarms: count })),
  chats: v.array(
    v.object({ id: text, name: text, calls: count, floods: count, isShown: v.boolean() }),
  ),
});

/** A trace, less the recording in it, which is checked as any saved recording is. */
const traceSchema = v.object({
  version: v.literal(1),
  platform: v.picklist(PLATFORMS),
  settings,
  durationMs: ms,
  openUntil: v.optional(ms),
  replies: v.array(replyOutcome),
  calls: v.pipe(v.array(call), v.maxLength(LIMITS.callsPerRun)),
  decisions: v.array(decision),
  phases: v.array(v.object({ at: ms, reply: count, phase: v.picklist(PHASES) })),
  changes: v.array(change),
  budgets: v.array(budget),
  messages: v.array(v.object({ id: messageId, reply: count, payload: text, text })),
  backlog: points,
  freezes: v.array(freeze),
  verdict,
  metrics,
  explanation: v.optional(explanation),
});

function refuse(cause: string): never {
  throw new InputError(`Not a valid saved trace: ${cause}.`);
}

/** The panes search the lists by time, and follow the indexes from one list to another. */
function checkLinks(trace: Trace): void {
  const { calls, decisions, phases, changes, replies } = trace;
  const lists: Record<string, readonly { at: number; reply: number; call?: number }[]> = {
    calls,
    decisions,
    phases,
    changes,
  };
  for (const [name, list] of Object.entries(lists)) {
    for (const [index, { at, reply, call }] of list.entries()) {
      if (at < (list[index - 1]?.at ?? 0)) refuse(`${name}.${index} goes back in time`);
      if (!replies[reply]) refuse(`${name}.${index} names a reply that is not there`);
      if (call !== undefined && !calls[call])
        refuse(`${name}.${index} names a call that is not there`);
    }
  }
}

/**
 * Checks the JSON of a saved trace, and throws an `InputError` that names the first fault.
 * `recording` is what `readInput` made of the same file.
 */
export function readTrace(json: unknown, recording: Recording): Trace {
  const result = v.safeParse(traceSchema, json, { abortEarly: true });
  if (!result.success) {
    const [issue] = result.issues;
    const fault =
      issue.input === undefined ? 'is missing' : `is wrong (${shorten(issue.message, 200)})`;
    refuse(`${shorten(v.getDotPath(issue) ?? 'it')} ${fault}`);
  }
  const replies = result.output.replies.map((outcome, index) => ({
    ...(recording.replies[index] ?? refuse(`replies.${index} has no recording`)),
    ...outcome,
  }));
  // The first release blamed a watched bot's pauses on its model.
  const freezes = result.output.freezes.map((freeze) =>
    freeze.cause === 'model' && replies[freeze.reply]?.sourceUnknown
      ? unexplainedPause(freeze)
      : freeze,
  );
  const trace = { ...result.output, origin: recording.origin, replies, freezes };
  checkLinks(trace);
  return trace;
}

/** The same for the file's text, which may have a title above its JSON. */
export function readTraceText(file: string, recording: Recording): Trace {
  const documents: unknown[] = [];
  eachRecord(file, ({ value }) => void documents.push(value));
  return readTrace(documents[0], recording);
}
