/** MurmurHash3's finaliser: each bit of the input flips about half the bits of the output. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** A number from 0 up to 1 that depends on its arguments alone, not on what was drawn before. */
export function draw(seed: number, purpose: string, callNumber: number): number {
  let hash = scramble(seed);
  for (const character of purpose) hash = scramble(hash + character.charCodeAt(0));
  return scramble(hash + callNumber) / 2 ** 32;
}
