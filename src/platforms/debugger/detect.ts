import { DEBUGGERS, DIALECTS, type DialectKind } from '../mocks.ts';
import { MARKDOWN_CODE, withoutHtmlCode } from './markers.ts';

// Tells payloads and logs from Claude's own answers, which may quote either. What marks one
// platform's is in that platform's row.

export type PayloadKind = DialectKind | 'request-json' | 'bot-log';

export const PAYLOAD_KINDS = {
  ...Object.fromEntries(DIALECTS.map(([kind, { label }]) => [kind, label])),
  'request-json': 'Request body (JSON)',
  'bot-log': 'Log of a failed request',
} as Readonly<Record<PayloadKind, string>>;

const SIGNS = DEBUGGERS.map(({ signs }) => signs);

/** A payload shows what it is well within this, and a recording may be far longer. */
const SAMPLE_LENGTH = 40_000;

const RECORDING =
  // oxlint-disable-next-line no-control-regex -- An escape character marks a terminal's output.
  /"(?:role|session_?id|uuid|phase|delta|replies|width|term)"\s*:|^(?:event|data): |\x1b\[|⎿/im;
const STARTS_AS_JSON = /^\s*(?:\{\s*"|\[\s*[{"\d])/;
/** An object that is the whole input, or follows a command or the head of a log line. */
const OPENS_BODY = /^\s*(?:(?:\$ )?curl [^{]*|[^\n{`]*)\{\s*\\?"/;
/** The same below a title or other lines. */
const BODY_LINE = /\{\s*\\?"|^\{\r?$/m;
const CONTENT_ALONE = new RegExp(
  String.raw`^\s*\{\s*(?:"\w+"\s*:\s*(?:true|false),\s*){0,2}(?:${SIGNS.map(({ content }) => content.source).join('|')})`,
);
const MAY_BE_BODY = new RegExp(
  String.raw`^\s*\{\s*"|"(?:${DEBUGGERS.flatMap(({ textFields }) => textFields).join('|')})"\s*:`,
);
/** Lines that only a program's log has. */
const LOG_LINE =
  // oxlint-disable-next-line no-control-regex -- A colour begins with an escape character.
  /^(?:\x1b\[[\d;]*m)?\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d.{0,40}\b(?:DEBUG|INFO|WARN|ERROR|grammy:|\dm[A-Z]{4})|^Traceback \(most recent|^ {4}at .{1,300}:\d+:\d+\)?(?: \{)?\r?$/m;
const MARKDOWN_QUOTE = /^> .*/gm;

function hasApiError(text: string): boolean {
  return SIGNS.some(({ errors }) => errors.some((sign) => sign.test(text)));
}

/** A log of a failed request, rather than an answer that speaks of one. */
function isLog(text: string, bareKind: PayloadKind | undefined): boolean {
  const prose = withoutHtmlCode(text).replace(MARKDOWN_CODE, '').replace(MARKDOWN_QUOTE, '');
  if (hasApiError(prose)) return true;
  if (STARTS_AS_JSON.test(text) || bareKind === 'request-json') return false;
  return SIGNS.some(({ printsRequest }) => printsRequest?.(text));
}

/** The kind of payload that a text plainly is, where it is no log. */
export function barePayloadKind(input: string): PayloadKind | undefined {
  const text = input.slice(0, SAMPLE_LENGTH);
  const prose = text.replace(MARKDOWN_CODE, '');
  const hasFields = SIGNS.some(({ request }) => request.every((sign) => sign.test(text)));

  if (CONTENT_ALONE.test(text)) return 'request-json';
  if (hasFields && (OPENS_BODY.test(text) || BODY_LINE.test(prose))) return 'request-json';
  if (STARTS_AS_JSON.test(text)) return undefined;
  const found =
    DIALECTS.find(([, { uniqueSign }]) => uniqueSign?.test(prose)) ??
    DIALECTS.find(([, { isPlain }]) => isPlain?.(text));
  return found?.[0];
}

/**
 * The kind of payload that a text plainly is. Claude's own Markdown and recordings are none, even
 * when they quote a payload; nor is a text in a dialect that has no sign of its own.
 */
export function guessPayloadKind(input: string): PayloadKind | undefined {
  const text = input.slice(0, SAMPLE_LENGTH);
  if (RECORDING.test(text)) return undefined;
  const bareKind = barePayloadKind(text);
  return isLog(text, bareKind) ? 'bot-log' : bareKind;
}

/** For a text that is known to be a payload or a log, a faint sign is enough. */
export function likeliestPayloadKind(text: string): PayloadKind | undefined {
  const plain = guessPayloadKind(text);
  if (plain) return plain;
  const hasError = hasApiError(text) || SIGNS.some(({ faintError }) => faintError.test(text));
  if (hasError || LOG_LINE.test(text)) return 'bot-log';
  if (MAY_BE_BODY.test(text)) return 'request-json';
  if (SIGNS.some(({ mayPrintRequest }) => mayPrintRequest?.(text))) return 'bot-log';
  return DIALECTS.find(([, { faintSign }]) => faintSign?.test(text))?.[0];
}
