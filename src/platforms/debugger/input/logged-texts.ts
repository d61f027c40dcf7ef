import { partitionPoint, shift, type Range } from '../../../core/range.ts';
import { rangeOfMatch, rangesOf } from '../../../sim/markup/scan.ts';
import { DEBUGGERS } from '../../mocks.ts';
import { ESCAPE, partOf, unquoted, type Excerpt } from './excerpt.ts';
import { NOT_SENT } from './find-body.ts';

/** A stretch of a log that may be what a bot sent. */
export interface LoggedText extends Excerpt {
  /** Where it stands in the input. */
  place: Range;
  /** The field that holds it, or how a text without quotes was found. */
  field: (typeof TEXT_FIELDS)[number] | 'rich_message' | 'labelled' | 'unlabelled';
  parseMode: string | undefined;
  /** The fields beside it that hold something. */
  siblings: string[];
  /** The JSON object that it is in. */
  body?: Excerpt;
  /** The logger's mark that it cut the text short, as placed in the input. */
  cut?: Range;
}

/** The fields of one printed object or call. */
interface Frame {
  start: number;
  end?: number;
  fields: Map<string, RegExpExecArray>;
}

const STRING = /'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`(?:[^`\\\n]|\\.)*`/.source;
/** Node prints a long string as one for each line, and a process manager may put a prefix on each. */
const JOINT = /\s\+ *\n[^'"`\n]*/.source;
/** A field with a string, or with the first word of any other value; a bracket; a line's end. */
const TOKEN = new RegExp(
  String.raw`\b(\w{1,40})['"]? ?(?::|=>?) ?(?:((?:${STRING})(?:${JOINT}(?:${STRING}))*)|(?=([^\s,)}]{0,40})))|[{}()\n]`,
  'g',
);
const ESCAPE_OR_JOINT = new RegExp(`${ESCAPE.source}|['"\`]${JOINT}['"\`]`, 'g');
const TEXT_FIELDS = ['text', 'caption', 'content', 'markdown', 'html'] as const;
const HOLDS_TEXT_FIELD = /\b(?:text|caption|content)\\*['"]? ?[:=] ?\\*['"`]/;
const NOTHING = /^(?:undefined|null|None|\[\]|<Default.*)$/;
const MAX_NESTING = 2;
const FORM = /(?<=[?'"\s])\w{1,40}=[^\s&'"?]*(?:&\w{1,40}=[^\s&'"?]*)+(?=['"]|$| HTTP)/gm;

/** Node writes its mark after the string. Other loggers put theirs inside. */
const CUT_AFTER = /^(?:\.{3}|…) ?(?:\d+ more characters?|[[(<]?truncated[\])>]?)/i;
const CUT_INSIDE =
  /(?:\.{3}|…)? ?(?:[[(<](?:\.{3} ?)?(?:truncated(?: \d+ \w+)?|\+?\d+ (?:more )?(?:chars|characters|bytes)(?: more| truncated| omitted)?)[\])>]|(?<=\.{3} |… )\d+ more characters?)(?:\.{3}|…)?$/i;
const LONGEST_MARK = 60;

/** Also in Python's `<ParseMode.MARKDOWN_V2>`, and in a title such as `Sent as MarkdownV2:`. */
const MODE = /parse_?mode\W{1,9}(html|markdown(?:_?v2)?)\b|\b(markdown_?v2)\b(?=.{0,40}: *$)/gim;

/** The log's own lines have a time, a level or a source, a part of a stack, an error, or the mode. */
const LOG_SIGNS = [
  /^\W?(?:\d{4}[-/]\d\d[-/]\d\d[ T]|\w{3} [ \d]\d )?\d\d:\d\d:\d\d|^\W?(?:DEBUG|INFO|WARN(?:ING)?|ERROR)[:\]]/,
  /^\[[\w .:-]{0,30}\b(?:bot|err|error|warn|info|debug)\b[\w .:-]{0,30}\](?!\()|^[\w|.-]{1,40} +\| .*(?:error|fail)/,
  /^ {4}at | {4}at .{0,300}:\d+:\d+|^Traceback \(|^ {2}File ".*(?:\n {4}.*)*|^Node\.js v\d/,
  /^(?:During handling of the above|The above) exception|^[\w.]{1,80}(?:Error|Exception)\b.{0,12}: /,
  ...DEBUGGERS.flatMap(({ signs }) => signs.errors),
  /\bBad Request: /,
  MODE,
];
const LOG_LINE = new RegExp(`^.*?(?:${LOG_SIGNS.map(({ source }) => source).join('|')}).*`, 'gim');
/** In a traceback, `text=answer,` is the program's code. A text in quotes is a printed one. */
const LABEL =
  /\b(?:text|message|payload|sen[dt])\w{0,20}(?: ?:| ?=(?! ?[\w.]+[,)]))(?! ?['"{])\s*/gi;
const MOST_STARTS = 100;

/** Whether the fields beside a text show that it was sent. */
export function isSent({ siblings }: LoggedText): boolean {
  return siblings.some((name) => /^(?:chat_id|parse_mode|tts|embeds|allowed_mentions)$/.test(name));
}

function modeFinder(log: string): (offset: number) => string | undefined {
  const named = [...log.matchAll(MODE)];
  return (offset) => {
    const next = partitionPoint(named, ({ index }) => index < offset);
    const [nearest] = named
      .slice(Math.max(0, next - 1), next + 1)
      .sort((a, b) => Math.abs(a.index - offset) - Math.abs(b.index - offset));
    return nearest?.[1] ?? nearest?.[2];
  };
}

/** The text of each request, whether it was printed as JSON, by Node or by Python. */
export function printedTexts(log: Excerpt, depth = 0): LoggedText[] {
  const modeNear = modeFinder(log.text);
  return framesIn(log.text).flatMap((frame) => {
    const { fields } = frame;
    // A JSON logger escapes the printed request once more.
    const nested = [...fields].flatMap(([name, match]) =>
      depth < MAX_NESTING &&
      !/^(?:text|caption|content)$/.test(name) &&
      HOLDS_TEXT_FIELD.test(match[2] ?? '')
        ? printedTexts(valueOf(log, match), depth + 1)
        : [],
    );
    const isReceived = !fields.has('chat_id') && NOT_SENT.some((name) => fields.has(name));
    const own = isReceived ? undefined : textOf(log, frame);
    if (!own) return nested;
    const parseMode = own.parseMode ?? (isSent(own) ? undefined : modeNear(frame.start));
    return [...nested, { ...own, parseMode }];
  });
}

/** The text of each request that was logged as a form, or as the query of an address. */
export function formTexts(log: Excerpt): LoggedText[] {
  return Array.from(log.text.matchAll(FORM)).flatMap(({ 0: form, index }) => {
    const fields = new URLSearchParams(form);
    const value = /(?<=(?:^|&)text=)[^&]*/.exec(form);
    if (!value || !fields.has('chat_id')) return [];
    const range = shift(rangeOfMatch(value), index);
    const decode = ([part]: RegExpExecArray): string =>
      new URLSearchParams(`=${part}`).get('') ?? '';
    return {
      ...unquoted(
        partOf(log, range.start, range.end),
        /\+|%[\da-f]{2}(?:%[89ab][\da-f])*/gi,
        decode,
      ),
      place: log.inputRange(range),
      field: 'text',
      parseMode: fields.get('parse_mode') ?? undefined,
      siblings: [...fields.keys()],
    };
  });
}

/** Follows the brackets, so that a text is read with the fields of its own object and no others. */
function framesIn(log: string): Frame[] {
  const frames: Frame[] = [];
  const open: Frame[] = [];
  const begin = (start: number): Frame => {
    const frame = { start, fields: new Map() };
    frames.push(frame);
    open.push(frame);
    return frame;
  };
  for (const match of log.matchAll(TOKEN)) {
    const { 0: token, 1: name, index } = match;
    const inner = open.at(-1);
    const isBracketed = inner && '{('.includes(log.charAt(inner.start));
    if (name) {
      // A bracket in a log's own words may never close, so a repeated field starts a new frame.
      const isRepeated = inner?.fields.has(name) && /^(?:text|caption|content|chat_id)$/.test(name);
      if (isRepeated) open.pop();
      (inner && !isRepeated ? inner : begin(index)).fields.set(name, match);
    } else if ('{('.includes(token)) {
      begin(index);
    } else if (inner && (token === '\n' ? !isBracketed : isBracketed)) {
      inner.end = index + 1;
      open.pop();
    }
  }
  return frames;
}

function valueOf(log: Excerpt, { 0: field, 2: value = '', index }: RegExpExecArray): Excerpt {
  const end = index + field.length;
  return unquoted(partOf(log, end - value.length + 1, end - 1), ESCAPE_OR_JOINT);
}

function textOf(log: Excerpt, { start, end, fields }: Frame): LoggedText | undefined {
  const siblings = [...fields]
    .filter(([, { 2: string, 3: word = '' }]) => string !== undefined || !NOTHING.test(word))
    .map(([name]) => name);
  const isJson = end !== undefined && /^\{\s*"/.test(log.text.slice(start, start + 40));
  // The character before the body tells whether a shell has quoted it.
  const body = isJson ? partOf(log, Math.max(0, start - 1), end) : undefined;
  const field = TEXT_FIELDS.find((name) => fields.get(name)?.[2] !== undefined);
  const match = field && fields.get(field);
  if (!match) {
    const isRich = siblings.includes('rich_message');
    if (!body || !(isRich || siblings.includes('embeds'))) return undefined;
    const place = log.inputRange({ start, end: start });
    return {
      ...partOf(log, start, start),
      place,
      field: isRich ? 'rich_message' : 'content',
      parseMode: undefined,
      siblings,
      body,
    };
  }

  const value = valueOf(log, match);
  const after = match.index + match[0].length;
  const mark = CUT_AFTER.exec(log.text.slice(after, after + LONGEST_MARK))?.[0];
  const [, , quotedMode, bareMode] = fields.get('parse_mode') ?? [];
  const mode = siblings.includes('parse_mode') ? (quotedMode ?? bareMode) : undefined;
  return {
    ...withoutMark(value),
    ...(mark && { cut: log.inputRange({ start: after, end: after + mark.length }) }),
    place: log.inputRange({ start: match.index, end: after }),
    field,
    parseMode: /html|markdown\w*/i.exec(mode ?? '')?.[0],
    siblings,
    body,
  };
}

function withoutMark(logged: Excerpt): Excerpt & Pick<LoggedText, 'cut'> {
  const { length: end } = logged.text;
  const mark = CUT_INSIDE.exec(logged.text.slice(-LONGEST_MARK))?.[0];
  if (!mark) return logged;
  const start = end - mark.length;
  return { ...partOf(logged, 0, start), cut: logged.inputRange({ start, end }) };
}

/**
 * Text without quotes runs up to the log's next line. Where it starts is unknown: after a label,
 * or on any line, since a title may stand above it. The likelier starts come first.
 */
export function bareTexts(log: Excerpt): LoggedText[] {
  const { text } = log;
  const modeNear = modeFinder(text);
  const ownLines = rangesOf(LOG_LINE, text);
  const linesUpTo = (at: number): number => partitionPoint(ownLines, ({ start }) => start <= at);
  const lastLineEnd = (at: number): number => ownLines[linesUpTo(at) - 1]?.end ?? 0;
  // Further down, a label is a part of the text.
  const afterLabels = rangesOf(LABEL, text)
    .slice(0, MOST_STARTS)
    .filter(({ start }) => !text.slice(lastLineEnd(start), start).trimStart().includes('\n'))
    .map(({ end }) => end);
  const lineStarts = rangesOf(/^(?!\{ ?['"]?\w+['"]?:)./gm, text)
    .map(({ start }) => start)
    .filter((start) => lastLineEnd(start) <= start)
    .slice(0, MOST_STARTS);
  const textAt = (start: number, field: LoggedText['field']): LoggedText => {
    const end = start + text.slice(start, ownLines[linesUpTo(start)]?.start).trimEnd().length;
    const place = log.inputRange({ start, end });
    const parseMode = modeNear(start);
    return { ...withoutMark(partOf(log, start, end)), place, field, parseMode, siblings: [] };
  };
  return [
    ...afterLabels.map((start) => textAt(start, 'labelled')),
    ...lineStarts.map((start) => textAt(start, 'unlabelled')),
  ];
}
