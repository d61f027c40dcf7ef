import { numberOf } from '../core/claude/json.ts';

/** Milliseconds, from a number of them or an ISO date. */
export function timeOf(value: unknown): number | undefined {
  return numberOf(typeof value === 'string' ? Date.parse(value) : value);
}
