/** Drops the half of a surrogate pair that a slice left at either end. */
function wholeCharacters(text: string): string {
  return text.replace(/^\p{Cs}|\p{Cs}$/gu, '');
}

export function startOf(text: string, length: number): string {
  return text.length <= length ? text : `${wholeCharacters(text.slice(0, length))}…`;
}

/** An end leads up to what matters, which many short lines would push out of sight. */
const MOST_END_LINES = 4;

export function endOf(text: string, length: number): string {
  const end = text.slice(-length).split('\n').slice(-MOST_END_LINES).join('\n');
  return end === text ? text : `…${wholeCharacters(end)}`;
}

/** Both ends of a text, `length` of each. */
export function endsOf(text: string, length: number): string {
  return text.length <= 2 * length ? text : `${startOf(text, length)}\n${endOf(text, length)}`;
}
