import type { ToolRange } from '../stream/delta.ts';

/** The offset from which two lists of ranges differ. */
export function firstRangeChange(
  before: readonly ToolRange[],
  after: readonly ToolRange[],
): number {
  for (let index = 0; index < Math.max(before.length, after.length); index++) {
    const [a, b] = [before[index], after[index]];
    if (a?.start !== b?.start || a?.end !== b?.end || a?.kind !== b?.kind) {
      return Math.min(a?.start ?? Infinity, b?.start ?? Infinity);
    }
  }
  return Infinity;
}
