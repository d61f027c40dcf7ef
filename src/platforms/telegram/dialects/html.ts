import { keptStyles, type PartialMessage, type Dialect } from '../../../core/chunk/dialect.ts';
import { prefixOf } from '../../../core/chunk/plain-text.ts';
import { expandTabs } from '../../../core/format/characters.ts';
import {
  BOLD,
  CODE,
  ITALIC,
  LINK,
  STRIKE,
  isSameBlock,
  runsOf,
  type CodeBlock,
  type Line,
  type Role,
  type Run,
  type Style,
} from '../../../core/format/document.ts';
import { utf8Length } from '../../../core/text.ts';
import { splitAtFileNames } from './file-names.ts';

/** Outermost first. */
const NESTING = [LINK, BOLD, ITALIC, STRIKE];
const TAGS: Record<Style, string> = { [LINK]: 'a', [BOLD]: 'b', [ITALIC]: 'i', [STRIKE]: 's' };
const roleStyle = (role: Role): Style =>
  role === 'heading' ? BOLD : role === 'footer' ? ITALIC : 0;
const ESCAPES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '"': '&quot;' };
const SPECIAL = /[<>&]/;
/** Most runs have nothing to escape, no tab and no file's name, which one search shows. */
const NEEDS_CARE = /[<>&\t]|\.[A-Za-z]/;

function escape(text: string, special = /[<>&]/g): string {
  return text.replace(special, (character) => ESCAPES[character] ?? character);
}

function codeEnd(code: CodeBlock | undefined): string {
  if (!code) return '';
  return code.language ? '</code></pre>' : '</pre>';
}

function endTags(open: readonly Style[], from: number): string {
  let tags = '';
  for (let index = open.length - 1; index >= from; index--) tags += `</${TAGS[open[index] ?? 0]}>`;
  return tags;
}

/** One line's HTML, and what it costs. */
class LineWriter {
  html = '';
  length = 0;
  entities = 0;
  linkTargets = 0;
  open: readonly Style[];
  private href = '';
  /** A link or code has just ended, where the server starts every open style afresh. */
  private isAfterEntity = false;

  constructor(open: readonly Style[]) {
    this.open = open;
  }

  addText(text: string, isSafe = false): void {
    this.html += !isSafe && SPECIAL.test(text) ? escape(text) : text;
    this.length += text.length;
  }

  addEntity(tag: string): void {
    this.html += tag;
    this.entities++;
  }

  closeExcept(style: Style): void {
    const kept = keptStyles(this.open, style);
    if (kept === this.open.length) return;
    this.html += endTags(this.open, kept);
    this.isAfterEntity ||= this.open.indexOf(LINK) >= kept;
    this.open = this.open.slice(0, kept);
  }

  addRun(text: string, style: Style, href: string, isSafe = false): void {
    if (text === '') return;
    if (style !== 0 || this.open.length > 0) this.restyle(style, href);
    // Telegram drops a link whose label holds code.
    const isCode = (style & (CODE | LINK)) === CODE;
    if (isCode) this.addEntity('<code>');
    this.addText(text, isSafe);
    if (isCode) this.html += '</code>';
    this.isAfterEntity = isCode;
  }

  /** The server splits the styles that are open wherever another entity starts, and each part counts. */
  private restyle(style: Style, href: string): void {
    this.closeExcept(href === this.href ? style : style & ~LINK);
    const kept = this.open;
    for (const flag of NESTING) {
      if (!(style & flag) || kept.includes(flag)) continue;
      this.addEntity(flag === LINK ? `<a href="${escape(href, /[<>&"]/g)}">` : `<${TAGS[flag]}>`);
      if (flag === LINK) this.linkTargets += utf8Length(href);
      this.open = [...this.open, flag];
    }
    this.href = href;
    const isSplit = this.open !== kept || this.isAfterEntity;
    if (isSplit && (style & (CODE | LINK)) !== CODE) {
      this.entities += kept.length - (kept.includes(LINK) ? 1 : 0);
    }
  }
}

