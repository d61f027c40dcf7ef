import { isObject, objectOf, stringOf, type JsonObject } from '../../../../core/json.ts';
import type { Range } from '../../../../core/range.ts';
import { shorten } from '../../../../core/text.ts';
import { barePercentSignsIn } from '../../../../sim/markup/intent.ts';
import { rangeOfMatch } from '../../../../sim/markup/scan.ts';
import { rangeOf } from '../../../../sim/rich-text.ts';
import type { RichInline, RichSpan } from '../../rich-message.ts';
import { findAutolinks } from '../markup/autolinks.ts';
import { checkUrl } from '../markup/links.ts';
import type { Walk } from './walk.ts';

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
const TAGS =
  /(?<![\p{L}\d_/<>#$])(?:#(?<hashtag>\d*\p{L}[\p{L}\d_]*)|\$(?<cashtag>[A-Z]{1,8})\b|\/(?<bot_command>\w{1,64})(?![\w/<>]))/gu;

/** Makes spans of the addresses and tags in plain text. Phone and card numbers, which Telegram also finds, stay. */
function withDetected(text: Run): Run | Run[] {
  if (typeof text !== 'string' || !/[.@#$/]/.test(text)) return text;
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

/** Checks the text of blocks, and spells it as Telegram returns it. */
export class TextReader {
  readonly #walk: Walk;
  /** Inside code or a link, where nothing is detected. */
  #isLiteral = false;

  constructor(walk: Walk) {
    this.#walk = walk;
  }

  #string(node: JsonObject, key: string): string {
    const given = node[key];
    if (typeof given !== 'string') this.#walk.malformed('RichText', `Can't find field "${key}"`);
    return this.#walk.at(key, given, () => this.#walk.shown(stringOf(given)));
  }

  /** That Telegram's clients take `%` for a comment, as LaTeX does, is a guess. */
  expression(node: JsonObject): string {
    const latex = this.#string(node, 'expression');
    if (barePercentSignsIn(latex).length > 0) this.#walk.note('formula_comment');
    return latex;
  }

  /** Strings that touch are one, and an array of one is that one. */
  text(node: JsonObject, key = 'text', isLiteral = false): RichInline {
    const isMisnamed =
      !this.#walk.options.markup &&
      (key === 'text' || key === 'summary') &&
      node[key] === undefined &&
      Object.keys(node).some((field) => !BESIDE_TEXT.test(field));
    if (isMisnamed) this.#walk.note('text_missing');
    const outer = this.#isLiteral;
    this.#isLiteral ||= isLiteral;
    const merged: Run[] = [];
    for (const run of this.#walk.at(key, node[key], () => this.#runs(node[key] ?? ''))) {
      const last = merged.at(-1);
      if (typeof run === 'string' && typeof last === 'string')
        merged[merged.length - 1] = last + run;
      else if (run !== '') merged.push(run);
    }
    const detects = this.#walk.options.detectsEntities && !this.#isLiteral && !this.#walk.isRefused;
    this.#isLiteral = outer;
    const runs = detects ? merged.flatMap(withDetected) : merged;
    return runs.length > 1 ? runs : (runs[0] ?? '');
  }

  optionalText<Key extends string>(node: JsonObject, key: Key): { [Name in Key]?: RichInline } {
    const field: { [Name in Key]?: RichInline } = {};
    const text = this.text(node, key);
    if (text !== '') field[key] = text;
    return field;
  }

  #runs(given: unknown): Run[] {
    if (typeof given === 'string') return [this.#walk.shown(given)];
    if (this.#walk.isPathTooLong) return this.#walk.refuse('too_deep');
    if (Array.isArray(given))
      return given.flatMap((item, index) => this.#walk.at(index, item, () => this.#runs(item)));
    if (!isObject(given))
      return this.#walk.malformed('RichText', 'expected a String, an Array or an Object');
    this.#walk.count('spans', 1, 'too_many_styles');
    return this.#walk.deeper(() => this.#span(given));
  }

  #span(span: JsonObject): Run | Run[] {
    const type = stringOf(span.type);
    if (type === 'anchor') return { type, name: stringOf(span.name) };
    if (type === 'mathematical_expression') return { type, expression: this.expression(span) };
    if (type === 'button') return { type, button: this.button(objectOf(span.button)) };
    if (type === 'custom_emoji') {
      const custom_emoji_id = stringOf(span.custom_emoji_id);
      return { type, custom_emoji_id, alternative_text: this.#string(span, 'alternative_text') };
    }
    const field = SPAN_FIELDS.get(type);
    if (!field && !STYLE.test(type))
      return this.#walk.malformed('RichText', `type "${shorten(type)}" is unsupported`);
    if (field && span[field] === undefined)
      this.#walk.malformed('RichText', `Can't find field "${field}"`);
    if (
      type === 'email_address' &&
      !/^[^\s@]+@[^\s@.]+(?:\.[^\s@.]+)+$/.test(stringOf(span.email_address))
    )
      this.#walk.refuse('bad_email');
    const url = type === 'url' ? this.#address(stringOf(span.url)) : undefined;
    const text = this.text(span, 'text', type === 'code' || (!!field && type !== 'reference'));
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
    if (isPath) this.#walk.refuse('local_link');
    else if (checked.ok && !/["<> ]/.test(url)) return checked.url;
    else this.#walk.note('dropped_link');
    return undefined;
  }

  button(button: JsonObject): { text: RichInline } {
    return { ...button, text: this.text(button, 'text', true) };
  }
}
