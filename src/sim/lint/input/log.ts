import { InputError } from '../../../core/input-error.ts';
import { receiveTelegramText } from '../../markup/telegram/receive.ts';
import { PARSE_ERROR } from '../detect.ts';
import { dialectOf } from '../dialects.ts';
import type { Envelope } from '../payload.ts';
import { unquoted, wholeOf, type Excerpt } from './excerpt.ts';
import { bareTexts, printedTexts, type LoggedText } from './logged-texts.ts';
import { readRequest } from './request.ts';

// A log holds many texts: earlier messages, the user's own, a plain retry. The one at fault is the
// one that gives the logged error again.

// oxlint-disable-next-line no-control-regex -- A terminal's colours.
const LINE_END_OR_COLOUR = /(\r\n?)|\x1b\[[\d;]*m/g;

const ERROR_WORDS = new RegExp(`${PARSE_ERROR.source}(.*)`, 'i');
const LONGEST_ERROR = 200;

/** How well a text explains the log. `alike` is the same error at another offset. */
const FIT = { accepted: 0, refused: 1, alike: 2, exact: 3 };

/** Throws an `InputError`. */
export function readLog(input: string): Envelope {
  const log = unquoted(wholeOf(input), LINE_END_OR_COLOUR, ([, lineEnd]) => (lineEnd ? '\n' : ''));
  const error = parseErrorIn(log.text);
  const impliedMode = error ? modeOf(error) : undefined;
  const open = (text: LoggedText): Envelope => envelopeOf(text, impliedMode ?? text.parseMode);
  const fitting = (least: number, envelopes: Envelope[]): { envelope: Envelope; fit: number }[] =>
    envelopes
      .map((envelope) => ({ envelope, fit: fitOf(envelope, error) }))
      .filter(({ fit }) => !error || fit >= least);

  const requests = fitting(FIT.refused, [...jsonRequestIn(input), ...printedTexts(log).map(open)]);
  // Only an error can tell which of the possible starts is right.
  const bare = (): Envelope[] =>
    bareTexts(log)
      .slice(0, error ? undefined : 1)
      .map(open);
  const found = requests.length > 0 ? requests : fitting(FIT.alike, bare());
  const fit = found.reduce((most, each) => Math.max(most, each.fit), 0);
  const best = found.find((each) => each.fit === fit)?.envelope;
  if (!best) throw new InputError(noTextMessage(impliedMode));
  const doubt =
    error && fit < FIT.exact
      ? ' that has another error or offset, so the text may have been changed'
      : '';
  return { ...best, readAs: `${best.readAs}, from a log${doubt}` };
}

/** The words after "can't parse entities", less what libraries and quoting change in them. */
function parseErrorIn(text: string): string {
  const words = ERROR_WORDS.exec(text)?.[1] ?? '';
  return words
    .toLowerCase()
    .replace(/[\\"'’]/g, '')
    .slice(0, LONGEST_ERROR);
}

/** Each mode has errors of its own. */
function modeOf(error: string): string {
  if (error.startsWith('cant find end of the entity')) return 'Markdown';
  return /^(?:character|cant find end of|invalid tg:|the entity)/.test(error)
    ? 'MarkdownV2'
    : 'HTML';
}

function fitOf({ payload }: Envelope, logged: string): number {
  const answer = payload.platform === 'telegram' ? receiveTelegramText(payload) : undefined;
  if (!answer || answer.ok) return FIT.accepted;
  const own = parseErrorIn(answer.description);
  const withoutOffset = (words: string): string => words.replace(/(?<=byte offset )\d+/, '');
  if (!own || !withoutOffset(logged).startsWith(withoutOffset(own))) return FIT.refused;
  return logged.startsWith(own) && !/\d/.test(logged.charAt(own.length)) ? FIT.exact : FIT.alike;
}

function jsonRequestIn(input: string): Envelope[] {
  try {
    return [readRequest(input)];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function envelopeOf({ text, inputRange }: Excerpt, mode: string | undefined): Envelope {
  const parseMode = mode && dialectOf(mode).parseMode;
  return {
    payload: { platform: 'telegram', text, parseMode, method: 'send' },
    readAs: `Telegram ${parseMode ?? 'text with no parse_mode'}`,
    placeOf: ({ range = { start: 0, end: text.length } }) => inputRange(range),
    write: (other) => other.text,
  };
}

function noTextMessage(mode: string | undefined): string {
  const holds = mode
    ? `has an error of parse_mode ${mode}, but not the text that caused it`
    : 'has no text that was sent';
  return `This log ${holds}. Log the request too: error.payload in grammY, error.on in Telegraf, error.method in aiogram, or the DEBUG level in python-telegram-bot.`;
}
