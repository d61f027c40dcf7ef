import { partitionPoint, type Range } from '../../../core/range.ts';
import { countOf } from '../../../core/units.ts';
import { rangeOfMatch, rangesOf } from '../../../sim/markup/scan.ts';
import { MESSAGE_CAPS } from '../../index.ts';
import { MAX_TEXT_BYTES } from '../../telegram/mock/markup/receive.ts';
import { PARSE_ERROR } from '../detect.ts';
import type { DebuggedPlatform } from '../payload.ts';
import { CAPTION_CAP } from '../telegram/refusals.ts';
import { EMBED_LIMITS } from './request-fields.ts';

/** One of a platform's errors, and every place at which a log has it. */
export interface LoggedError {
  platform: DebuggedPlatform;
  /** For an error about the text, the kind of the fault that gives it. */
  kind: string;
  words: string;
  why: string;
  /** Whether the cause cannot be shown without the request. */
  needsText: boolean;
  /** Whether it begins its line, as when a person has pasted it beside the text. */
  standsAlone: boolean;
  ranges: [Range, ...Range[]];
}

type Row = [kind: string, pattern: RegExp, why: string];

const characters = (count: number): string => countOf(count, 'character');
const NOT_THE_TEXT = 'The text is not the cause.';
const FLOOD = `The bot made too many calls, and must wait as long as it is told to. ${NOT_THE_TEXT}`;
const UNKNOWN =
  'The debugger does not know this error, and cannot tell whether the text is its cause.';
const NEEDS_TEXT = /^(?:markup|too_long|too_many_bytes|entities_too_long|embed_too_long)$/;

const STATUS = /\b(?:Bad Request|Forbidden|Conflict): /i;

