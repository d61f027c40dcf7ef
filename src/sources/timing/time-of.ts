import { numberOf } from '../../core/json.ts';

/** As milliseconds these would be neither a date of this century nor the length of a run. */
const UNIX_SECONDS = { from: 1e9, to: 1e10 };

/** Milliseconds, from a number of them, an ISO date, or Unix time in seconds. */
export function timeOf(value: unknown): number | undefined {
  const time = numberOf(typeof value === 'string' ? Date.parse(value) : value);
  if (time === undefined) return undefined;
  return time >= UNIX_SECONDS.from && time < UNIX_SECONDS.to ? time * 1000 : time;
}
