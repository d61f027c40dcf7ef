import type { Range } from '../../../core/range.ts';
import { countOf } from '../../../core/units.ts';
import { outerRange, type Reading, type Span } from '../../../sim/markup/reading.ts';
import { offsetPastCodePoints, skip } from '../../../sim/markup/scan.ts';
import { quoted } from '../../../sim/quoted.ts';
import { DISCORD_OUTER_CAP, MESSAGE_CAP as CAP } from '../mock/limits.ts';
import { parseDiscord, readDiscord } from '../mock/markup/parse.ts';
import { escapeMarker, insert, textAt } from '../../debugger/edits.ts';
import {
  MAX_REPAIRED_LENGTH,
  notesAt,
  withEdits,
  type Examination,
  type Fault,
  type Note,
} from '../../debugger/payload.ts';
import { checkedRepair } from '../../debugger/repair.ts';
import { HTML_TAG, isWordCharacter, PYTHON_NAME, shownAsTyped } from '../../debugger/markers.ts';
import { split } from '../../debugger/split.ts';
import { tooLong } from '../mock/parameters.ts';
import { formError } from './fields.ts';

export interface DiscordPayload {
  platform: 'discord';
  text: string;
  /** Whether the request lets `@everyone` notify, as it does unless `allowed_mentions` forbids. */
  mayPingEveryone: boolean;
  /** Whether the request holds embeds or the like, so that the text may be empty. */
  hasOtherContent?: boolean;
}

type Result = Examination<DiscordPayload>;

