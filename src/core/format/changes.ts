import type { ToolRange } from '../stream/delta.ts';

/** How much two texts share at the start. Whole slices are compared, which engines do fastest. */
export function commonPrefixLength(before: string, after: string): number {
  const shorter = Math.min(before.length, after.length);
  // oxlint-disable-next-line unicorn/prefer-string-starts-ends-with -- many times slower in V8
  if (after.slice(0, shorter) === before.slice(0, shorter)) return shorter;
  let same = 0;
  let different = shorter;
  while (different - same > 1) {
    const middle = (same + different) >> 1;
    if (before.slice(same, middle) === after.slice(same, middle)) same = middle;
    else different = middle;
  }
  return same;
}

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
