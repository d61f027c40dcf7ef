import { markdownToFormattable } from '@gramio/format/markdown';
import MarkdownIt, { type Token } from 'markdown-it';
import { marked } from 'marked';
import telegramify from 'telegramify-markdown';
import { parseTelegram } from '../../src/platforms/telegram/mock/markup/parse.ts';
import type { Entity, RichText } from '../../src/sim/rich-text.ts';
import type { Sample } from './corpus.ts';

const reference = new MarkdownIt();
const HTML_OR_BREAK = /<\/?[a-z][^<>]*>|<!--.*?-->|\n/;

function accepted(payload: string, mode: 'HTML' | 'MarkdownV2'): RichText | undefined {
  const answer = parseTelegram(payload, mode);
  return answer.ok ? answer : undefined;
}

/** What bots that use marked do with its HTML: keep the tags that Telegram has, and lay out the rest. */
function toTelegramHtml(html: string): string {
  const counters: (number | undefined)[] = [];
  return html.replace(
    /<(\/?)(\w+)([^>]*)>(\n?)/g,
    (tag, close: string, name: string, rest: string, eol: string) => {
      const attribute = (key: string): string | undefined =>
        new RegExp(`${key}="([^"]*)"`).exec(rest)?.[1];
      if (name === 'a') return close ? tag : `<a href="${attribute('href')}">`;
      if (/^(?:strong|em|del|code|pre|blockquote)$/.test(name)) return tag;
      if (name === 'img') return `<a href="${attribute('src')}">${attribute('alt')}</a>${eol}`;
      if (name === 'input') return rest.includes('checked') ? '☑' : '☐';
      if (name === 'td' || name === 'th') return close ? ' | ' : '';
      if (name === 'ol' || name === 'ul') {
        if (close) counters.pop();
        else counters.push(name === 'ol' ? Number(attribute('start') ?? 1) : undefined);
      }
      if (name !== 'li' || close) return name === 'p' && !close ? '' : '\n';
      const number = counters.pop();
      counters.push(number === undefined ? undefined : number + 1);
      return number === undefined ? '• ' : `${number}. `;
    },
  );
}

/** What a reader sees of each peer's output, unless Telegram refuses it. */
export const PEERS: Record<string, (markdown: string) => RichText | undefined> = {
  '@gramio/format': (markdown) => {
    const { text, entities } = markdownToFormattable(markdown);
    return { text, entities: entities as Entity[] };
  },
  'telegramify-markdown': (markdown) => accepted(telegramify(markdown, 'escape'), 'MarkdownV2'),
  marked: (markdown) => accepted(toTelegramHtml(marked.parse(markdown, { async: false })), 'HTML'),
};

/** A text as markdown-it reads it, which none of the peers is built on. */
export interface Rendering {
  text: string;
  /** Stretches of plain text outside HTML tags and of inline code, and the lines of code blocks. */
  runs: string[];
  codeBlocks: string[];
  addresses: string[];
  /** CommonMark found emphasis inside a word, as in `2*3*4`, so its reading is not the author's. */
  isDoubtful: boolean;
}

export function render(markdown: string): Rendering {
  const rendering: Rendering = {
    text: '',
    runs: [],
    codeBlocks: [],
    addresses: [],
    isDoubtful: false,
  };
  let previous = '';
  const visit = (token: Token): void => {
    const { type, content, children, block } = token;
    const address = String(token.attrGet('href') ?? token.attrGet('src') ?? '');
    if (address.startsWith('http')) rendering.addresses.push(address);
    if (type === 'fence' || type === 'code_block')
      rendering.codeBlocks.push(content.replace(/^\n+/, '').trimEnd());
    const isInWord = /^(?:em|strong)_open$/.test(type)
      ? /[\w/]$/.test(rendering.text)
      : previous === 'em_close' && /\w$/.test(rendering.text) && /^\w/.test(content);
    rendering.isDoubtful ||= isInWord;
    previous = type;
    if (children) children.forEach(visit);
    else {
      rendering.text += content;
      const parts = content.split(type === 'text' ? HTML_OR_BREAK : '\n');
      rendering.runs.push(...parts.filter((run) => run.trim()));
    }
    if (block || type.endsWith('break')) rendering.text += '\n';
  };
  reference.parse(markdown, {}).forEach(visit);
  return rendering;
}

/** Without what layout may add: bullets, list numbers, check boxes, rules and the lines of tables. */
function withoutLayout(text: string): string {
  return text
    .replaceAll('\u200b', '')
    .replace(/^[ \t|:*_—─-]+$/gm, '')
    .replace(/^(?:[ \t]*(?:[•>*+☐☑-]|\d+[.)]|\[[ x]\])(?=\s))+/gm, '')
    .replace(/(?<!\S)\|(?!\S)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

const ticksIn = (text: string): number => text.match(/☑|\[x\]/gi)?.length ?? 0;

/** Decided without the verdict: the same text as markdown-it's, with every code block, address and tick intact. */
export function isCorrect({ markdown, visible = [] }: Sample, shown: RichText): boolean {
  const { text, codeBlocks, addresses, isDoubtful } = render(markdown);
  const links = shown.entities.flatMap(({ url }) => (url ? reference.normalizeLink(url) : []));
  return (
    !isDoubtful &&
    withoutLayout(shown.text) === withoutLayout(text) &&
    ticksIn(shown.text) === ticksIn(text) &&
    codeBlocks.every((code) => shown.text.includes(code)) &&
    addresses.every(
      (url) => links.includes(url) || links.includes(`${url}/`) || shown.text.includes(url),
    ) &&
    visible.every((part) => shown.text.includes(part))
  );
}