const MOST_ROUNDS = 8;
/** What begins a heading, a quote or a list, up to the character that has to be escaped. */
const LINE_MARKER = /^(?:\d+(?=\. )|(?=(?:#{1,3}|-#|[-*>]|>>>) ))/;
const MARKUP_CHARACTER = /[\\*_~|`[<>#-]|(?<=^ *\d+)\./gm;

const UNSUPPORTED: [RegExp, string][] = [
  [
    /^\|? *:?-{3,}:? *\|[-:| ]*$/gm,
    'Discord has no tables. Put this one in a code block, or make it a list.',
  ],
  [/^#{4,6}(?= )/gm, 'Discord’s headings stop at ###, so this shows as typed.'],
  [/^-{3,}$/gm, 'Discord has no rules, so this shows as typed.'],
  [
    /```/g,
    'This fence has no partner, so it shows as typed. A fence inside a code block ends that block.',
  ],
  [HTML_TAG, 'Discord shows HTML as typed.'],
];

export function examineDiscord(payload: DiscordPayload): Result {
  const { text } = payload;
  const refusal = refusalOf(payload);
  const reading = readDiscord(text.length > MAX_REPAIRED_LENGTH ? '' : text);
  const pings = payload.mayPingEveryone ? pingsIn(reading) : [];
  const warnings = [...pings, ...damage(reading)];

  const fixed = withTextEscaped(reading);
  const quiet = { ...payload, mayPingEveryone: payload.mayPingEveryone && pings.length === 0 };
  const needsRepair = refusal || fixed !== text || pings.length > 0;
  const { repaired, notes } = needsRepair
    ? checkedRepair(readDiscord(fixed), messagesOf({ ...quiet, text: fixed }), (plain) =>
        messagesOf({ ...quiet, text: plain.replace(MARKUP_CHARACTER, '\\$&') }),
      )
    : { repaired: [], notes: [] };
  return {
    outcome: refusal
      ? { status: 'refused', error: refusal.error }
      : { status: 'accepted', shown: parseDiscord(text.trim()) },
    errors: refusal ? [refusal] : [],
    warnings: [...warnings, ...notes],
    repaired,
  };
}

/** Once two markers are escaped, those between them may pair up in their turn. */
function withTextEscaped(reading: Reading, rounds = MOST_ROUNDS): string {
  const notes = [...markersEaten(reading), ...backslashesLost(reading)];
  if (notes.length === 0 || rounds === 0) return reading.source;
  return withTextEscaped(readDiscord(withEdits(reading.source, notes)), rounds - 1);
}

export function refusalOf({ text, hasOtherContent }: DiscordPayload): Fault | undefined {
  const start = offsetPastCodePoints(text, CAP);
  if (start !== undefined) {
    const cap =
      offsetPastCodePoints(text, DISCORD_OUTER_CAP) === undefined ? CAP : DISCORD_OUTER_CAP;
    return {
      kind: 'too_long',
      error: formError(['content'], tooLong(cap)),
      why: `A bot’s message holds ${countOf(CAP, 'character')}, markup included, and they end here.`,
      range: { start, end: text.length },
    };
  }
  if (text.trim() !== '' || hasOtherContent) return undefined;
  return {
    kind: 'empty',
    error: 'Cannot send an empty message (50006)',
    why: 'The text is empty, or only white space.',
  };
}

function pingsIn({ source, spans }: Reading): Note[] {
  return spans
    .filter(({ entity, open }) => entity.type === 'mention' && source[open.start] === '@')
    .map(outerRange)
    .map((range) => ({
      kind: 'everyone',
      why: `${textAt(source, range)} notifies the whole channel, if the bot is allowed to. Send allowed_mentions: {"parse": []}, with every edit too.`,
      range,
    }));
}

function damage(reading: Reading): Note[] {
  return [
    ...reading.droppedLinks.map(({ reason, range }) => ({
      kind: 'dropped_link',
      why: `This link shows as typed, because ${reason}.`,
      range,
    })),
    ...markersEaten(reading),
    ...backslashesLost(reading),
    ...UNSUPPORTED.flatMap(([pattern, why]) => shownAsTyped(reading, pattern, why)),
  ];
}

/** `2*3*4`, `__init__` and `a || b || c` lose their markers to a style that nobody meant. */
function markersEaten({ source, spans }: Reading): Note[] {
  const beside = ({ start, end }: Range): string[] => [
    source.charAt(start - 1),
    source.charAt(end),
  ];
  const isOperator = (marker: Range): boolean => beside(marker).join('') === '  ';
  const isInName = (marker: Range): boolean => {
    const [before = '', after = ''] = beside(marker);
    const isInWord =
      (isWordCharacter(before) || before === ')') && (isWordCharacter(after) || after === '(');
    return isInWord || (/[/(]/.test(before) && /[/.)]/.test(after));
  };
  const isEaten = ({ open, close }: Span): boolean =>
    /^(?:\*\*?|__?|\|\|)$/.test(textAt(source, open)) &&
    (isInName(open) ||
      (isInName(close) && source[close.start - 1] === '/') ||
      skip(PYTHON_NAME, source, open.start) > open.start ||
      (isOperator(open) && isOperator(close)));
  return spans.filter(isEaten).map(({ entity, open, close }) => ({
    kind: 'markers_eaten',
    why: `This ${quoted(textAt(source, open))} and the next one vanish, and Discord takes the text between them for ${entity.type}. If they are text, escape them.`,
    range: outerRange({ open, close }),
    edits: [escapeMarker(source, open), escapeMarker(source, close)],
  }));
}

/** A backslash escapes any punctuation, so `C:\.config` and `\\server` lose one. */
function backslashesLost(reading: Reading): Note[] {
  return notesAt(
    /(?<=\b[A-Z]:(?:\\[\w ]{1,60}){0,20})\\[.$%{]|(?<!\S)\\\\(?=\w+\\\w)/g,
    reading.source,
    ({ start }, [escape]) => {
      if (reading.textOffset(start) < reading.textOffset(start + 1)) return undefined;
      return {
        kind: 'backslash_lost',
        why: `A backslash of ${quoted(escape)} vanishes. Write it twice to keep it, or put the path in code.`,
        edits: [insert(start, escape === '\\\\' ? escape : '\\')],
      };
    },
  );
}

function messagesOf(payload: DiscordPayload): Result['repaired'] {
  const accept = (text: string): Result['repaired'][number] | undefined => {
    const message = { ...payload, text, hasOtherContent: false };
    return refusalOf(message) ? undefined : { payload: message, shown: parseDiscord(text.trim()) };
  };
  const whole = accept(payload.text);
  if (whole) return [whole];
  const reading = readDiscord(payload.text);
  return split(reading, CAP, (markup, { start }) => {
    // A cut inside a line may bring a marker that was text to the start of a message.
    const isText = markup.startsWith(reading.text.slice(start, start + 2));
    return accept(isText ? markup.replace(LINE_MARKER, '$&\\') : markup);
  });
}
