/** What a sweep keeps of a run. */
export interface Outcome {
  lagP95Ms: number;
  longestFreezeMs: number;
  calls: number;
  /** Responses of 429. */
  floods: number;
  /** Calls that Telegram stalled, or that waited on Discord's headers. */
  slowed: number;
  /** Those of `slowed` that are sends on Discord, which `edit_rate_limit` does not pace. */
  sendWaits: number;
  /** `max_chunks` cut a reply short, which flatters every other figure. */
  truncated: boolean;
  /** Says which part of a long input was played. */
  note?: string;
}

export function isFlooding({ floods, slowed }: Outcome): boolean {
  return floods + slowed > 0;
}
