import { isObject, numberOf, objectOf, stringOf, type JsonObject } from '../../../../core/json.ts';
import type { Range } from '../../../../core/range.ts';
import { shorten } from '../../../../core/text.ts';
import { barePercentSignsIn } from '../../../../sim/markup/intent.ts';
import { rangeOfMatch } from '../../../../sim/markup/scan.ts';
import { rangeOf } from '../../../../sim/rich-text.ts';
import { lengthOf } from '../../../../sim/world/chat.ts';
import type {
  RichBlock,
  RichCaption,
  RichCell,
  RichInline,
  RichListItem,
  RichSpan,
} from '../../rich-message.ts';
import { findAutolinks } from '../markup/autolinks.ts';
import { checkUrl } from '../markup/links.ts';
import { RICH_LIMITS, type Findings, type Path, type Place, type RichFault } from './findings.ts';

// Checks blocks against Telegram's limits, and spells them as Telegram returns them. Markdown and
// HTML come here too, once they are parsed.

type Run = string | RichSpan;

const STYLE = /^(?:bold|italic|underline|strikethrough|spoiler|marked|code|su(?:b|per)script)$/;
/** The other spans that hold text, and the field that each must have besides. */
const SPAN_FIELDS = new Map([
  ...[
    'url',
    'email_address',
    'phone_number',
    'bank_card_number',
    'hashtag',
    'cashtag',
    'bot_command',
  ].map((type) => [type, type] as const),
  ['mention', 'username'],
  ['text_mention', 'user'],
  ['date_time', 'unix_time'],
  ['reference', 'name'],
  ['reference_link', 'reference_name'],
  ['anchor_link', 'anchor_name'],
]);
/** The fields of a block or a cell that may have no text. With any other, the text was probably misnamed. */
const BESIDE_TEXT = /^(?:type|blocks|credit|is_(?:open|header)|(?:col|row)span|v?align)$/;
/** Arrays do not count as levels, so they have a bound of their own. */
const LONGEST_PATH = 200;
/** A refused message is read on for its other faults, up to this many nodes. */
const MOST_NODES = 50_000;
/** Far past Telegram's limit, so that a row which is cut here is still refused. */
const MOST_CELLS = 1000;
const TAGS =
  /(?<![\p{L}\d_/<>#$])(?:#(?<hashtag>\d*\p{L}[\p{L}\d_]*)|\$(?<cashtag>[A-Z]{1,8})\b|\/(?<bot_command>\w{1,64})(?![\w/<>]))/gu;
/** The mock fetches nothing. It takes any public address for a file that is there. */
const NOT_PUBLIC =
  /^(?:[^.]*|(?:127|10|0|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+|.*\.(?:local|localhost|internal|test|invalid|example)|(?:.*\.)?example\.(?:com|org|net))$/;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function labelOf(type: string, value: number): string {
  if (type === '1' || value < 1 || value > 3999) return `${value}.`;
  let label = '';
  let left = value;
  if (type.toLowerCase() === 'a') {
    for (; left > 0; left = Math.floor((left - 1) / 26))
      label = String.fromCharCode(97 + ((left - 1) % 26)) + label;
  }
  for (const [letters, worth] of ROMAN) for (; left >= worth; left -= worth) label += letters;
  return `${/[AI]/.test(type) ? label.toUpperCase() : label}.`;
}

function flagsOf<Name extends string>(
  given: JsonObject,
  ...names: Name[]
): { [Key in Name]?: true } {
  const flags: { [Key in Name]?: true } = {};
  for (const name of names) if (given[name] === true) flags[name] = true;
  return flags;
}

function oneOf<Value>(given: unknown, ...values: Value[]): Value | undefined {
  return values.find((value) => value === given);
}

/** Phone and card numbers, which Telegram also finds, are left as they are. */
function withDetected(text: string): Run[] {
  const links = findAutolinks(text).map((entity): [Range, RichSpan] => {
    const own = text.slice(entity.offset, entity.offset + entity.length);
    const span: RichSpan =
      entity.type === 'url'
        ? { type: 'url', text: own, url: own }
        : entity.type === 'email'
          ? { type: 'email_address', text: own, email_address: own }
          : { type: 'mention', text: own, username: own.slice(1) };
    return [rangeOf(entity), span];
  });
  const tags = Array.from(text.matchAll(TAGS), (match): [Range, RichSpan] => {
    const [type = '', name] = Object.entries(match.groups ?? {}).find(([, it]) => it) ?? [];
    return [rangeOfMatch(match), { type, text: match[0], [type]: name } as RichSpan];
  });
  const runs: Run[] = [];
  let at = 0;
  for (const [{ start, end }, span] of [...links, ...tags].sort(([a], [b]) => a.start - b.start)) {
    if (start < at) continue;
    runs.push(text.slice(at, start), span);
    at = end;
  }
  return [...runs, text.slice(at)].filter((run) => run !== '');
}

export interface BlockOptions {
  isDraft: boolean;
  detectsEntities: boolean;
  /** Where each block and span is in the Markdown or HTML that gave it. */
  markup?: { field: Path; placeOf: (node: unknown) => Place | undefined };
}

export class BlockReader {
  readonly counts = { characters: 0, blocks: 0, media: 0, spans: 0 };
  readonly #findings: Findings;
  readonly #options: BlockOptions;
  readonly #path: Path = [];
  readonly #nodes: unknown[] = [];
  #nodesRead = 0;
  #depth = 0;
  /** Inside code or a link, where nothing is detected. */
  #isLiteral = false;

  constructor(findings: Findings, options: BlockOptions) {
    this.#findings = findings;
    this.#options = options;
  }

  blocksOf(parent: JsonObject): RichBlock[] {
    return this.#each(parent, 'blocks', (block) => {
      this.#count('blocks', 1, 'too_many_blocks');
      return this.#deeper(() => this.#block(block));
    }).flat();
  }

  #place(): Place {
    const { markup } = this.#options;
    if (!markup) return { field: [...this.#path] };
    return this.#nodes.map(markup.placeOf).findLast(Boolean) ?? { field: markup.field };
  }

  #refuse(kind: RichFault['kind'], words?: string): [] {
    this.#findings.refuse(kind, this.#place(), words);
    return [];
  }

  #malformed(what: string, words: string): [] {
    return this.#refuse('malformed', `can't parse ${what}: ${words}`);
  }

  #count(what: keyof BlockReader['counts'], more: number, fault: RichFault['kind']): void {
    const before = this.counts[what];
    this.counts[what] += more;
    if (before <= RICH_LIMITS[what] && before + more > RICH_LIMITS[what]) this.#refuse(fault);
  }

  #at<Result>(step: string | number, node: unknown, read: () => Result): Result {
    this.#nodesRead++;
    this.#path.push(step);
    this.#nodes.push(node);
    const result = read();
    this.#path.pop();
    this.#nodes.pop();
    return result;
  }

  #deeper<Item>(read: () => Item | Item[]): Item[] {
    if (this.#depth === RICH_LIMITS.depth) return this.#refuse('too_deep');
    this.#depth++;
    const result = read();
    this.#depth--;
    return Array.isArray(result) ? result : [result];
  }

  #each<Item>(
    parent: JsonObject,
    key: string,
    read: (item: JsonObject, index: number) => Item,
  ): Item[] {
    return this.#list(key, parent[key], (item, index) => read(objectOf(item), index));
  }

  #list<Item>(
    step: string | number,
    list: unknown,
    read: (item: unknown, index: number) => Item,
  ): Item[] {
    return this.#at(step, list, () => {
      if (!Array.isArray(list))
        return this.#malformed('InputRichBlock', `Field "${step}" must be of type Array`);
      const items: Item[] = [];
      for (const [index, item] of list.entries()) {
        if (this.#nodesRead > MOST_NODES && this.#findings.faults.length > 0) break;
        items.push(this.#at(index, item, () => read(item, index)));
      }
      return items;
    });
  }

  #shown(given: string): string {
    const { text } = this.#options.markup
      ? { text: given }
      : this.#findings.clean(given, [...this.#path]);
    this.#count('characters', lengthOf(text), 'too_long');
    return text;
  }

  #string(node: JsonObject, key: string): string {
    const given = node[key];
    if (typeof given !== 'string') this.#malformed('RichText', `Can't find field "${key}"`);
    return this.#at(key, given, () => this.#shown(stringOf(given)));
  }

  /** That Telegram's clients take `%` for a comment, as LaTeX does, is a guess. */
  #expression(node: JsonObject): string {
    const latex = this.#string(node, 'expression');
    if (barePercentSignsIn(latex).length > 0)
      this.#findings.changes.push({ kind: 'formula_comment', ...this.#place() });
    return latex;
  }

  /** Strings that touch are one, and an array of one is that one. */
  #text(node: JsonObject, key = 'text', isLiteral = false): RichInline {
    const isMisnamed =
      !this.#options.markup &&
      (key === 'text' || key === 'summary') &&
      node[key] === undefined &&
      Object.keys(node).some((field) => !BESIDE_TEXT.test(field));
    if (isMisnamed) this.#findings.changes.push({ kind: 'text_missing', ...this.#place() });
    const outer = this.#isLiteral;
    this.#isLiteral ||= isLiteral;
    const merged: Run[] = [];
    for (const run of this.#at(key, node[key], () => this.#runs(node[key] ?? ''))) {
      const last = merged.at(-1);
      if (typeof run === 'string' && typeof last === 'string')
        merged[merged.length - 1] = last + run;
      else if (run !== '') merged.push(run);
    }
    const detects =
      this.#options.detectsEntities && !this.#isLiteral && this.#findings.faults.length === 0;
    this.#isLiteral = outer;
    const runs = merged.flatMap((run) =>
      detects && typeof run === 'string' ? withDetected(run) : [run],
    );
    return runs.length > 1 ? runs : (runs[0] ?? '');
  }

  #optionalText<Key extends string>(node: JsonObject, key: Key): { [Name in Key]?: RichInline } {
    const field: { [Name in Key]?: RichInline } = {};
    const text = this.#text(node, key);
    if (text !== '') field[key] = text;
    return field;
  }

  #runs(given: unknown): Run[] {
    if (typeof given === 'string') return [this.#shown(given)];
    if (this.#path.length > LONGEST_PATH) return this.#refuse('too_deep');
    if (Array.isArray(given))
      return given.flatMap((item, index) => this.#at(index, item, () => this.#runs(item)));
    if (!isObject(given))
      return this.#malformed('RichText', 'expected a String, an Array or an Object');
    this.#count('spans', 1, 'too_many_styles');
    return this.#deeper(() => this.#span(given));
  }

  #span(span: JsonObject): Run | Run[] {
    const type = stringOf(span.type);
    if (type === 'anchor') return { type, name: stringOf(span.name) };
    if (type === 'mathematical_expression') return { type, expression: this.#expression(span) };
    if (type === 'button') return { type, button: this.#button(objectOf(span.button)) };
    if (type === 'custom_emoji') {
      const custom_emoji_id = stringOf(span.custom_emoji_id);
      return { type, custom_emoji_id, alternative_text: this.#string(span, 'alternative_text') };
    }
    const field = SPAN_FIELDS.get(type);
    if (!field && !STYLE.test(type))
      return this.#malformed('RichText', `type "${shorten(type)}" is unsupported`);
    if (field && span[field] === undefined)
      this.#malformed('RichText', `Can't find field "${field}"`);
    if (
      type === 'email_address' &&
      !/^[^\s@]+@[^\s@.]+(?:\.[^\s@.]+)+$/.test(stringOf(span.email_address))
    )
      this.#refuse('bad_email');
    const url = type === 'url' ? this.#address(stringOf(span.url)) : undefined;
    const text = this.#text(span, 'text', type === 'code' || (!!field && type !== 'reference'));
    if (text === '') return [];
    if (type === 'url') return url === undefined ? ([text].flat() as Run[]) : { type, text, url };
    return {
      type,
      text,
      ...(field && { [field]: span[field] }),
      ...(type === 'date_time' && { date_time_format: stringOf(span.date_time_format) }),
    } as RichSpan;
  }

  #address(url: string): string | undefined {
    if (url.startsWith('#')) return url;
    const checked = checkUrl(url);
    // A link to a local file was refused in June 2026. That it still is, is a guess.
    const isPath =
      /^(?:[./~]|file:|[a-z]:[\\/])/i.test(url) || (!checked.ok && /^[\w-]+\//.test(url));
    if (isPath) this.#refuse('local_link');
    else if (checked.ok && !/["<> ]/.test(url)) return checked.url;
    else this.#findings.changes.push({ kind: 'dropped_link', ...this.#place() });
    return undefined;
  }

  #button(button: JsonObject): { text: RichInline } {
    return { ...button, text: this.#text(button, 'text', true) };
  }

  #required<Block extends RichBlock>(block: Block, hasContent: boolean): Block {
    if (!hasContent) this.#refuse('empty_block');
    return block;
  }

  #block(block: JsonObject): RichBlock | [] {
    const type = stringOf(block.type);
    switch (type) {
      case 'thinking':
        if (!this.#options.isDraft) this.#refuse('thinking_in_message');
        return { type, text: this.#text(block) };
      case 'paragraph':
        return { type, text: this.#text(block) };
      case 'footer':
      case 'heading':
      case 'pre': {
        const text = this.#text(block, 'text', type === 'pre');
        if (text === '') this.#refuse('empty_block');
        if (type === 'footer') return { type, text };
        if (type === 'pre')
          return { type, text, ...(!!block.language && { language: stringOf(block.language) }) };
        const size = oneOf(block.size, 1, 2, 3, 4, 5, 6);
        return size
          ? { type, text, size }
          : this.#malformed('InputRichBlock', 'Field "size" must be from 1 to 6');
      }
      case 'divider':
        return { type };
      case 'anchor':
        return { type, name: stringOf(block.name) };
      case 'mathematical_expression':
        return { type, expression: this.#expression(block) };
      case 'list':
        return { type, items: this.#items(block) };
      // Before Bot API 10.5 an expandable quote held `text`, which is now refused.
      case 'expandable_blockquote':
      case 'blockquote':
        return { type, blocks: this.blocksOf(block), ...this.#optionalText(block, 'credit') };
      case 'pullquote':
        return { type, text: this.#text(block), ...this.#optionalText(block, 'credit') };
      case 'details': {
        const summary = this.#text(block, 'summary');
        return this.#required(
          { type, summary, blocks: this.blocksOf(block), ...flagsOf(block, 'is_open') },
          hasItems(block.blocks),
        );
      }
      case 'table': {
        const caption = this.#optionalText(block, 'caption');
        const cells = this.#list('cells', block.cells, (row) => this.#row(row));
        const flags = flagsOf(block, 'is_bordered', 'is_striped', 'is_compact');
        return this.#required({ type, cells, ...flags, ...caption }, cells.some(hasItems));
      }
      case 'collage':
      case 'slideshow':
        return { type, blocks: this.blocksOf(block), ...this.#caption(block) };
      case 'buttons':
        return { ...block, type, buttons: this.#each(block, 'buttons', (it) => this.#button(it)) };
      case 'map':
        return { ...block, type, ...this.#caption(block) };
      case 'photo':
      case 'video':
      case 'animation':
      case 'audio':
      case 'voice_note':
      case 'document':
        this.#file(stringOf(objectOf(block[type]).media));
        return { ...block, type, ...this.#caption(block) };
      default:
        return this.#malformed('InputRichBlock', `type "${shorten(type)}" is unsupported`);
    }
  }

  #items(list: JsonObject): RichListItem[] {
    const items = this.#each(list, 'items', (item, index): RichListItem => {
      // In markup an item and its text count as one block. That in blocks they are two is a guess.
      if (!this.#options.markup || !hasItems(item.blocks))
        this.#count('blocks', 1, 'too_many_blocks');
      if (!hasItems(item.blocks)) this.#refuse('empty_block');
      const type = oneOf(item.type, '1' as const, 'a', 'A', 'i', 'I');
      const value = Math.trunc(numberOf(item.value) ?? index + 1);
      return {
        label: type ? labelOf(type, value) : '•',
        blocks: this.blocksOf(item),
        ...flagsOf(item, 'has_checkbox', 'is_checked'),
        ...(type && { type, value }),
      };
    });
    if (items.length === 0) this.#refuse('empty_list');
    if (new Set(items.map(({ type }) => !type)).size > 1) this.#refuse('mixed_list');
    return items;
  }

  #row(row: unknown): RichCell[] {
    this.#count('blocks', 1, 'too_many_blocks');
    if (!Array.isArray(row))
      return this.#malformed('InputRichBlock', 'a row must be of type Array');
    const cells = row
      .slice(0, MOST_CELLS)
      .map(objectOf)
      .map((cell, index): RichCell => {
        const [colspan = 1, rowspan = 1] = [numberOf(cell.colspan), numberOf(cell.rowspan)];
        return {
          ...this.#at(index, cell, () => this.#optionalText(cell, 'text')),
          ...flagsOf(cell, 'is_header'),
          ...(colspan >= 2 && { colspan: Math.trunc(colspan) }),
          ...(rowspan >= 2 && { rowspan: Math.trunc(rowspan) }),
          align:
            oneOf(cell.align, 'left' as const, 'center', 'right') ??
            (cell.is_header ? 'center' : 'left'),
          valign: oneOf(cell.valign, 'top' as const, 'bottom') ?? 'middle',
        };
      });
    const width = cells.reduce((sum, { colspan = 1 }) => sum + colspan, 0);
    if (width > RICH_LIMITS.columns) this.#refuse('too_many_columns');
    return cells;
  }

  #caption(block: JsonObject): { caption?: RichCaption } {
    const given = block.caption;
    if (!isObject(given)) return {};
    const read = (): RichCaption => ({
      text: this.#text(given),
      ...this.#optionalText(given, 'credit'),
    });
    return { caption: this.#at('caption', given, read) };
  }

  #file(source: string): void {
    this.#count('media', 1, 'too_many_media');
    const isUploaded = this.#options.markup ? /^tg:\/\/\w+\?id=/ : /^(?:attach:\/\/.+|[\w-]+)$/;
    if (isUploaded.test(source)) return;
    if (!/^https?:\/\//i.test(source) || !URL.canParse(source)) this.#refuse('bad_image');
    else if (NOT_PUBLIC.test(new URL(source).hostname)) this.#refuse('image_not_found');
    else this.#findings.changes.push({ kind: 'image', ...this.#place() });
  }
}

function hasItems(list: unknown): boolean {
  return Array.isArray(list) && list.length > 0;
}
