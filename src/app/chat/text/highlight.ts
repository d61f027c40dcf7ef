import { SugarHigh, tokenize } from 'sugar-high/core';
import { lang, languages } from 'sugar-high/lang';
import type { Range } from '../../../core/range.ts';

export interface CodeToken extends Range {
  /** Absent on text that keeps the block's own colour. */
  colour?: string;
}

/** From sugar-high's kinds of token to the colours that the clients have. */
const COLOURS: Record<string, string> = {
  keyword: 'keyword',
  string: 'string',
  comment: 'comment',
  class: 'type',
  entity: 'type',
};

function colourOf(type: number, value: string, following: string | undefined): string | undefined {
  const kind = SugarHigh.TokenTypes[type] ?? '';
  const isName = kind === 'identifier' || kind === 'property';
  if (isName && following === '(') return 'function';
  return kind === 'class' && /^\d/.test(value) ? 'number' : COLOURS[kind];
}

/** Tokens that cover all of `code`. Neighbours of one colour are joined, to keep the page small. */
export function highlight(code: string, language: string): CodeToken[] {
  const id = lang(language);
  const config = languages.find((candidate) => candidate.id === id)?.config;
  if (!config) return [{ start: 0, end: code.length }];
  const tokens: CodeToken[] = [];
  let start = 0;
  for (const [type, value] of tokenize(code, config)) {
    // On broken JSX the tokenizer can give a character twice.
    if (!code.startsWith(value, start)) continue;
    const end = start + value.length;
    const colour = colourOf(type, value, code[end]);
    const last = tokens.at(-1);
    if (last && last.colour === colour) last.end = end;
    else tokens.push({ start, end, colour });
    start = end;
  }
  return start < code.length ? [...tokens, { start, end: code.length }] : tokens;
}
