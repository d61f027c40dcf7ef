import { countWhile } from '../../../core/count-while.ts';
import { rangesOf } from '../../markup/scan.ts';
import { PARSE_ERROR } from '../detect.ts';
import { ESCAPE, partOf, unquoted, type Excerpt } from './excerpt.ts';

/** A stretch of a log that may be what a bot sent, and the parse mode that is named nearest to it. */
export interface LoggedText extends Excerpt {
  parseMode: string | undefined;
}

const STRING = /'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`(?:[^`\\\n]|\\.)*`/.source;
/** Node prints a long string as one for each line, and a process manager may put a prefix on each. */
const JOINT = /\s\+ *\n[^'"`\n]*/.source;
const TEXT_FIELD = new RegExp(
  String.raw`\b(?:text|caption)['"]? ?[:=] ?((?:${STRING})(?:${JOINT}(?:${STRING}))*)`,
  'g',
);
const JSON_VALUE = /(?<="(?!text")\w+": ?")(?:[^"\\\n]|\\.)+/g;
const ESCAPE_OR_JOINT = new RegExp(`${ESCAPE.source}|['"\`]${JOINT}['"\`]`, 'g');

/** Also in Python's `<ParseMode.MARKDOWN_V2>`, and in a title such as `Sent as MarkdownV2:`. */
const MODE = /parse_?mode\W{1,9}(html|markdown(?:_?v2)?)\b|\b(markdown_?v2)\b(?=.{0,40}: *$)/gim;

/** The log's own lines have a time or a level, a frame of a stack, the error, or the mode. */
const LOG_SIGNS = [
  /^\W?(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d:\d\d:\d\d|^\W?(?:DEBUG|INFO|WARNING|ERROR)[:\]]/,
  /^ {4}at | {4}at .{0,300}:\d+:\d+|^Traceback \(|^ {2}File ".*(?:\n {4}.*)*/,
  PARSE_ERROR,
  MODE,
];
const LOG_LINE = new RegExp(`^.*?(?:${LOG_SIGNS.map(({ source }) => source).join('|')}).*`, 'gim');
const LABEL = /\b(?:text|message|payload|sen[dt])\w{0,20} ?[:=]\s*/gi;
const MOST_STARTS = 100;

function modeFinder(log: string): (offset: number) => string | undefined {
  const named = [...log.matchAll(MODE)];
  return (offset) => {
    const next = countWhile(named, ({ index }) => index < offset);
    const [nearest] = named
      .slice(Math.max(0, next - 1), next + 1)
      .sort((a, b) => Math.abs(a.index - offset) - Math.abs(b.index - offset));
    return nearest?.[1] ?? nearest?.[2];
  };
}

/** The `text` of each request, whether it was printed as JSON, by Node or by Python. */
export function printedTexts(log: Excerpt): LoggedText[] {
  // A JSON logger escapes the printed request once more.
  const nested = rangesOf(JSON_VALUE, log.text).flatMap(({ start, end }) =>
    textFieldsIn(unquoted(partOf(log, start, end), ESCAPE)),
  );
  return nested.length > 0 ? nested : textFieldsIn(log);
}

function textFieldsIn(log: Excerpt): LoggedText[] {
  const modeNear = modeFinder(log.text);
  return Array.from(log.text.matchAll(TEXT_FIELD), ({ 0: field, 1: value = '', index }) => {
    const end = index + field.length;
    const inQuotes = partOf(log, end - value.length + 1, end - 1);
    return { ...unquoted(inQuotes, ESCAPE_OR_JOINT), parseMode: modeNear(end) };
  });
}

/**
 * Text without quotes runs up to the log's next line. Where it starts is unknown: after a label,
 * or on any line, since a title may stand above it. The likelier starts come first.
 */
export function bareTexts(log: Excerpt): LoggedText[] {
  const { text } = log;
  const modeNear = modeFinder(text);
  const ownLines = rangesOf(LOG_LINE, text);
  const linesUpTo = (at: number): number => countWhile(ownLines, ({ start }) => start <= at);
  const lastLineEnd = (at: number): number => ownLines[linesUpTo(at) - 1]?.end ?? 0;
  // Further down, a label is a part of the text.
  const afterLabels = rangesOf(LABEL, text)
    .filter(({ start }) => !text.slice(lastLineEnd(start), start).trimStart().includes('\n'))
    .map(({ end }) => end);
  const lineStarts = rangesOf(/^./gm, text)
    .map(({ start }) => start)
    .filter((start) => lastLineEnd(start) <= start);

  return [afterLabels, lineStarts]
    .flatMap((starts) => starts.slice(0, MOST_STARTS))
    .map((start) => {
      const { length } = text.slice(start, ownLines[linesUpTo(start)]?.start).trimEnd();
      return { ...partOf(log, start, start + length), parseMode: modeNear(start) };
    });
}
