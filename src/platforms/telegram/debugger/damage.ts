import { countOf } from '../../../core/units.ts';
import { outerRange, type Reading, type Span } from '../../../sim/markup/reading.ts';
import { quoted } from '../../../sim/quoted.ts';
import { firstOverlap, rangeOf } from '../../../sim/rich-text.ts';
import { REMOVED, TURNED_TO_SPACE } from '../mock/markup/clean.ts';
import { MAX_ENTITIES } from '../mock/markup/entity-limits.ts';
import {
  contains,
  isQuote,
  isStyle,
  isUnstyled,
  repairNesting,
  inTelegramOrder,
} from '../mock/markup/nesting.ts';
import type { Delivery } from '../mock/markup/receive.ts';
import { replace, textAt } from '../../debugger/edits.ts';
import { FILE_NAME } from './meaning.ts';
import { notesAt, type Note } from '../../debugger/payload.ts';
import { MARKDOWN, shownAsTyped, HTML_TAG } from '../../debugger/markers.ts';
import type { ParseMode } from './parse-modes.ts';

const ANY_MARKUP = new RegExp(`${MARKDOWN.source}|${HTML_TAG.source}`, 'gm');
const CHANGED_CHARACTERS = new RegExp(
  `(?![\t\r])(?:${REMOVED.source}|${TURNED_TO_SPACE.source})`,
  'g',
);

/** What Telegram changes in a text that it accepts. Without a dialect, the text has no markup. */
export function telegramDamage(reading: Reading, delivery: Delivery, dialect?: ParseMode): Note[] {
  return [
    ...droppedLinks(reading),
    ...reading.spans.flatMap((span) => misreadLink(reading, span)),
    ...lostToNesting(reading),
    ...unmeantLinks(reading, delivery, dialect),
    ...changedCharacters(reading),
    ...(dialect?.checks.flatMap((check) => check(reading)) ??
      shownAsTyped(reading, ANY_MARKUP, 'The request has no parse_mode, so this shows as typed.')),
  ];
}

export function lostToLimit({ lost, sourceRange }: Delivery): Note[] {
  const [first] = inTelegramOrder(lost);
  if (!first) return [];
  const why = `Telegram keeps ${MAX_ENTITIES} entities in a message, links and code before styles. Formatting is lost in ${countOf(lost.length, 'place')}, of which this is the first.`;
  return [{ kind: 'too_many_entities', why, range: sourceRange(rangeOf(first)) }];
}

/** Brackets with no target are text, and are noted as markers that vanish. */
function droppedLinks({ source, droppedLinks: links }: Reading): Note[] {
  return links
    .filter(({ range }) => source[range.end - 1] !== ']')
    .map(({ target, reason, range }) => ({
      kind: 'dropped_link',
      why: `This link is dropped, and only its label stays. Telegram cannot use ${quoted(target)}: ${reason}.`,
      range,
    }));
}

/** A target with no scheme that Telegram knows is taken for a host on the web. */
function misreadLink({ source }: Reading, { entity: { url }, open, close }: Span): Note[] {
  const host = /^http:\/\/([^/]*)/.exec(url ?? '')?.[1];
  const range = outerRange({ open, close });
  if (host === undefined || open.start === open.end) return [];
  const markup = textAt(source, range).toLowerCase();
  const isMeant =
    markup.includes(host.toLowerCase()) && !/^\.|@/.test(host) && !FILE_NAME.test(host);
  if (isMeant || markup.includes(`http://${host}`)) return [];
  const why = `This link leads to ${quoted(url ?? '')}. Telegram takes any target without a scheme that it knows for a web address.`;
  return [{ kind: 'misread_link', why, range }];
}

function lostToNesting({ spans }: Reading): Note[] {
  const repaired = repairNesting(spans.map(({ entity }) => entity));
  const kept = new Set(repaired);
  const code = repaired.filter(isUnstyled);
  return spans.flatMap(({ entity, open, close }) => {
    const note = (why: string): Note[] => [
      { kind: 'lost_formatting', why, range: outerRange({ open, close }) },
    ];
    if (isStyle(entity)) {
      const around = firstOverlap(code, entity);
      return around && contains(around, entity)
        ? note('Code cannot be styled, so this style is lost.')
        : [];
    }
    // `<pre><code>` without a language loses its `code`, and looks the same.
    const isBlock = entity.type === 'code' && firstOverlap(code, entity)?.type === 'pre';
    if (kept.has(entity) || entity.length === 0 || isBlock) return [];
    if (isQuote(entity)) return note('Quotes do not nest, so this one is lost.');
    return note(
      `This ${entity.url ? 'link' : 'formatting'} is lost: links and code cannot hold one another, or cross the edge of a quote.`,
    );
  });
}

function unmeantLinks({ source }: Reading, delivery: Delivery, dialect?: ParseMode): Note[] {
  const { text, entities } = delivery.message;
  const styles = new Set(entities.filter(isStyle).map(({ offset }) => offset));
  return entities.flatMap((entity): Note[] => {
    const shown = textAt(text, rangeOf(entity));
    const range = delivery.sourceRange(rangeOf(entity));
    if (entity.type === 'mention') {
      const why = `Telegram links ${quoted(shown)} to whoever has that user name. If it is not one, put it in code.`;
      return [{ kind: 'mention', why, range }];
    }
    if (entity.type !== 'url' || !FILE_NAME.test(shown)) return [];
    const markup = textAt(source, range);
    const canWrap = dialect && !styles.has(entity.offset) && markup.replaceAll('\\', '') === shown;
    const why = `Telegram takes ${quoted(shown)} for a web address, and links it. In code it stays a file name.`;
    return [
      {
        kind: 'file_name_linked',
        why,
        range,
        edits: canWrap ? [replace(range, dialect.code(markup))] : [],
      },
    ];
  });
}

function changedCharacters(reading: Reading): Note[] {
  const { text } = reading;
  const tabs = notesAt(/\t+/g, text, (run) => {
    const range = reading.sourceRange(run);
    const why = 'Telegram turns each tab into one space, in code blocks too. Indent with spaces.';
    return { kind: 'tab', why, range };
  });
  const others = notesAt(CHANGED_CHARACTERS, text, (run, [whole]) => {
    const code = whole.charCodeAt(0);
    const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
    const why =
      code < 32
        ? `Telegram turns the control character ${name} into a space.`
        : `Telegram removes ${name}.`;
    return { kind: 'character_changed', why, range: reading.sourceRange(run) };
  });
  return [...tabs, ...others];
}
