/** How many of `items`, which are in order of their keys, have a key of at most `limit`. */
export function countUpTo<Item>(
  items: readonly Item[],
  limit: number,
  keyOf: (item: Item) => number,
): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const item = items[middle];
    if (item !== undefined && keyOf(item) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
