/** What strict CommonMark would take for markup, though a programmer meant it as typed. */

/** How far past its start any pattern here looks for a closing delimiter. */
export const LITERAL_REACH = 400;

/** Joins patterns into one sticky pattern. */
function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'y');
}

/** A URL, without the punctuation and the closing markers that follow it. */
const BARE_URL =
  /https?:\/\/(?:[^\s<>`*[\]\u3000-\u303f\uff00-\uffef]|\*(?=[\w/=&])|\[\w*\])*(?<![_~.,:;!?"')])/;

/** A path from a drive, a server or a variable. A folder inside it may have up to four words. */
const WINDOWS_PATH =
  /(?:\b[A-Z]:|%\w{1,30}%|(?<!\S)\\(?=\\\w+\\))\\(?:[^\s`*\]]|(?<=\\)\*|(?<![,.:;\\])(?: [A-Za-z\d().&+\u00c0-\u1fff-]{1,30}){1,3}(?=\\\S))*/;

/** LaTeX in any of its four delimiters. The dollar sign of a price neither opens nor closes it. */
const LATEX = anyOf(
  /\$\$[^$`\n]{1,390}\$\$/,
  /(?<!\w)\$(?![\s*])(?:[^$`*\n\]]|\*(?!\*)|\](?!\(\w+:)){1,390}(?<![\s\\*])\$(?!\w)/,
  /\\\([^`\n]{1,390}?\\\)/,
  /\\\[(?=[^\]\n]{0,390}?(?:[\\^_=+{]|\.\*)(?!\]))[^`\n]{1,390}?\\\]/,
);

