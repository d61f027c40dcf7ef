import type { ReplyChange } from '../recording/recording.ts';

/** Adds up the time between changes that follow one another and are both thinking. */
export class ThinkingTimer {
  #totalMs = 0;
  #lastThoughtAt: number | undefined;

  /** The change with its `thinkingMs`, if it is thinking and does not say so itself. */
  stamp(change: ReplyChange, now: number): ReplyChange {
    if (!change.thinking) {
      this.#lastThoughtAt = undefined;
      return change;
    }
    this.#totalMs = change.thinkingMs ?? this.#totalMs + now - (this.#lastThoughtAt ?? now);
    this.#lastThoughtAt = now;
    return { ...change, thinkingMs: Math.round(this.#totalMs) };
  }
}
