import { DISCORD_OUTER_CAP, MESSAGE_CAPS } from '../../core/platform.ts';
import { countOf } from '../../core/units.ts';
import { parseDiscord, readDiscord } from '../markup/discord/parse.ts';
import { outerRange, type Reading } from '../markup/reading.ts';
import { offsetPastCodePoints } from '../markup/scan.ts';
import { applyEdits, textAt } from './edits.ts';
import { markersEaten } from './markdown-damage.ts';
import {
  MAX_REPAIRED_LENGTH,
  type DiscordPayload,
  type Examination,
  type Note,
} from './payload.ts';
import { shownAsTyped, TELEGRAM_TAG } from './shown-as-typed.ts';
import { split } from './split.ts';

type Result = Examination<DiscordPayload>;

const CAP = MESSAGE_CAPS.discord;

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
  [TELEGRAM_TAG, 'Discord shows HTML as typed.'],
];

export function examineDiscord(payload: DiscordPayload): Result {
  const { text } = payload;
  const refusal = refusalOf(payload);
  const reading = readDiscord(text.length > MAX_REPAIRED_LENGTH ? '' : text);
  const pings = payload.mayPingEveryone ? pingsIn(reading) : [];
  const warnings = [...pings, ...damage(reading)];

  const fixed = applyEdits(
    reading.source,
    warnings.flatMap(({ edits = [] }) => edits),
  );
  const quiet = { ...payload, mayPingEveryone: payload.mayPingEveryone && pings.length === 0 };
  return {
    outcome: refusal
      ? { status: 'refused', error: refusal.error }
      : { status: 'accepted', shown: parseDiscord(text.trim()) },
    errors: refusal ? [refusal] : [],
    warnings,
    repaired:
      refusal || fixed !== text || pings.length > 0 ? messagesOf({ ...quiet, text: fixed }) : [],
  };
}

function refusalOf({
  text,
  hasOtherContent,
}: DiscordPayload): (Note & { error: string }) | undefined {
  const start = offsetPastCodePoints(text, CAP);
  if (start !== undefined) {
    const cap =
      offsetPastCodePoints(text, DISCORD_OUTER_CAP) === undefined ? CAP : DISCORD_OUTER_CAP;
    return {
      kind: 'too_long',
      error: `Invalid Form Body (50035): content: Must be ${cap} or fewer in length.`,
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
    ...UNSUPPORTED.flatMap(([pattern, why]) => shownAsTyped(reading, pattern, why)),
  ];
}

function messagesOf(payload: DiscordPayload): Result['repaired'] {
  const accept = (text: string): Result['repaired'][number] | undefined => {
    const message = { ...payload, text, hasOtherContent: false };
    return refusalOf(message) ? undefined : { payload: message, shown: parseDiscord(text.trim()) };
  };
  const whole = accept(payload.text);
  return whole ? [whole] : split(readDiscord(payload.text), CAP, accept);
}