/** A word between anchors, or between slashes with an escape in it: `^_a*b_$`, `s/\./-/g`. */
const REGEX = anyOf(
  /(?<![^\s(/="'*])\^[!-_a-~]{1,200}\$(?!\w)/,
  /\\(?<=(?<![^\s("'])s?\/[!-_a-~]{0,80}\\)(?!_)[!-_a-~](?=[!-_a-~]{0,80}\/)/,
);

/** A backslash is an escape only where Markdown could need one. */
const BACKSLASH = anyOf(
  // Before what is never markup: `\{`, `\"`.
  /\\[{},;%/^?"']/,
  // Before what is markup only elsewhere in a line: `\.txt`, `a\|b`, `write \+ for a plus`.
  /\\\.(?=[a-z*+])|(?<=\w)\\\|(?=\w)|(?<=\S )\\[.+$](?![^\s,])/,
  // After a space at the end of a line, where it continues a command.
  /(?<=\S )\\(?=\n)/,
  // In a word that has one before a letter, which no escape does: `\d+\.\d+`, `..\..\src`.
  /\\(?:(?<=\\[A-Za-z][!-_a-~]{0,80})|(?=[!-_a-~]{1,80}?\\[A-Za-z]))[!-_a-~]/,
);

/** The special names of Python's data model, and those of C, JavaScript and their tools. */
const DUNDER_NAMES =
  'init|main|name|all|file|doc|dict|class|new|del|call|str|repr|len|eq|ne|[lg][te]|hash|bool|int|' +
  'a?(?:enter|exit|iter|next)|(?:get|set|del)(?:attr|item|state)?|delete|getattribute|contains|' +
  '[ri]?(?:add|sub|(?:mat)?mul|(?:true|floor)div|(?:div)?mod|pow|[lr]shift|and|x?or)|neg|pos|abs|' +
  'invert|float|complex|index|round|bytes|format|dir|missing|reversed|reduce|sizeof|(?:deep)?copy|' +
  'await|annotations|module|qualname|mro|bases|builtins|import|cause|context|traceback|slots|' +
  'weakref|wrapped|path|spec|package|loader|debug|version|author|future|pycache|tablename|proto|' +
  'dirname|filename|func|attribute|asm|volatile|restrict|global|device|tests|mocks|snapshots|fixtures';

/** A `__name__` that is well known, in capitals, of several words, or in a path or a call. */
const DUNDER = anyOf(
  new RegExp(`__(?:${DUNDER_NAMES}|[A-Z]{2,30}|[A-Za-z]{1,30}(?:_[A-Za-z]{1,30}){1,5})__(?!\\w)`),
  /(?<=\w[./\\])__\w{1,60}__|__\w{1,60}__(?=\(|[./]\w)/,
);

/** A star joined to the rest of a name by its separator: `*_test.go`, `AWS_*`, `MY_*_KEY`. */
const WILDCARD_NAME = anyOf(
  /(?<![^\s(/="'])\*[_-][A-Za-z\d]{1,40}\.\w/,
  /_\*(?<=(?<![\w*])[A-Z][A-Z\d_]{0,40}\*)(?!\*)_?/,
);

/** What follows brackets and is no address, path or file's name: `[a-z](foo|bar)`, `[1, 2](3)`. */
const NOT_A_TARGET = /\]\((?![A-Z<])(?:[^\s/#:.()\\`]|\\\S){1,80}\)/;

/** An HTML tag with a quoted value, such as `<a href="?a&amp;b" title="*">`. */
const HTML_TAG =
  /<(?=[^<>\n]{1,390}>)[A-Za-z][\w-]*(?: +[\w:.@-]+)* +[\w:.@-]+=(?:"[^"<>\n]*"|'[^'<>\n]*')[^<>\n]*>/;

/** Text in which nothing is markup. */
export const LITERAL = anyOf(
  BARE_URL,
  WINDOWS_PATH,
  LATEX,
  REGEX,
  BACKSLASH,
  DUNDER,
  WILDCARD_NAME,
  NOT_A_TARGET,
  HTML_TAG,
);

/** Discord's token for a user, a role, a channel, a time, an emoji or a command. */
export const CHAT_TOKEN =
  /<(?:@[!&]?\d+|#\d+|t:-?\d+(?::[A-Za-z])?|a?:\w{1,32}:\d+|\/[\w -]{1,98}:\d+)>/y;

export const NEVER_A_LINK = anyOf(
  // The brackets index something: `on[name](event)`, `grid[row][col]`.
  /(?<=[A-Za-z\d\])])\[[^[\]]{0,200}\]\((?!<?\w+:)|(?<=[A-Za-z\d])\[\w{1,200}\](?!\()/,
  new RegExp(String.raw`\[[^[\]]{0,200}${NOT_A_TARGET.source}`),
);

// The rest match at the start of a run of `*` or `_`.

/** A run of stars that is a wildcard or an operator, and so neither opens nor closes a style. */
export const NEVER_A_MARKER = anyOf(
  // It fills a place between two of a kind: `src/**/x`, `user:*:name`, `2*3`, `COUNT(*)`, `"*"`.
  /(?<=([/:"']))\*+\1|(?<=\d)\*+\d|(?<=[([])\*[)\]]/,
  // It is a part of a path, by what is around it: `test_*.py`, `/* a comment`, `**/dist/**`.
  /(?<=[/_.-])\*\.\w|(?<=\s\/)\*\s|(?<=\*\*\/[\w./-]{1,80}\/)\*/,
);

/** A run that cannot open a style, since no word starts there. It may still close one. */
export const NEVER_AN_OPENER = anyOf(
  // No word starts after it: `(char*, int*)`, `*.log`, `*/5`, `*::before`, `lib/**]`, `^_^`.
  /[*_]+[,;)]|\*(?:[/:=]|\.[\w{[*])|(?<=\/)\*+[^\w`*[\u0080-\uffff]/,
  /_+(?![^\s]{0,40}?[A-Za-z\d`\u0080-\uffff])/,
  // It is inside a name, a path or a pattern: `self._private`, `logs/_all_`, `.*`, `//*[@id]`, `%_x_%`.
  /(?<=\w[/\\.]|%)_|(?<=[^.]\.|[^*_]\/)\*(?!\*)/,
  // It is an operator between operands, where bold would end in the word: `w*h`, `x**2`, `a**exp`.
  /(?<=[A-Za-z\d)\]])(?:\*[\w([\\-]|\*\*(?:-?\d|\(|[a-z]\w{0,60}\b(?!\*)))/,
  // It starts a glob that has more wildcards: `**/*.ts`, `**/test_*.py`.
  /\*\*\/(?:[\w./-]{0,80}[/_.-])?\*(?!\*)|\*\*\/[\w./-]{1,80}\/\*/,
  // It masks characters: `****1234`, `***-***-1234`.
  /(?<![\w)])\*{4}|\*{3}[-@]/,
  // It unpacks or declares a name: `*args`, `f(*rest)`, `{**a, **b}`, `char **argv;`.
  /\*+(?:kw)?args(?:[,)]|\.(?!\*)| and | or )/,
  /(?<=\w\(|\{|\b(?:char|int|void|float|double) )\*+\w+(?:[,;)}]| =)|(?<=, )\*+(?:\w\w+\)|\w+\})/,
);

/** `**Note:**text`, `**f()**s`: CommonMark leaves it open, as punctuation comes before a letter. */
export const ALWAYS_A_CLOSER = /(?<=[^\s*][:.!?])\*\*(?!\*)|(?<=\w[%)"`]|\(\)`?)\*\*(?=[a-z])/y;
