/** What strict CommonMark would take for markup, though a programmer meant it as typed. */

/** How far past its start any pattern here looks for a closing delimiter. */
export const LITERAL_REACH = 400;

const DUNDERS =
  'init|main|name|all|file|doc|dict|class|new|del|call|str|repr|len|iter|next|eq|hash|enter|exit|' +
  '[gs]et(?:attr|item|state)?|del(?:attr|item)|getattribute|contains|bool|int|ne|[lg][te]|add|sub|' +
  'mul|a(?:enter|exit|iter|next)|await|annotations|module|qualname|mro|bases|builtins|import|' +
  'cause|slots|version|author|future|pycache|tablename|proto|dirname|filename|func|attribute|' +
  'tests|mocks|snapshots|fixtures';

const PATTERNS = [
  // A bare URL, without the punctuation and the closing markers that follow it.
  /https?:\/\/(?:[^\s<>`*[\]\u3000-\u303f\uff00-\uffef]|\*(?=[\w/=&])|\[\w*\])*(?<![_~.,:;!?"')])/,
  // A Windows path. A folder's name may have up to four words, where more of the path follows.
  /(?:\b[A-Z]:|(?<!\S)\\(?=\\\w+\\))\\(?:[^\s`*\]]|(?<=\\)\*|(?<![,.:;\\])(?: [A-Za-z\d().&+\u00c0-\u1fff-]{1,30}){1,3}(?=\\\S))*/,
  // LaTeX. A dollar sign before a space or a number, as in a price, closes nothing.
  /\$\$[^$`\n]{1,390}\$\$/,
  /\$(?![\s*])(?:[^$`*\n]|\*(?!\*)){1,390}(?<![\s\\*])\$(?!\w)/,
  /\\\([^`\n]{1,390}?\\\)/,
  /\\\[(?=[^\]\n]{0,390}?(?:[\\^_=+{]|\.\*)(?!\]))[^`\n]{1,390}?\\\]/,
  // A regular expression that is anchored at both ends: `^\[.*\]$`.
  /(?<![^\s(/="'*])\^[!-_a-~]{1,200}\$(?!\w)/,
  // A backslash before what Markdown never needs escaped, as in LaTeX or a regular expression.
  /\\(?:[{},;%/^?]|\.(?=[a-z*+]))/,
  // Any other in a word that has one before a letter, which no escape does: `\d+\.\d+`, `..\..\src`.
  /\\(?:(?<=\\[A-Za-z][!-_a-~]{0,80})|(?<=[\w.^]\\)(?=[!-_a-~]{1,80}?\\[A-Za-z]))[!-_a-~]/,
  // A glob for the end of a name: `*_test.go`.
  /(?<![^\s(/="'])\*[_-][A-Za-z\d]{1,40}\.\w/,
  // A glob for the start of one in capitals: `AWS_*`, `MY_*_KEY`.
  /_\*(?<=(?<![\w*])[A-Z][A-Z\d_]{0,40}\*)(?!\*)_?/,
  // A dunder name: well-known, in capitals, of several words, or part of a path, a member or a call.
  new RegExp(`__(?:${DUNDERS}|[A-Z]{2,30}|[A-Za-z]{1,30}(?:_[A-Za-z]{1,30}){1,5})__(?!\\w)`),
  /(?<=\w[./\\])__\w{1,60}__|__\w{1,60}__(?=\(|[./]\w)/,
];

/** Matches at `lastIndex` only. */
export const LITERAL = anyOf(...PATTERNS);

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'y');
}

/** Each matches at the start of a run of `*` or `_` that neither opens nor closes a style. */
export const NEVER_A_MARKER = anyOf(
  /(?<=\/)\*+\//, // src/**/x
  /(?<=[/_.-])\*\.\w/, // src/*.ts, test_*.py
  /(?<=\s\/)\*\s/, // /* a comment
  /(?<=\d)\*+\d/, // 2*3, 2**8
  /(?<=\()\*\)|(?<=\[)\*\]|(?<=")\*"|(?<=')\*'/, // COUNT(*), "*"
);

/** The same, for a run that may close a style but opens none. */
export const NEVER_AN_OPENER = anyOf(
  /\*(?:\.[\w{[*]|\/)/, // *.log, *.{js,ts}, */5
  /\*\*\/(?:\*(?!\*)|[\w.-]+\/\*)/, // **/*.ts, **/dist/**
  /(?<=\/)\*+[^\w`*[\u0080-\uffff]/, // src/*, lib/*
  /(?<=[^.]\.)\*(?!\*)/, // .*
  /(?<=[A-Za-z\d)\]])\*[\w([\\-]/, // width*height, [a-z]*[0-9]*
  /(?<=[A-Za-z\d)\]])\*\*(?:-?\d|\(|[a-z]\b(?!\*))/, // x**2, a**b
  /\*+(?:kw)?args(?:[,)]|\.(?!\*)| and | or )/, // *args, **kwargs
  /(?<=\w\(|\{)\*+\w+[,)}]|(?<=, )\*+(?:\w\w+\)|\w+\})/, // f(*rest, **options), {**a, **b}
  /[*_]+[,;)]/, // (char*, int*)
  /_+\/_|_\^(?!\w)/, // __/__/____, ^_^
  /(?<=\w[/\\.])_/, // logs/_all_, self._private
);

/** `**Note:**text`, `**f()**s`: CommonMark leaves it open, as punctuation comes before a letter. */
export const ALWAYS_A_CLOSER = /(?<=[^\s*][:.!?])\*\*(?!\*)|(?<=\w[%)"`]|\(\)`?)\*\*(?=[a-z])/y;
