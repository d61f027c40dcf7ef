import type { Clock } from '../clock.ts';

export interface BreakerOptions {
  /** Failures in a row that open the circuit. */
  failuresToOpen?: number;
  /** How long it stays open before one trial is let through. */
  pauseMs?: number;
}

interface CircuitBreaker {
  /** How long until a run may start; at 0 it may, and is counted as the trial if one is due. */
  admit(): number;
  record(succeeded: boolean): void;
}

export function createCircuitBreaker(
  clock: Clock,
  { failuresToOpen = 3, pauseMs = 30_000 }: BreakerOptions = {},
): CircuitBreaker {
  let failures = 0;
  let trialAt = 0;
  return {
    admit() {
      if (failures < failuresToOpen) return 0;
      const waitMs = Math.max(0, trialAt - clock.now());
      // Half open: the others stay out while the trial runs.
      if (waitMs === 0) trialAt = clock.now() + pauseMs;
      return waitMs;
    },
    record(succeeded) {
      failures = succeeded ? 0 : failures + 1;
      trialAt = clock.now() + pauseMs;
    },
  };
}
