import { shift, type Range } from '../../../core/range.ts';
import type { Format } from '../../../sim/markup/reading.ts';
import { rangesOf } from '../../../sim/markup/scan.ts';
import { quoted } from '../../../sim/quoted.ts';
import { FENCE } from '../mock/markup/markdown-fence.ts';
import { textAt } from '../../debugger/edits.ts';
import { tokensOf, type Syntax, type Token } from './markdown-tokens.ts';
import { Meaning } from './meaning.ts';

type TokenOf<Kind> = Extract<Token, { kind: Kind }>;

const V2: Syntax = {
  escape: /\\[!-/:-@[-`{-~]/y,
  markers: /\*+|_+|~+|\|+/y,
  // `>50%`, `>=` and Python's `>>>` begin no quote.
  structure: /(?<=^|\n)(?:\*\*)?>(?!=|>>|\d[\d.,\\]{0,20}%)|(?<=_)(?:\*\*|\r)(?=_)/y,
};
const LEGACY: Syntax = { escape: /\\[_*`[]/y, markers: /\*+|_+/y };

/** What Telegram may take for markup in a text that was meant as it stands. */
const MARKERS = /\*+|_+|~+|\|\||`+|\[(?:[^[\]\n]{0,200}\])?|^>|\\./gs;

export function escapeMarkdownV2(text: string): string {
  return text.replace(/[\\_*[\]()~`>#+\-=|{}.!]/g, '\\$&');
}

export function escapeLegacyMarkdown(text: string): string {
  return text.replace(/[_*`[]/g, '\\$&');
}

export function meaningOfMarkdownV2(source: string): Meaning {
  const meaning = new Meaning(source);
  writeV2(meaning, { start: 0, end: source.length }, new Set());
  return meaning;
}

/** `styles` has the markers of those that are open, and `[` inside a link. */
function writeV2(meaning: Meaning, range: Range, styles: Set<string>): void {
  const { source } = meaning;
  const written = new Map<Token, string>();
  let isInQuote = false;
  for (const token of tokensOf(source, range, V2)) {
    const typed = textAt(source, token);
    if (token.kind === 'marker' && token.partner) {
      const opened = written.get(token.partner);
      const marker = opened ?? v2Marker(meaning, token, styles);
      written.set(token, marker);
      if (opened === undefined) styles.add(marker);
      else styles.delete(marker);
      // Telegram reads underscores two at a time, so an empty bold has to end the first marker.
      const isAmbiguous = marker.startsWith('_') && /(?<![_\\])_$/.test(meaning.markup.slice(-2));
      meaning.write(isAmbiguous ? `${styles.has('*') ? '~~' : '**'}${marker}` : marker, '', token);
    } else if (token.kind === 'syntax') {
      isInQuote ||= typed.endsWith('>');
      meaning.write(typed, '', token);
    } else if (token.kind === 'escape') {
      meaning.write(typed, typed.slice(1), token);
    } else if (token.kind === 'code') {
      writeV2Code(meaning, token, styles.has('['));
    } else if (token.kind === 'link' && !styles.has('[')) {
      const opening = meaning.opening(token.start, token.inner.start);
      const close = { start: token.inner.end, end: token.end };
      meaning.write(textAt(source, opening), '', opening);
      writeV2(meaning, token.inner, new Set([...styles, '[']));
      meaning.write(`](${token.target.replace(/[\\)]/g, '\\$&')})`, '', close);
      meaning.format(token.format, opening, close);
    } else if (
      isInQuote &&
      typed === '||' &&
      /^\r?(?:\n(?!>)|$)/.test(source.slice(token.end, token.end + 3))
    ) {
      meaning.write(typed, '', token);
    } else {
      noteLiterals(meaning, token, MARKERS);
      meaning.write(escapeMarkdownV2(typed), typed, token);
      if (/\n(?!>)/.test(source.slice(token.start, token.end + 1))) isInQuote = false;
    }
  }
}

/** Telegram's spelling of a style. One that is open already gets none, which would close it. */
function v2Marker(meaning: Meaning, token: TokenOf<'marker'>, styles: Set<string>): string {
  const marker = /^[*~]/.test(token.spelling) ? token.spelling.charAt(0) : token.spelling;
  if (marker !== token.spelling) noteDoubled(meaning, token);
  return styles.has(marker) ? '' : marker;
}

function writeV2Code(meaning: Meaning, token: TokenOf<'code'>, isInLink: boolean): void {
  const typed = textAt(meaning.source, token.inner);
  // Code that was never escaped has a backslash before a letter, or beside bare punctuation.
  const bare = typed.replace(/\\[\\`]/g, '');
  const isRaw =
    /\\(?:[\p{L}\d\s]|$)/u.test(bare) ||
    (bare.includes('\\') && /[_*[\]()+{}.]/.test(bare.replace(/\\./g, '')));
  const text = isRaw ? typed : typed.replace(/\\(.)/gs, '$1');
  noteLiterals(meaning, token.inner, isRaw ? /\\.|`+/gs : /(?<!\\)`+/g);
  // Telegram drops a link whose label holds code.
  if (isInLink) return meaning.write(escapeMarkdownV2(text), text, token.inner);
  const [open, close] = codeMarkers(token);
  writeEntity(
    meaning,
    token,
    codeFormat(token),
    open + text.replace(/[\\`]/g, '\\$&') + close(text),
    text,
  );
}

export function meaningOfLegacyMarkdown(source: string): Meaning {
  const meaning = new Meaning(source);
  let at = 0;
  for (const token of tokensOf(source, { start: 0, end: source.length }, LEGACY)) {
    if (token.start < at) continue;
    const typed = textAt(source, token);
    if (token.kind === 'marker' && token.partner) {
      at = token.partner.end;
      const marker = typed.charAt(0);
      // Nothing nests, so the two parts of `***` are one marker.
      const extra =
        typed.length === 2 &&
        source[token.end] === marker &&
        source[token.partner.start - 1] === marker
          ? 1
          : 0;
      const inner = { start: token.end + extra, end: token.partner.start - extra };
      if (typed.length > 1) noteDoubled(meaning, token);
      noteLiterals(meaning, inner, marker === '*' ? /\*+/g : /_+/g);
      const text = withoutEscapes(meaning, inner);
      meaning.write(
        around(text, marker === '*' ? /(\*+)/ : /(_+)/, marker, () => marker),
        text,
        inner,
      );
    } else if (token.kind === 'code') {
      const text = textAt(source, token.inner);
      const ticks = token.isBlock ? /(`{3,}|`+$)/ : /(`+)/;
      noteLiterals(meaning, token.inner, new RegExp(ticks, 'g'));
      writeEntity(
        meaning,
        token,
        codeFormat(token),
        around(text, ticks, ...codeMarkers(token)),
        text,
      );
    } else if (token.kind === 'link') {
      const text = withoutEscapes(meaning, token.inner);
      const close = `](${token.target.replaceAll(')', '%29')})`;
      if (token.target.includes(')')) {
        const why =
          'This link’s target ends at its first “)”, so it leads somewhere else. Write that bracket as “%29”.';
        meaning.notes.push({ kind: 'misread_link', why, range: token });
      }
      writeEntity(
        meaning,
        token,
        token.format,
        around(text, /(\]+)/, '[', () => close),
        text,
      );
    } else if (token.kind === 'escape') {
      meaning.write(typed, typed.slice(1), token);
    } else {
      noteLiterals(meaning, token, MARKERS);
      meaning.write(escapeLegacyMarkdown(typed), typed, token);
    }
  }
  return meaning;
}