/** Closes what the last line was in and this one is not, breaks the line, and opens the rest. */
function writeJoint(writer: LineWriter, previous: Line | undefined, line: Line): void {
  const { quote, code } = line;
  const staysInQuote = isSameBlock(quote, previous?.quote);
  const staysInCode = isSameBlock(code, previous?.code);
  if (previous) {
    writer.closeExcept(staysInQuote || (!quote && !previous.quote) ? line.carried : 0);
    if (!staysInCode) writer.html += codeEnd(previous.code);
    if (previous.quote && !staysInQuote) writer.html += '</blockquote>';
    writer.addText(line.breaks === 1 ? '\n' : '\n'.repeat(line.breaks), true);
  }
  if (quote && !staysInQuote) {
    writer.addEntity(quote.expandable ? '<blockquote expandable>' : '<blockquote>');
  }
  if (code && !staysInCode) {
    writer.addEntity(code.language ? `<pre><code class="language-${code.language}">` : '<pre>');
  }
}

function writeRun(writer: LineWriter, { text, style, href }: Run, line: Line): void {
  const own = style | roleStyle(line.role);
  if (!NEEDS_CARE.test(text)) return writer.addRun(text, own, href, true);
  const shown = expandTabs(text);
  const isProse = !(style & (CODE | LINK)) && !line.code && !line.quote?.literal;
  const parts = isProse ? splitAtFileNames(shown) : undefined;
  if (!parts) return writer.addRun(shown, own, href);
  parts.forEach((part, index) => writer.addRun(part, index % 2 ? own | CODE : own, ''));
}

function writeTelegramLine(message: PartialMessage, line: Line): PartialMessage {
  const writer = new LineWriter(message.open);
  writeJoint(writer, message.line, line);
  if (line.indent > 0 || line.marker) writer.addText(prefixOf(line));
  for (const run of runsOf(line.spans)) writeRun(writer, run, line);
  writer.closeExcept(~LINK);
  return {
    body: message.body + writer.html,
    closing: endTags(writer.open, 0) + codeEnd(line.code) + (line.quote ? '</blockquote>' : ''),
    length: message.length + writer.length,
    entities: message.entities + writer.entities,
    linkTargets: message.linkTargets + writer.linkTargets,
    open: writer.open,
    isStrict: false,
    line,
    previous: message,
    lineCount: message.lineCount + 1,
  };
}

const MOST_ENTITIES = 100;
const MOST_PAYLOAD_BYTES = 32_768;
/**
 * Link-heavy messages are refused as `ENTITIES_TOO_LONG` from roughly 9,500 raw characters. The
 * true limit is not published: this leaves room under that figure for a full text and its tags.
 */
const MOST_LINK_BYTES = 3800;
const LONGEST_TARGET = 2048;

/** Telegram silently drops a link to a host without a dot, and takes a bare path for a host. */
const WEB_URL =
  /^https?:\/\/(?:[\w.~%:-]+@)?[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)+\.?(?::(\d+))?(?:[/?#]|$)/iu;
const TELEGRAM_URL = /^tg:\/\/(?!user\b)\w+(?:[/?]|$)/i;

function canLink(href: string): boolean {
  if (utf8Length(href) > LONGEST_TARGET) return false;
  const web = WEB_URL.exec(href);
  const port = Number(web?.[1] ?? 443);
  return web ? port >= 1 && port <= 65_535 : TELEGRAM_URL.test(href);
}

/** Read backwards from `lastIndex`. */
const SPACES_AND_END_TAGS = /(?<=((?:\s|<\/\w+>)*))/y;

/** Telegram cuts trailing spaces, inside tags too: an edit that added only those would be refused. */
function trimEnd(payload: string): string {
  SPACES_AND_END_TAGS.lastIndex = payload.length;
  const end = SPACES_AND_END_TAGS.exec(payload)?.[1] ?? '';
  if (!/\s/.test(end)) return payload;
  return payload.slice(0, payload.length - end.length) + end.replace(/\s/g, '');
}

export const TELEGRAM_DIALECT: Dialect = {
  name: 'Telegram HTML',
  limits: [
    {
      budget: 'entities',
      name: "Telegram's limit on formatting",
      limit: MOST_ENTITIES,
      used: ({ entities }) => entities,
    },
    {
      budget: 'link_targets',
      name: 'the budget for link targets',
      limit: MOST_LINK_BYTES,
      used: ({ linkTargets }) => linkTargets,
    },
    {
      budget: 'payload_bytes',
      name: "Telegram's limit on a payload",
      limit: MOST_PAYLOAD_BYTES,
      used: ({ body, closing }) => utf8Length(body + closing),
      surelyFits: ({ body, closing }) => (body.length + closing.length) * 3 <= MOST_PAYLOAD_BYTES,
    },
  ],
  foldsToolOutput: false,
  canLink,
  write: writeTelegramLine,
  trimEnd,
};
