/** What is held back at the end of a growing text, because its meaning is not yet known. */

/** A row of markers alone, or with half a check box or half an alert's label. */
const ONLY_MARKERS =
  /^(?:[\s>#*+_=~`|:-]*|\s*(?:[-*+]|\d+[.)]) \[[ xX]?\]?|\s*> ?\[![A-Za-z]{0,9})$/;

/** Half a surrogate pair or a terminal escape. */
// oxlint-disable-next-line no-control-regex
const HALF_A_CHARACTER = /(?:[\ud800-\udbff]|\x1b(?:\[[0-?]*|[()])?)$/;
const HALF_A_CHAT_TOKEN = /<(?:[@#][!&]?\d*|t:\d*(?::\w?)?|a?:\w+:\d*)$/;
// oxlint-disable-next-line no-control-regex
const STARTS_A_UNIT = /[\x1b\ud800-\udbff]|<(?! )/;
const LONGEST_UNIT = 64;
/** The tags that are drawn instead of shown. */
const TAGS = ['<br />', '<br/>', '<details open>', '</details>', '<summary>', '</summary>'];

function lastUnit(content: string, from: number): string {
  return content.slice(Math.max(content.length - LONGEST_UNIT, from));
}

function unfinishedLength(end: string): number {
  if (!STARTS_A_UNIT.test(end)) return 0;
  const tag = end.slice(Math.max(end.lastIndexOf('<'), 0)).toLowerCase();
  if (TAGS.some((whole) => whole.startsWith(tag) && whole !== tag)) return tag.length;
  return (HALF_A_CHARACTER.exec(end) ?? HALF_A_CHAT_TOKEN.exec(end))?.[0].length ?? 0;
}

/** Where the shown part of a growing text ends. Nothing before `from` is looked at. */
export function shownEnd(content: string, from: number): number {
  const end = content.length - unfinishedLength(lastUnit(content, from));
  const tail = content.slice(from, end);
  const lineFeed = tail.lastIndexOf('\n');
  // Searching forwards is much the quicker, and most text has no carriage return.
  const rowStart = (tail.includes('\r', lineFeed) ? tail.lastIndexOf('\r') : lineFeed) + 1;
  return ONLY_MARKERS.test(tail.slice(rowStart)) ? from + rowStart : end;
}

/** The same for a text that broke off in code, where nothing is markup. */
export function shownEndOfCode(content: string, from: number): number {
  return content.length - (HALF_A_CHARACTER.exec(lastUnit(content, from))?.[0].length ?? 0);
}
