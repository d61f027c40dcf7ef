import {
  EMPTY_MESSAGE,
  linesOf,
  type PartialMessage,
  type Dialect,
} from '../../../core/chunk/dialect.ts';
import {
  createLine,
  runsOf,
  textOf,
  BOLD,
  BULLET,
  isSameBlock,
  type Line,
} from '../../../core/format/document.ts';
import {
  BARE_URL,
  SEPARATOR,
  escapeLineStart,
  fencedText,
  UNDERSCORES,
  linkTarget,
} from './escape.ts';
import { holds, couldEndItalics, inlineText } from './inline.ts';

/** With no word boundary, as in discord.py's `escape_mentions`. */
const CROWD = /@(?=everyone|here)|(?<=<)@(?=&\d)/g;

/** A letter and its percent-encoding are the same address, where a separator would break it. */
function encodeMentions(url: string): string {
  return url.replace(
    /@(?:e(?=veryone)|h(?=ere))/g,
    (found) => `@%${found.charCodeAt(1).toString(16)}`,
  );
}

/**
 * Breaks up `@everyone`, `@here` and role mentions, in code and across styles too. A bot that posts
 * the payload without `allowed_mentions` then still pings no crowd.
 */
function withoutCrowdMentions(line: Line): Line {
  if (!holds(line, '@')) return line;
  const runs = runsOf(line.spans).map(({ text, style, href }) => ({
    text: text.replace(BARE_URL, encodeMentions),
    style,
    href: encodeMentions(href).replace(CROWD, '%40'),
  }));
  const mentions = new Set(Array.from(textOf(runs).matchAll(CROWD), ({ index }) => index));
  // A line that is being written is past needing its spans' own places in the source.
  const { start } = line;
  let offset = 0;
  const spans = runs.map(({ text, style, href }) => {
    const from = offset;
    offset += text.length;
    const apart = text.replace(/@/g, (sign, at: number) =>
      mentions.has(from + at) ? sign + SEPARATOR : sign,
    );
    return { text: apart, style, href, start, end: start };
  });
  return createLine(spans, line);
}

const DEEPEST_HEADING = 3;
const FENCE = '```';
const QUOTE = '> ';
/** A minus that is meant as a sign must not turn into a bullet. */
const MARKERS: Record<string, string> = { [BULLET]: '-', '-': '\\-' };
const SIGNS = new Set(['+', '-']);

/** A line's marker counts only if text follows it, not another kind of space. */
function afterMarker(marker: string, text: string): string {
  return `${marker} ${/^\s/.test(text) ? SEPARATOR : ''}${text}`;
}

function lineText(line: Line, strict: number): string {
  const { role, level, indent, marker } = line;
  if (line.code) return fencedText(textOf(line.spans));
  if (role === 'footer') return afterMarker('-#', inlineText(line, strict));
  if (role === 'heading' && level <= DEEPEST_HEADING && !marker && indent === 0) {
    return afterMarker('#'.repeat(level), inlineText(line, strict));
  }
  const text = escapeLineStart(inlineText(line, strict, role === 'heading' ? BOLD : 0));
  return ' '.repeat(indent) + (marker ? afterMarker(MARKERS[marker] ?? marker, text) : text);
}

/** The number that Discord would draw after an item, since it counts on from a list's first marker. */
function followingMarker(marker: string): string {
  return marker === BULLET ? BULLET : marker.replace(/\d+/, (number) => String(Number(number) + 1));
}

/** An item that Discord would renumber starts a new list, after a blank line. */
function breaksBefore(line: Line, message: PartialMessage): number {
  if (!line.marker || SIGNS.has(line.marker) || line.breaks > 1) return line.breaks;
  let above = message;
  while (above.line && above.previous && above.line.indent > line.indent) above = above.previous;
  const marker = above.line?.indent === line.indent ? above.line.marker : '';
  return marker && followingMarker(marker) !== line.marker ? 2 : 1;
}

function closingOf(line: Line | undefined): string {
  return line?.code ? `\n${line.quote ? QUOTE : ''}${FENCE}` : '';
}

function append(message: PartialMessage, line: Line, isStrict: boolean): PartialMessage {
  const { line: previous } = message;
  const { code, quote } = line;
  const prefix = quote ? QUOTE : '';
  const staysInCode = isSameBlock(code, previous?.code);
  let body = message.body;
  if (previous) {
    const blankLine = isSameBlock(quote, previous.quote) ? `\n${QUOTE}` : '\n';
    body += `${staysInCode ? '' : message.closing}${blankLine.repeat(breaksBefore(line, message) - 1)}\n`;
  }
  if (code && !staysInCode) body += `${prefix}${FENCE}${code.language}\n`;
  body += prefix + lineText(line, isStrict ? UNDERSCORES : 0);
  const closing = closingOf(line);
  return {
    body,
    closing,
    length: body.length + closing.length,
    entities: 0,
    linkTargets: 0,
    open: message.open,
    isStrict,
    line,
    previous: message,
    lineCount: message.lineCount + 1,
  };
}

function writeDiscordLine(message: PartialMessage, typed: Line): PartialMessage {
  const line = withoutCrowdMentions(typed);
  if (message.isStrict || !couldEndItalics(line)) return append(message, line, message.isStrict);
  const strict = linesOf(message).reduce((above, each) => append(above, each, true), EMPTY_MESSAGE);
  return { ...append(strict, line, true), previous: message };
}

/** Discord refuses a label that is itself a URL. The target is repeated after a cut, so it must leave room. */
function canLink(href: string, label: string, chunkSize: number): boolean {
  return (
    /^https?:\/\/[^\s/]/i.test(href) &&
    !/https?:\/\//i.test(label) &&
    linkTarget(href).length <= chunkSize / 2
  );
}

export const DISCORD_DIALECT: Dialect = {
  name: 'Discord Markdown',
  limits: [],
  foldsToolOutput: true,
  canLink,
  write: writeDiscordLine,
};
