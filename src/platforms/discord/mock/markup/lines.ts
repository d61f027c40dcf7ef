import type { Format } from '../../../../sim/markup/reading.ts';
import { matchAt, skip } from '../../../../sim/markup/scan.ts';
import type { Construct } from './scope.ts';

const HEADING = /(#{1,3}|-#) +(?=\S)/y;
const LIST_MARKER = /( *)(?:[-*]|(\d{1,9})\.) +(?=\S)/y;
const LINE = /[^\n]*/y;
const LINE_WITH_CODE_BLOCKS = /(?:```.+?```|[^\n])*/sy;

const QUOTES = [
  { opener: / *>>> /y, body: /.*/sy, prefix: /(?!)/g },
  { opener: / *> /y, body: /[^\n]*(?:\n *> [^\n]*)*/y, prefix: /(?<=\n) *> /g },
];

/** `prefix` matches the markers inside the quote, at the start of each further line. */
export function quoteAt(text: string, start: number): (Construct & { prefix: RegExp }) | undefined {
  for (const { opener, body, prefix } of QUOTES) {
    const innerStart = skip(opener, text, start);
    if (innerStart === start) continue;
    return { ...restOf(body, { type: 'blockquote' }, text, start, innerStart), prefix };
  }
  return undefined;
}

export function headingAt(text: string, start: number): Construct | undefined {
  const [whole, marker = ''] = matchAt(HEADING, text, start) ?? [];
  if (!whole) return undefined;
  const format: Format =
    marker === '-#' ? { type: 'subtext' } : { type: 'heading', level: marker.length };
  return restOf(LINE, format, text, start, start + whole.length);
}

/** Numbers and nests the list items of one text. It must be asked about each line, in order. */
export class ListFinder {
  readonly #text: string;
  #lists: { indent: number; ordinal: number | undefined }[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  at(start: number): Construct | undefined {
    const text = this.#text;
    const [whole, spaces = '', number] = matchAt(LIST_MARKER, text, start) ?? [];
    if (!whole) {
      if (text[start] !== ' ') this.#lists = [];
      return undefined;
    }
    const ordinal = this.#count(spaces.length, number === undefined ? undefined : Number(number));
    const format: Format = { type: 'list_item', level: this.#lists.length };
    if (ordinal !== undefined) format.ordinal = ordinal;
    return restOf(LINE_WITH_CODE_BLOCKS, format, text, start, start + whole.length);
  }

  /** The first marker of a list fixes its kind and its first number. */
  #count(indent: number, number: number | undefined): number | undefined {
    const lists = this.#lists;
    while ((lists.at(-2)?.indent ?? -1) >= indent) lists.pop();
    const list = lists.at(-1);
    if (list && indent <= list.indent)
      return list.ordinal === undefined ? undefined : ++list.ordinal;
    lists.push({ indent, ordinal: number });
    return number;
  }
}

function restOf(
  body: RegExp,
  format: Format,
  text: string,
  start: number,
  from: number,
): Construct {
  const end = skip(body, text, from);
  return { format, start, end, inner: { start: from, end } };
}
