const LONGEST_EXCERPT = 60;

/** Some text in quotation marks, on one line, with its middle left out if it is long. */
export function excerpt(text: string): string {
  const half = LONGEST_EXCERPT / 2;
  const short =
    text.length > LONGEST_EXCERPT ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
  // A cut may leave half of a surrogate pair.
  return `“${short
    .replace(/\p{Cs}/gu, '')
    .replace(/\s+/g, ' ')
    .trim()}”`;
}
