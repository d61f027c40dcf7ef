/**
 * The greatest number from 1 to `most` for which `holds` is true, or else 0. It probes outward from
 * `guess` before it bisects, so a good guess takes two tries.
 */
export function lastThatHolds(
  most: number,
  holds: (count: number) => boolean,
  guess = most,
): number {
  let good = 0;
  let bad = most + 1;
  for (let probe = Math.min(Math.max(guess, 1), most), step = 1; bad - good > 1; step *= 4) {
    const isGood = holds(probe);
    if (isGood) good = probe;
    else bad = probe;
    const outward = isGood ? good + step : bad - step;
    probe = outward > good && outward < bad ? outward : (good + bad) >> 1;
  }
  return good;
}
