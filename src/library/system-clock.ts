import type { Clock } from '../core/clock.ts';

/** `setTimeout` fires at once when given more than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The real clock, in milliseconds since the program started. */
export const systemClock: Clock = {
  now: () => performance.now(),
  at(time, task) {
    let timer: ReturnType<typeof setTimeout>;
    // A timer can fire a millisecond early, which would be an early retry after a 429.
    const fire = (): void => (performance.now() < time ? arm() : task());
    const arm = (): void => {
      timer = setTimeout(
        fire,
        Math.min(Math.max(0, Math.ceil(time - performance.now())), LONGEST_TIMER_MS),
      );
    };
    arm();
    return () => clearTimeout(timer);
  },
};
