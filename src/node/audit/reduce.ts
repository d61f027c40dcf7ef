/** From coarse to fine: paragraphs, lines, words and characters. */
const UNITS = [/[^]*?(?:\n\n+|$)/g, /[^\n]*\n?/g, /\S*\s*/g, /[^]/gu];

/**
 * A small part of `text` that still fails, by delta debugging: try to leave out each half, then each
 * quarter, and so on. It returns the smallest found once `canGoOn` says no.
 */
export async function reduce(
  text: string,
  fails: (candidate: string) => Promise<boolean>,
  canGoOn: () => boolean,
): Promise<string> {
  const passed = new Set(['']);
  let smallest = text;
  for (const unit of UNITS) {
    let parts = smallest.match(unit)?.filter(Boolean) ?? [];
    for (
      let size = Math.ceil(parts.length / 2);
      size >= 1;
      size = size > 1 ? Math.ceil(size / 2) : 0
    ) {
      for (let start = 0; start < parts.length && canGoOn();) {
        const rest = parts.toSpliced(start, size);
        const candidate = rest.join('');
        if (!passed.has(candidate) && (await fails(candidate)))
          [parts, smallest] = [rest, candidate];
        else {
          passed.add(candidate);
          start += size;
        }
      }
    }
  }
  return smallest;
}
