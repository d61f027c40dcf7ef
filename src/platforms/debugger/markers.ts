import type { Range } from '../../core/range.ts';
import type { Reading } from '../../sim/markup/reading.ts';
import { firstComers, firstOverlap } from '../../sim/rich-text.ts';
import { textAt } from './edits.ts';
import { notesAt, type Note } from './payload.ts';

export const MARKDOWN = /\*\*[^\s*][^*\n]*\*\*|^```|^#{1,6} |\[[^[\]\n]+\]\(https?:/gm;
export const HTML_TAG =
  /<\/?(?:[bius]|strong|em|code|pre|blockquote(?: expandable)?|tg-spoiler)>|<a href=|<\/a>/g;

/** Notes on markup of another dialect that reaches the reader. Code and escapes are meant to. */
export function shownAsTyped(reading: Reading, pattern: RegExp, why: string): Note[] {
  const entities = reading.spans.map(({ entity }) => entity);
  const code = firstComers(
    entities
      .filter(({ type }) => /^(?:code|pre|date_time)$/.test(type))
      .sort((a, b) => a.offset - b.offset || b.length - a.length),
  );
  const isCode = ({ start, end }: Range): boolean =>
    firstOverlap(code, { type: 'code', offset: start, length: end - start }) !== undefined;
  return notesAt(pattern, reading.text, (shown, [markup]) => {
    const range = reading.sourceRange(shown);
    if (isCode(shown) || textAt(reading.source, range) !== markup) return undefined;
    return { kind: 'shown_as_typed', why, range };
  });
}

/** Scripts without spaces between words are left out, since their styles begin anywhere. */
const WORD_CHARACTER =
  /^[\d\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Armenian}\p{Script=Georgian}]$/u;

export const PYTHON_NAME =
  /(?<=[./])__\w+?__|__\w+?__(?=\\?[(/]|\\?\.\w)|__(?:init|main|name|all|file|str|repr|dict|pycache|tests|proto|future|doc|class|slots|version)__/y;

export function isWordCharacter(character: string): boolean {
  return WORD_CHARACTER.test(character);
}

export const FENCED_CODE = /^ {0,8}(```|~~~)[^]*?(?:^ {0,8}\1|$(?![^]))/gm;
export const MARKDOWN_CODE = new RegExp(
  `${FENCED_CODE.source}|\`[^\`\\n]*\`|^(?: {4}|\\t).*`,
  'gm',
);
const HTML_CODE = /(<(pre|code)\b[^<>]*>)[^<]*/g;

/** The text with its `<pre>` and `<code>` emptied, since code may quote anything. */
export function withoutHtmlCode(text: string): string {
  return text.replace(HTML_CODE, '$1');
}
