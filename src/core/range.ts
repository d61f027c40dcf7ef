/** A half-open range of UTF-16 offsets. */
export interface Range {
  start: number;
  end: number;
}
