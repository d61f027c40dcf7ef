import MarkdownIt from 'markdown-it';
import type { Range } from '../../core/range.ts';
import type { ToolRange } from '../../core/stream/delta.ts';
import { rangeOfMatch } from '../markup/scan.ts';

/** Where a reply's Markdown has words that a bot need not show as they stand. All in offsets. */
export interface SourceMarkup {
  /** List numbers, link targets, fence languages and the like. */
  syntax: Range[];
  /** Of links. A bot shows their targets where the links are, if at all. */
  definitions: Range[];
  tools: ToolRange[];
  fences: Range[];
  tables: SourceTable[];
}

export interface SourceTable extends Range {
  header: Range;
  /** The header's cells that a table turned into labelled rows has to show. */
  labels: string[];
}

const blockParser = new MarkdownIt().disable(['inline', 'text_join', 'strip_references']);

const LINE = /[^\r\n]*(?:\r\n?|\n|$)/g;
const TOOL_RESULT = /^(?<indent>[ \t]*)⎿.*(?:(?:\r?\n[ \t]*)*\r?\n\k<indent>[ \t\u00a0].*)*/;
const FENCED =
  /^[ \t>*+\d.)-]*(?<fence>`{3,}(?=[^`\n]*$)|~{3,}(?!~))[^]*?(?:\n[ \t>]*\k<fence>[`~]*[ \t]*$|(?![^]))/;
/** Each may quote the other, so the one that starts first wins. */
const RESULT_OR_FENCED = new RegExp(`${TOOL_RESULT.source}|${FENCED.source}`, 'gm');

/** Those of the web only: to lose the `<T>` of `Vec<T>` is to lose a word. */
const HTML_TAGS =
  'a|abbr|b|blockquote|br|center|code|d[dlt]|del|details|div|em|font|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|pre|s|small|span|strong|sub|summary|sup|t[dhr]|table|tbody|thead|u|ul';
const SYNTAX = new RegExp(
  [
    // An escape or a code span is matched only so that nothing inside it is.
    /(?<literal>\\[[\]`]|(?<!`)(?<ticks>`{1,9})(?!`).{0,500}?[^`\n]\k<ticks>(?!`))/,
    // The markers that open a line, with any list numbers, check box or kind of alert.
    /^(?:[ \t>]*(?:[-*+]|\d{1,9}[.)])(?=\s|$)){1,30}(?:[ \t]+\[[xX]\])?|^[ \t>]+\[!\w+\]/,
    // A link's target, perhaps cut off by the stream's end, or its reference.
    /\]\(\s*(?:<[^<>\n]*>|(?:[^\s()\\]|\\.|\((?:[^\s()]|\([^\s()]*\))*\))*)(?:\s+(?:"(?:[^"\\]|\\.)*"|'[^']*'|\([^()]*\)))?\s*(?:\)|$)/,
    /\]\[(?:[^[\]\\]|\\.){0,999}(?=\])/,
    new RegExp(String.raw`</?(?:${HTML_TAGS})(?:\s[^<>\n]*)?/?>|<!--[^<>]*-->`),
    // Discord draws a time or an emoji in place of these.
    /<(?:t|a?:\w{2,32}):\d+(?::\w)?>/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gm',
);

/** Spaces in place of the ranges, which are in order, so that every other offset stays. */
export function blankOut(text: string, ranges: readonly Range[]): string {
  let blanked = '';
  for (const { start, end } of ranges) {
    blanked = blanked + text.slice(blanked.length, start);
    blanked += text
      .slice(blanked.length, end)
      .replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));
  }
  return blanked + text.slice(blanked.length);
}

/** A row's first cell can serve as its title, and a column with nothing in it needs no label. */
function neededLabels([header = [], ...body]: string[][]): string[] {
  return header.filter((_, column) => column > 0 && body.some((row) => row[column]));
}

function readBlocks(text: string): Omit<SourceMarkup, 'tools'> {
  const lineStarts = Array.from(text.matchAll(LINE), (line) => line.index);
  const lines = (from: number, to: number): Range => ({
    start: lineStarts[from] ?? text.length,
    end: lineStarts[to] ?? text.length,
  });
  const blocks: Omit<SourceMarkup, 'tools'> = {
    syntax: [],
    definitions: [],
    fences: [],
    tables: [],
  };
  let table: { from: number; to: number; rows: string[][] } | undefined;

  for (const { type, map, content } of blockParser.parse(text, {})) {
    const [from = 0, to = 0] = map ?? [];
    if (type === 'fence') {
      blocks.fences.push(lines(from, to));
      blocks.syntax.push(lines(from, from + 1));
    } else if (type === 'reference_definition') blocks.definitions.push(lines(from, to));
    else if (type === 'table_open') table = { from, to, rows: [] };
    else if (type === 'tr_open') table?.rows.push([]);
    else if (type === 'inline') table?.rows.at(-1)?.push(content);
    else if (type === 'table_close' && table) {
      const header = lines(table.from, table.from + 1);
      blocks.tables.push({
        ...lines(table.from, table.to),
        header,
        labels: neededLabels(table.rows),
      });
      table = undefined;
    }
  }
  return blocks;
}

export function readMarkup(content: string, toolRanges: readonly ToolRange[]): SourceMarkup {
  const withoutKnownTools = blankOut(content, toolRanges);
  const results = [...withoutKnownTools.matchAll(RESULT_OR_FENCED)]
    .filter((match) => !match.groups?.fence)
    .map(rangeOfMatch);
  const withoutTools = blankOut(withoutKnownTools, results);
  const blocks = readBlocks(withoutTools);
  const prose = blankOut(content, blocks.fences);
  const inline = [...prose.matchAll(SYNTAX)].filter((match) => !match.groups?.literal);
  return {
    ...blocks,
    syntax: [...blocks.syntax, ...inline.map(rangeOfMatch)],
    tools: [...toolRanges, ...results.map((range) => ({ ...range, kind: 'result' as const }))],
  };
}
