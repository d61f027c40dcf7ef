/** Drops the half of a surrogate pair that a slice left at either end. */
function wholeCharacters(text: string): string {
  return text.replace(/^\p{Cs}|\p{Cs}$/gu, '');
}

export function startOf(text: string, length: number): string {
  return text.length <= length ? text : `${wholeCharacters(text.slice(0, length))}…`;
}

export function endOf(text: string, length: number): string {
  return text.length <= length ? text : `…${wholeCharacters(text.slice(-length))}`;
}

/** Both ends of a text, `length` of each. */
export function endsOf(text: string, length: number): string {
  return text.length <= 2 * length ? text : `${startOf(text, length)}\n${endOf(text, length)}`;
}
