export type Cancel = () => void;

/** Time, injected: the simulator's is virtual and a bot's is real. */
export interface Clock {
  /** Milliseconds from any fixed origin. Never goes back. */
  now(): number;
  /** Runs `task` once, when `now()` has reached `time`, and never before this call returns. */
  at(time: number, task: () => void): Cancel;
}

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.at(clock.now() + ms, resolve));
}
