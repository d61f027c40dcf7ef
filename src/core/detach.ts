/**
 * A copy that stands alone. In V8 a slice keeps its whole parent alive, so a kept slice of each of
 * a reply's snapshots would keep them all, and memory would grow with the square of the reply.
 */
export function detach(slice: string): string {
  return ` ${slice}`.slice(1);
}
