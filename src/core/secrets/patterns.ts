/**
 * Secrets that show what they are by their shape or by what stands before them. Lengths are lower
 * bounds, well under the vendors' own: a key that was cut short must still be found.
 */

import type { Range } from '../range.ts';
import { matchesOf } from '../text.ts';

interface Shape {
  /** What announces the secret. It stays readable. */
  lead: RegExp;
  /** One character of the secret. */
  body?: RegExp;
  least: number;
}

const ALPHANUMERIC = /[A-Za-z\d]/;
const DOTTED = /[\w.-]/;
const BASE64 = /[\w.~+/=-]/;
const SHELL_WORD = /[^\s"'`$<…]/;

/** Shapes that count only at the start of a word. */
const PREFIXED: Shape[] = [
  { lead: /sk-ant-/, least: 8 },
  { lead: /sk-(?:proj|svcacct|admin|or|live|test)-|[sr]k_(?:live|test)_|whsec_/, least: 10 },
  { lead: /github_pat_|gl(?:pat|rt|dt)-|xox[abeoprs]-|xapp-|GOCSPX-|pypi-(?=Ag)/, least: 10 },
  { lead: /lin_api_|do[opr]_v1_|dckr_pat_|sb_secret_|shp(?:at|ca|pa|ss)_|tvly-/, least: 10 },
  { lead: /gh[oprsu]_|AGE-SECRET-KEY-/, least: 16 },
  { lead: /(?:sk|xai|pplx)-|(?:npm|hf|gsk|r8|sbp|ntn)_/, body: ALPHANUMERIC, least: 20 },
  { lead: /AIza/, least: 20 },
  { lead: /A[KS]IA/, body: /[A-Z\d]/, least: 16 },
  { lead: /SG\.|ya29\.|hvs\./, body: DOTTED, least: 24 },
  // A Discord bot's token, after the bot's id and a time.
  { lead: /[MNO][\w-]{22,30}\.[\w-]{6,7}\./, least: 20 },
  // A JSON Web Token, after its header.
  { lead: /eyJ[\w-]{8,200}\.(?=e)/, body: DOTTED, least: 12 },
  { lead: /[Bb]earer (?=[\w.~+/-]{0,40}(?:\d|[a-z][A-Z]|$))/, body: BASE64, least: 12 },
  {
    lead: /(?:[Aa]uthorization|AUTHORIZATION)["']? ?[:=] ?["']?(?:[Bb]asic|[Bb]earer|Bot|[Tt]oken) /,
    body: BASE64,
    least: 8,
  },
];

/** Secrets in a command or a statement. Another secret may stand inside the lead. */
const COMMANDS: Shape[] = [
  {
    lead: /curl [^\n]{0,200}?(?<= )(?:-u ?|--user[ =])["']?[^\s:]{0,60}:/,
    body: SHELL_WORD,
    least: 3,
  },
  { lead: /(?:mysql|mariadb)[^\n|;&]{0,200}? -p["']?/, body: SHELL_WORD, least: 3 },
  {
    lead: /(?:sshpass -p ?|docker login[^\n|;&]{0,200}? -p |redis-cli[^\n|;&]{0,200}? -a )["']?/,
    body: SHELL_WORD,
    least: 3,
  },
  {
    lead: /(?:PASSWORD|IDENTIFIED BY|[Ww]ith password|identified by) '/,
    body: /[^\s'$<…]/,
    least: 3,
  },
  { lead: /machine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password /, body: SHELL_WORD, least: 3 },
  {
    lead: /[Cc]ookie: [^\n]{0,200}?(?:sess(?:ion)?(?:_?id)?|sid|SESSID|SESSIONID)=/,
    body: BASE64,
    least: 12,
  },
];

const ANYWHERE: Shape[] = [
  // A Telegram bot's token, after the bot's id.
  { lead: /\d{6}:(?=[A-Z])/, least: 30 },
  // A token in place of a URL's user.
  { lead: /https?:\/\/(?=[A-Za-z\d]{20,100}@)/, least: 20 },
  { lead: /\/bot\d{1,16}:/, least: 6 },
  { lead: /\/(?:webhooks|interactions)\/\d{15,22}\//, least: 20 },
  { lead: /hooks\.slack\.com\/services\/T\w{1,20}\/B\w{1,20}\//, least: 10 },
];

/** The password of `scheme://user:password@host`, which may itself hold an `@`. A port is none. */
function urlPassword(stop: string): string {
  const lead = String.raw`://[^\s/:@"\x60[]{0,100}:(?!\d{1,5}[/?#,)'…]|[$<{*•])`;
  return String.raw`${lead}([^\s"\x60@…]{1,200}(?:@[^\s"\x60@/…]{1,50}(?=@|${stop}))?)(?=@|${stop})`;
}

/** `stop` is where a secret may have been cut off, so that less of it than usual is enough. */
function patternsFor(stop: string): RegExp[] {
  const sourceOf = ({ lead, body = /[\w-]/, least }: Shape): string =>
    `(?:${lead.source})(${body.source}{${least},}|${body.source}+(?=${stop}))`;
  return [
    ...[PREFIXED, COMMANDS].map(
      (shapes) => `(?<![A-Za-z\\d])(?:${shapes.map(sourceOf).join('|')})`,
    ),
    ...ANYWHERE.map(sourceOf),
    urlPassword(stop),
  ].map((source) => new RegExp(source, 'g'));
}

const PATTERNS = { whole: patternsFor('…'), open: patternsFor('…|$') };

/** The most characters that a private key's block is taken to have. */
export const LONGEST_BLOCK = 8000;
const PRIVATE_KEY = new RegExp(
  `(?<=-----)BEGIN [A-Z\\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[^]){0,${LONGEST_BLOCK}}`,
  'g',
);
/** The rows of a private key may be numbered, quoted or indented. The last is short. */
const KEY_ROW = /[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]+(?=[\s\d>→"',-]{0,20}$|…)/g;

function privateKeyRows(text: string): Range[] {
  return matchesOf(PRIVATE_KEY, text).flatMap(({ 0: block, index }) => {
    const hasEnd = text.startsWith('-----', index + block.length);
    const isLast = index + block.length === text.length;
    const rows = matchesOf(KEY_ROW, block);
    // Without the closing line, a short last word is a row only if it follows one directly.
    const isRow = ({ 0: row, index: at }: RegExpExecArray): boolean =>
      row.length >= 16 ||
      hasEnd ||
      (isLast && /(?:\S{16}|-----)\s[\s\d>→]*$/.test(block.slice(0, at).slice(-40)));
    return rows.filter(isRow).map(({ 0: row, index: at }) => {
      return { start: index + at, end: index + at + row.length };
    });
  });
}

const NEXT_ROW = /\r?\n[ \t]*([\w-]+)(?![\w-]*[=:(/])/y;
const LOOKS_RANDOM = /(?:[a-z][A-Z\d]|\d[A-Za-z]).*(?:[A-Za-z]\d|\d[A-Za-z]|[A-Z]{2})/;

/** A key, and the rest of it where a terminal has wrapped it onto further rows. */
function withWrappedRows(text: string, key: Range): Range[] {
  const rows = [key];
  NEXT_ROW.lastIndex = key.end;
  for (let row; (row = NEXT_ROW.exec(text)?.[1]) && LOOKS_RANDOM.test(row.slice(0, 40));) {
    // A row that is a key of its own is found as one, with the rows after it.
    if (PATTERNS.whole.some((pattern) => row.search(pattern) === 0)) break;
    rows.push({ start: NEXT_ROW.lastIndex - row.length, end: NEXT_ROW.lastIndex });
  }
  return rows;
}

/** With `open`, the text's end may be the middle of a secret. */
export function findShapes(text: string, open: boolean): Range[] {
  const found = PATTERNS[open ? 'open' : 'whole'].flatMap((pattern) =>
    matchesOf(pattern, text).map((match) => {
      const secret = match.findLast((group) => group !== undefined) ?? '';
      const start = match.index + match[0].length - secret.length;
      // Underscores at the end close italics more often than they end a key.
      return { start, end: start + secret.replace(/(?<!_)_{1,3}$/, '').length };
    }),
  );
  return [...found.flatMap((key) => withWrappedRows(text, key)), ...privateKeyRows(text)];
}
