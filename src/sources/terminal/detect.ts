/** How much of a file is looked at. A title or a shell command above the data is far shorter. */
const HEAD_LENGTH = 64 * 1024;

const CAST_HEADER = /^[ \t\ufeff]*\{(?=.*"version"\s*:\s*\d)(?=.*"(?:width|cols)"\s*:)/m;
const CAST_EVENT = /^[ \t]*\[\s*[\d.]+\s*,\s*"o"\s*,\s*"/m;
// oxlint-disable-next-line no-control-regex -- escape sequences are what it looks for
const CONTROL_SEQUENCE = /\x1b\[[0-?]*[@-~]/g;
const FENCED_CODE = /^ {0,3}(```|~~~)[^]*?(?:^ {0,3}\1|(?![^]))/gm;

/** What only Claude Code's interface draws. `⎿` is not here: Markdown may have it too. */
const SCREEN_SIGNS = [
  /^ {0,4}[─╭]─{19}.*\r?\n {0,4}(?:│ )?[❯>](?:\s|$)/m,
  /^[ │]*▝▜█+/m,
  /^ {0,4}[✢✳✶✻✽] \p{Lu}[\p{L}'-]+(?:…| for \d)/mu,
  /^ {0,4}[❯>]\s\S.*\r?\n(?:(?: .*)?\r?\n){1,12} {0,4}[●⏺] [^*]/m,
  /^ {0,4}⏺\ufe0e? [^*]/m,
  /^ {0,4}● [\w:.-]+\(.*\r?\n +⎿/m,
  /^● [^*].*\r?\n(?: {2}[^⎿\n]*\r?\n)*\r?\n {2}[^\s⎿]/m,
];

export function isAsciicast(text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH);
  const header = CAST_HEADER.exec(head);
  if (!header || head.slice(0, header.index).includes('```')) return false;
  return CAST_EVENT.test(head) || head.slice(0, header.index).trim() === '';
}

/** A stray colour code or two, as in a shell prompt above other data, does not make a log. */
export function isAnsiLog(text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH).replace(FENCED_CODE, '');
  return (head.match(CONTROL_SEQUENCE)?.length ?? 0) >= 4;
}

/** A screen quoted in a code block is part of someone's Markdown, and does not count. */
export function isCopiedScreen(text: string): boolean {
  const ends =
    text.length > HEAD_LENGTH ? `${text.slice(0, HEAD_LENGTH)}\n${text.slice(-4096)}` : text;
  const unquoted = ends.replace(/^\ufeff/, '').replace(FENCED_CODE, '');
  return SCREEN_SIGNS.some((sign) => sign.test(unquoted));
}
