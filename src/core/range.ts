/** A half-open range of UTF-16 offsets. */
export interface Range {
  start: number;
  end: number;
}

export function shift({ start, end }: Range, by: number): Range {
  return { start: start + by, end: end + by };
}

/** The nearest number to `value` from `least` to `most`. Where those cross, `least` wins. */
export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** The index of the first item that fails, by bisection. All items that pass must come first. */
export function partitionPoint<Item>(
  items: ArrayLike<Item>,
  passes: (item: Item) => boolean,
): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const item = items[middle];
    if (item !== undefined && passes(item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
