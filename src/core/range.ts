/** A half-open range of UTF-16 offsets. */
export interface Range {
  start: number;
  end: number;
}

export function shift({ start, end }: Range, by: number): Range {
  return { start: start + by, end: end + by };
}
