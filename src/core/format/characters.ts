import stringWidth from 'string-width';

// Telegram refuses a message of nothing but these: spaces, the blank Braille cell, the object
// replacement character, three combining marks that it strips, and what Unicode calls ignorable.
const VISIBLE = /[^\s\u2800\ufffc\p{DI}\u030a\u0333\u033f]/u;
// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\v\f\x0e-\x1f\x7f\u2028\u2029]/g;
/** A terminal's colours and cursor moves, its titles and links, and its choice of character set. */
const TERMINAL_ESCAPES =
  // oxlint-disable-next-line no-control-regex
  /\x1b(?:\[[0-?]{0,60}[@-~]|\][^\x07\x1b\n]{0,300}(?:\x07|\x1b\\)|[()][A-Z\d])/g;
const SURROGATE_PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g;
const PRINTABLE_ASCII = /^[ -~]*$/;
const TAB_STOP = 4;

/** Holds the place of text that is left out. It has no width, and Unicode has deprecated it. */
export const OMITTED = '\u206f';

const graphemes = new Intl.Segmenter();

/** The index of the first character that a reader would see, or -1. */
export function firstVisible(text: string): number {
  const first = text.charCodeAt(0);
  return first > 0x20 && first < 0x7f ? 0 : text.search(VISIBLE);
}

export function isBlank(text: string): boolean {
  return firstVisible(text) < 0;
}

/** Replaces what no platform can carry, one unit for one, so that offsets hold. */
export function printable(text: string): string {
  return text.replace(CONTROLS, ' ').toWellFormed();
}

/** Blanks out terminal escapes, one unit for one, so that offsets hold. */
export function omitEscapes(text: string): string {
  return text.replace(TERMINAL_ESCAPES, ({ length }) => OMITTED.repeat(length));
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(SURROGATE_PAIRS)?.length ?? 0);
}

/** The start of the grapheme that holds `index`. */
export function graphemeStart(text: string, index: number): number {
  return graphemes.segment(text).containing(index)?.index ?? text.length;
}

/** Columns in a monospaced font. */
export function displayWidth(text: string): number {
  return PRINTABLE_ASCII.test(text) ? text.length : stringWidth(text);
}

export function expandTabs(text: string): string {
  if (!text.includes('\t')) return text;
  return text.replace(
    /([^\t]*)(\t|$)/g,
    (_, before: string, tab: string) =>
      before + (tab && ' '.repeat(TAB_STOP - (before.length % TAB_STOP))),
  );
}
