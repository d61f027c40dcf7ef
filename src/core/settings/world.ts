import * as v from 'valibot';
import { oneOf, type Schema } from './fields.ts';

export const CALL_KINDS = ['send', 'edit', 'delete', 'typing', 'draft'] as const;

export const FAULT_TARGETS = [...CALL_KINDS, 'final', 'any'] as const;
/** From the call that it hits, each of these refuses every call that can meet it. */
export const LASTING_FAULTS = ['blocked', 'migrated', 'bad_buttons', 'no_history'] as const;
export type LastingFault = (typeof LASTING_FAULTS)[number];
export const FAULT_ACTIONS = [
  'flood',
  'server_error',
  'timeout_lost',
  'timeout_delivered',
  'slow',
  'parse_error',
  'too_old',
  'deleted',
  'restart',
  ...LASTING_FAULTS,
] as const;
export const LIMIT_MODELS = ['measured', 'optimistic', 'none'] as const;

function count(): Schema<number> {
  const message = 'must be a whole number from 1';
  return v.pipe(v.number(message), v.integer(message), v.minValue(1, message));
}

function between(min: number, max: number): Schema<number> {
  const message = `must be a number from ${min} to ${max}`;
  return v.pipe(v.number(message), v.minValue(min, message), v.maxValue(max, message));
}

const DAY_SECONDS = 86_400;

export const faultSchema = v.pipe(
  v.strictObject({
    on: oneOf(FAULT_TARGETS),
    nth: v.optional(count()),
    rate: v.optional(between(0, 1)),
    do: oneOf(FAULT_ACTIONS),
    seconds: v.optional(between(0, DAY_SECONDS)),
  }),
  v.check(
    ({ nth, rate }) => (nth === undefined) !== (rate === undefined),
    'must have either nth or rate',
  ),
);

const windowSchema = v.strictObject({
  calls: count(),
  seconds: between(0.001, DAY_SECONDS),
  /** Sends and edits, unless given. */
  on: v.optional(v.array(oneOf(CALL_KINDS), 'must be a list')),
});

export type Fault = v.InferOutput<typeof faultSchema>;
export type LimitWindow = v.InferOutput<typeof windowSchema>;
export type Limits = (typeof LIMIT_MODELS)[number] | LimitWindow[];

export const limitsSchema: Schema<Limits> = v.lazy((input) =>
  Array.isArray(input) ? v.array(windowSchema) : oneOf(LIMIT_MODELS),
);