/** Legacy Markdown has no escapes inside an entity, so the entity is closed around each `marker`. */
function around(
  text: string,
  marker: RegExp,
  open: string,
  close: (part: string) => string,
): string {
  return text
    .split(marker)
    .map((part, index) =>
      index % 2 === 1 ? escapeLegacyMarkdown(part) : part && open + part + close(part),
    )
    .join('');
}

function withoutEscapes(meaning: Meaning, inner: Range): string {
  const typed = textAt(meaning.source, inner);
  const escapes = new RegExp(LEGACY.escape, 'g');
  for (const range of rangesOf(escapes, typed)) {
    const why = 'Legacy Markdown has no escapes inside formatting, so this backslash shows.';
    meaning.notes.push({ kind: 'shown_as_typed', why, range: shift(range, inner.start) });
  }
  return typed.replace(escapes, (escape) => escape.slice(1));
}

function codeFormat({ isBlock }: TokenOf<'code'>): Format {
  return { type: isBlock ? 'pre' : 'code' };
}

/** A block always starts on a new line, since Telegram takes its first word for the language. */
function codeMarkers(token: TokenOf<'code'>): [open: string, close: (text: string) => string] {
  if (!token.isBlock) return ['`', () => '`'];
  const isUnclosed = token.inner.end === token.end;
  return [
    `${FENCE}${token.language}\n`,
    (text) => (isUnclosed && !text.endsWith('\n') ? `\n${FENCE}` : FENCE),
  ];
}

function writeEntity(
  meaning: Meaning,
  token: TokenOf<'code' | 'link'>,
  format: Format,
  markup: string,
  text: string,
): void {
  const opening = meaning.opening(token.start, token.inner.start);
  meaning.write(markup, text, token.inner);
  meaning.format(format, opening, { start: token.inner.end, end: token.end });
}

function noteLiterals(meaning: Meaning, { start, end }: Range, markers: RegExp): void {
  const { source } = meaning;
  // A bracket is quoted with its partner, and a backslash with what follows; both lie further on.
  const isSingle = end - start === 1 && /[[\\]/.test(source.charAt(start));
  const found = rangesOf(markers, source.slice(start, isSingle ? start + 202 : end));
  for (const range of found.map((each) => shift(each, start)).filter((each) => each.start < end)) {
    const typed = textAt(source, range);
    const why = typed.startsWith('\\')
      ? `The backslash of ${quoted(typed)} vanishes, even in code. Write it twice to keep it.`
      : typed.startsWith('[')
        ? 'These brackets vanish: they are read as a link. As text, write “\\[”.'
        : `Telegram takes this ${quoted(typed)} for markup, so it vanishes. As text, write ${quoted(typed.replace(/./g, '\\$&'))}.`;
    meaning.literals.push({
      kind: typed.startsWith('\\') ? 'backslash_lost' : 'markers_eaten',
      why,
      range,
    });
  }
}

/** To Telegram, `**a**` is two empty pieces of bold around a plain `a`. */
function noteDoubled(meaning: Meaning, { start, end, spelling, partner }: TokenOf<'marker'>): void {
  const marker = spelling.charAt(0);
  meaning.notes.push({
    kind: 'doubled_asterisks',
    why: `Telegram writes this style with one marker, as in ${marker}this${marker}. Two of them vanish and leave the text plain.`,
    range: { start, end: partner?.end ?? end },
  });
}
