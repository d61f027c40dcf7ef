/** What strict CommonMark would take for markup, though a programmer meant it as typed. */

/** How far past its start any pattern here looks for a closing delimiter. */
export const LITERAL_REACH = 400;

const DUNDERS =
  'init|main|name|all|file|doc|dict|class|new|del|call|str|repr|len|iter|next|eq|hash|enter|exit|' +
  'getattr|setattr|getitem|setitem|slots|version|future|pycache|proto|dirname|filename|tests|mocks';

const PATTERNS = [
  // A bare URL, without the punctuation and the closing markers that follow it.
  /https?:\/\/(?:[^\s<>`*[\]\u3000-\u303f\uff00-\uffef]|\*(?=[\w/=&])|\[\w*\])*(?<![_~.,:;!?"')])/,
  // A Windows path.
  /(?:\b[A-Z]:|(?<!\S)\\(?=\\\w+\\))\\(?:[^\s`*\]]|(?<=\\)\*)*/,
  // LaTeX. A dollar sign before a space or a number, as in a price, closes nothing.
  /\$\$[^$`\n]{1,390}\$\$/,
  /\$(?![\s*])(?:[^$`*\n]|\*(?!\*)){1,390}(?<![\s\\*])\$(?!\w)/,
  /\\\([^`\n]{1,390}?\\\)/,
  /\\\[(?=[^\]\n]{0,390}?[\\^_=+{](?!\]))[^`\n]{1,390}?\\\]/,
  // A backslash before what Markdown never needs escaped, as in LaTeX or a regular expression.
  /\\(?:[{},;%/^?]|\.(?=[a-z*+]))/,
  // A dunder name: a well-known one, or any that is part of a path, a member or a call.
  new RegExp(`__(?:${DUNDERS})__(?!\\w)`),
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
  /\*(?:\.\w|\/)/, // *.log, */5
  /\*\*\/(?:\*(?!\*)|[\w.-]+\/\*)/, // **/*.ts, **/dist/**
  /(?<=\/)\*+[^\w`*[\u0080-\uffff]/, // src/*, lib/*
  /(?<=[^.]\.)\*(?!\*)/, // .*
  /(?<=[A-Za-z\d)\]])\*[\w(-]/, // width*height
  /(?<=[A-Za-z\d)\]])\*\*(?:-?\d|\(|[a-z]\b(?!\*))/, // x**2, a**b
  /\*+(?:kw)?args(?:[,)]| and )/, // *args, **kwargs
  /[*_]+[,;)]/, // (char*, int*)
  /(?<=\w[/\\.])_/, // logs/_all_, self._private
);

/** `**Note:**text`, which CommonMark leaves open because punctuation comes before a letter. */
export const ALWAYS_A_CLOSER = /(?<=[^\s*][:.!?])\*\*(?!\*)/y;