/** Libraries drop the "Bad Request: " and change the case, so the patterns ask for neither. */
const KNOWN: Record<DebuggedPlatform, Row[]> = {
  telegram: [
    ['markup', new RegExp(`${PARSE_ERROR.source}.{0,200}`), ''],
    [
      'too_long',
      /message caption is too long|MEDIA_CAPTION_TOO_LONG/,
      `A caption holds ${characters(CAPTION_CAP)}, not counting markup.`,
    ],
    [
      'too_long',
      /message is too long|MESSAGE_TOO_LONG/,
      `A message holds ${characters(MESSAGE_CAPS.telegram)}, not counting markup, so a longer text must be split.`,
    ],
    [
      'too_many_bytes',
      /(?<=Request: )text is too long/,
      `Telegram reads ${countOf(MAX_TEXT_BYTES, 'byte')} of a text with its markup, and a message holds ${characters(MESSAGE_CAPS.telegram)}.`,
    ],
    ['entities_too_long', /ENTITIES_TOO_LONG/, 'The links of one message are too long in all.'],
    ['empty', /message text is empty/, 'The text was empty.'],
    ['blank', /text must be non-empty/, 'The text had nothing but markup and white space.'],
    [
      'bad_parse_mode',
      /unsupported parse_mode/,
      'parse_mode must be HTML, MarkdownV2 or Markdown.',
    ],
    ['bad_encoding', /must be encoded in UTF-8/, 'The text was cut in the middle of a character.'],
    [
      'bad_keyboard',
      /BUTTON_DATA_INVALID/,
      `A button’s callback_data holds 64 bytes. ${NOT_THE_TEXT}`,
    ],
    [
      'not_modified',
      /message is not modified/,
      'The edit would change nothing; white space at the end does not count. Skip such edits, or take this error for a success.',
    ],
    [
      'no_chat',
      /chat not found|message thread not found|chat_id is empty/,
      `The id is wrong, the bot is not in that chat, or the user has never started the bot. ${NOT_THE_TEXT}`,
    ],
    [
      'no_message',
      /message to (?:edit|delete|be replied) not found|message can\\*['’]t be (?:edited|deleted)/,
      `The message is gone, or is not one that the bot may change. ${NOT_THE_TEXT}`,
    ],
    [
      'forbidden',
      /bot was (?:blocked by the user|kicked from the \w+ chat)|user is deactivated|not enough rights to [\w ]+/,
      `The bot may not write to this chat. ${NOT_THE_TEXT}`,
    ],
    [
      'bad_token',
      /\b401\W{1,4}(?:description\W{1,4})?Unauthorized(?!\W+(?:code|error code))/,
      `The bot’s token is wrong or was revoked. ${NOT_THE_TEXT}`,
    ],
    [
      'flood',
      /Too Many Requests: retry after \d+|Flood control exceeded(?:\. Retry in \d+ seconds)?|Hit rate limit, will retry .{1,60} seconds/,
      FLOOD,
    ],
  ],
  discord: [
    [
      'too_long',
      /\bcontent\b[^\n.]{0,80}Must be [24]000 or fewer in length\./,
      `A bot’s message holds ${characters(MESSAGE_CAPS.discord)}, markup included, so a longer text must be split.`,
    ],
    [
      'embed_too_long',
      /\bembeds?\b.{0,120}?(?:Must be \d+ or fewer in length\.|Embed size exceeds maximum size of \d+)/,
      `An embed is over one of Discord’s limits: ${characters(EMBED_LIMITS.title)} for a title, ${characters(EMBED_LIMITS.description)} for a description, ${characters(EMBED_LIMITS.value)} for a field’s value, and ${characters(EMBED_LIMITS.total)} for all of a message’s embeds.`,
    ],
    [
      'empty',
      /Cannot send an empty message/,
      'The text was empty or only white space, and the message had no embed or file.',
    ],
    ['no_message', /(?<=[:'"] ?)Unknown Message/, `The message is gone. ${NOT_THE_TEXT}`],
    [
      'no_chat',
      /(?<=[:'"] ?)Unknown Channel/,
      `The channel’s id is wrong, or the channel is gone. ${NOT_THE_TEXT}`,
    ],
    [
      'forbidden',
      /(?<=[:'"] ?)Missing (?:Access|Permissions)|Cannot send messages to this user/,
      `The bot may not write to this channel. ${NOT_THE_TEXT}`,
    ],
    ['flood', /(?:You|We) are being rate limited/, FLOOD],
  ],
};

/** Where a library puts the words of any other error. */
const OTHER: Record<DebuggedPlatform, RegExp> = {
  telegram:
    /(?:\b(?:Bad Request|Forbidden|Conflict): |(?<=telegram\.error\.(?:BadRequest|Forbidden|Conflict): ))\w(?:[^\n"'\\)]|'(?=\w)){0,200}/g,
  discord:
    /(?:DiscordAPIError(?:\[\d+\])?: |\(error code: \d+\): |"message": ?"(?=[^"\n]{1,200}",\s*"code": ?\d))([^\n"'\\]{1,200})/g,
};
/** The head of an error whose details follow it. */
const FORM_ERROR = 'Invalid Form Body';

/** Where each of the parser's errors ends, once backslashes are taken out. */
const PARSE_ERROR_WORDS =
  /^.*?(?:found "[^"]*"|offset \d+(?!\d|, expected)|preceding ''|corresponding to start tag "[^"]*"|(?=['"][,}]|$))/;

/** Each distinct error once, in the log's order. `isQuoted` tells the places that are in a sent text. */
export function loggedErrors(log: string, isQuoted: (range: Range) => boolean): LoggedError[] {
  const lineEnds = rangesOf(/\n/g, log);
  const lineOf = ({ ranges }: LoggedError): number =>
    partitionPoint(lineEnds, ({ end }) => end <= ranges[0].start);
  const find = (platform: DebuggedPlatform, [kind, pattern, why]: Row): LoggedError[] =>
    Array.from(log.matchAll(pattern), (match) => ({
      platform,
      kind,
      words: wordsOf(kind, match[1] ?? match[0]),
      why,
      needsText: NEEDS_TEXT.test(kind),
      standsAlone: /^\n?$/.test(log.charAt(match.index - 1)),
      ranges: [rangeOfMatch(match)] as [Range],
    })).filter(({ ranges }) => !isQuoted(ranges[0]));
  const platforms = ['telegram', 'discord'] as const;

  const known = platforms.flatMap((platform) =>
    KNOWN[platform].flatMap(([kind, pattern, why]) =>
      find(platform, [kind, new RegExp(`(?:${STATUS.source})?(?:${pattern.source})`, 'gi'), why]),
    ),
  );
  const knownLines = new Set(known.map(lineOf));
  const hasDetails = known.some(({ platform, needsText }) => platform === 'discord' && needsText);
  const others = platforms
    .flatMap((platform) => find(platform, ['other', OTHER[platform], UNKNOWN]))
    .filter((error) => !knownLines.has(lineOf(error)))
    .filter(({ words }) => !(hasDetails && words.startsWith(FORM_ERROR)));

  const distinct = new Map<string, LoggedError>();
  for (const error of [...known, ...others].sort((a, b) => a.ranges[0].start - b.ranges[0].start)) {
    // Waits differ from one refusal to the next, but the flood is the same.
    const key = `${error.platform} ${error.kind === 'flood' ? error.kind : error.words.replace(STATUS, '').toLowerCase()}`;
    const first = distinct.get(key);
    if (first) first.ranges.push(error.ranges[0]);
    else distinct.set(key, error);
  }
  return [...distinct.values()];
}

/** The error without the quoting and the punctuation that the log has added. */
export function wordsOf(kind: string, logged: string): string {
  const words = logged.replaceAll('\\', '').replaceAll('’', "'").trim();
  if (kind === 'markup')
    return (PARSE_ERROR_WORDS.exec(words)?.[0] ?? words).replace(/''$/, "'\\'");
  if (kind === 'bad_token') return 'Unauthorized';
  const [, path, detail] =
    /^((?:content|embeds?)\b.*?)((?:Must be|Embed size) .*)/.exec(words) ?? [];
  if (path === undefined) return words;
  const steps = path.replace(/_errors.*|[A-Z][A-Z_]+/g, '').match(/\w+/g) ?? [];
  return `${FORM_ERROR} (50035): ${steps.join('.')}: ${detail}`;
}

/** Each of Telegram's modes has errors of its own. */
export function modeOf({ kind, words }: LoggedError): string | undefined {
  if (kind !== 'markup') return undefined;
  if (/: can't find end of the entity/i.test(words)) return 'Markdown';
  return /: (?:character|can't find end of|invalid tg:|the entity)/i.test(words)
    ? 'MarkdownV2'
    : 'HTML';
}
