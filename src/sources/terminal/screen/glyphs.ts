/** Claude Code draws these in the first column, and indents everything under them by the margin. */
export const MARGIN = 2;
export const BULLET = /^[●⏺][\ufe0e\ufe0f]?(?: |$)/;
export const PROMPT = /^[❯>›!] +\S/;
/** A spinner, or the line that is left in its place. */
export const STATUS = /^(?:[·*∴※]|(?![●⏺❯─-▟])\p{So})[\ufe0e\ufe0f]? +\S/u;
/** The edge of the input box, a dialog or the banner. A rule in an answer is indented. */
export const EDGE = /^[─╭╰]─{2}/;
/** The logo, which at times walks off, and the name beside it. */
export const BANNER = /^╭|▛█|▜█|▝▝|▘▘|Claude Code v\d/;
export const RESULT = /^ {1,3}⎿ */;
