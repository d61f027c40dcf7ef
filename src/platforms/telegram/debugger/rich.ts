import { objectOf, stringOf, tryParseJson, type JsonObject } from '../../../core/json.ts';
import type { RichText } from '../../../sim/rich-text.ts';
import { differencesFrom } from '../../../sim/verdict/rich-source.ts';
import {
  MAX_REPAIRED_LENGTH,
  withEdits,
  type Examination,
  type Note,
} from '../../debugger/payload.ts';
import type { Path, Place } from '../mock/rich/findings.ts';
import { receiveRichMessage, type RichDelivery } from '../mock/rich/receive.ts';
import type { TelegramPayload } from './refusals.ts';
import { causeOf, damageOf, type Context } from './rich-damage.ts';

const MOST_ROUNDS = 4;
/** Markup of Telegram's own, which the comparison would take for text. */
const OWN_MARKUP = /<[a-z]|\]\(tg:/i;

function messageOf({ text, rich }: TelegramPayload): string {
  return rich === 'markdown' || rich === 'html' ? JSON.stringify({ [rich]: text }) : text;
}

function fieldsOf(payload: TelegramPayload): JsonObject {
  return objectOf(tryParseJson(messageOf(payload)));
}

function pathOf({ rich }: TelegramPayload, field: Path): Path {
  return rich === 'rich_message' ? [rich, ...field] : field;
}

export function receiveRichPayload(payload: TelegramPayload): RichDelivery {
  return receiveRichMessage({ json: messageOf(payload), isDraft: payload.method === 'draft' });
}

/** The faults and the damage. Those in Markdown or HTML have ranges and edits in it. */
function notesOn(payload: TelegramPayload): RichDelivery & { errors: Note[]; damage: Note[] } {
  const delivery = receiveRichPayload(payload);
  const given = fieldsOf(payload);
  const placed = (
    { field, range }: Place,
    describe: (context: Context) => Note | undefined,
  ): Note[] => {
    const markup = field[0] === 'blocks' ? undefined : String(field[0]);
    const note = describe({
      source: markup ? stringOf(given[markup]) : '',
      range: range ?? { start: 0, end: 0 },
      markup,
    });
    return note ? [{ ...note, range, field: pathOf(payload, field) }] : [];
  };
  return {
    ...delivery,
    errors: delivery.faults.flatMap((fault) =>
      placed(fault, (context) => causeOf(fault.kind, context)),
    ),
    damage: delivery.changes.flatMap((change) =>
      placed(change, (context) => damageOf(change.kind, context)),
    ),
  };
}

/** The offsets of the blank lines at which Markdown can be cut without harm. */
function cutsIn(markdown: string): number[] {
  if (markdown.includes('[^')) return [];
  const kept =
    /^ *(`{3,}|~{3,}|\$\$ *$)[^]*?(?:^ *\1|$(?![^]))|<details[^]*?(?:<\/details>|$(?![^]))|(\n\r?\n(?=\S))/gm;
  return [...markdown.matchAll(kept)].flatMap(({ 2: blank, index }) => (blank ? index : []));
}

/** Markdown or HTML with its edits made, in as many messages as it needs. None, if one is still refused. */
function mended(
  payload: TelegramPayload,
  markup: 'markdown' | 'html',
  rounds = MOST_ROUNDS,
): string[] | undefined {
  const { text } = payload;
  const { errors, damage } = notesOn({ ...payload, rich: markup });
  const notes = [...errors, ...damage];
  if (
    notes.some(({ kind }) => /^(?:cut|rich_too_(?:long|many_(?:blocks|media|styles)))$/.test(kind))
  ) {
    const distance = (at: number): number => Math.abs(at - text.length / 2);
    const [cut] =
      markup === 'markdown' ? cutsIn(text).sort((a, b) => distance(a) - distance(b)) : [];
    // A lopsided cut leaves a block that is too large by itself.
    if (cut === undefined || distance(cut) > 0.45 * text.length) return undefined;
    const [head, tail] = [text.slice(0, cut), text.slice(cut).trimStart()].map((part) =>
      mended({ ...payload, text: part }, markup),
    );
    return head && tail && [...head, ...tail];
  }
  const edited = withEdits(text, notes);
  if (edited !== text && rounds > 0)
    return mended({ ...payload, text: edited }, markup, rounds - 1);
  return errors.length === 0 ? [text] : undefined;
}

function repairsOf(payload: TelegramPayload): TelegramPayload[] {
  const given = fieldsOf(payload);
  const markup = given.markdown === undefined ? 'html' : 'markdown';
  const text = stringOf(given[markup]);
  if (given.blocks || text === '' || text.length > MAX_REPAIRED_LENGTH) return [];
  const parts = mended({ ...payload, text }, markup) ?? [];
  if (parts[0] === text) return [];
  return parts.map((part) => ({
    ...payload,
    text: payload.rich === markup ? part : JSON.stringify({ ...given, [markup]: part }),
  }));
}

function shownOf({ text, entities, blocks, isRtl }: RichText): RichText {
  return { text, entities, blocks, isRtl };
}

/** No check names every way in which Markdown can be misread, so the verdict's comparison has the last word. */
function otherChanges(payload: TelegramPayload, message: RichText): Note[] {
  const { blocks, markdown } = fieldsOf(payload);
  if (blocks || typeof markdown !== 'string' || OWN_MARKUP.test(markdown)) return [];
  return differencesFrom(markdown, message).map(({ why, source: range }) => ({
    kind: 'text_changed',
    why: `Telegram does not show this as it was written. ${why}`,
    range,
    field: pathOf(payload, ['markdown']),
  }));
}

export function examineRich(payload: TelegramPayload): Examination<TelegramPayload> {
  const { faults, message, errors, damage } = notesOn(payload);
  const repairs = (errors.length + damage.length > 0 ? repairsOf(payload) : []).map((each) => ({
    payload: each,
    ...notesOn(each),
  }));
  const left = new Set(
    repairs.flatMap((each) =>
      each.damage.flatMap(({ kind, why }) => (kind === 'image_fetched' ? [] : why)),
    ),
  );
  return {
    outcome: faults[0]
      ? { status: 'refused', error: faults[0].error }
      : { status: 'accepted', shown: shownOf(message) },
    errors,
    warnings: [
      ...(errors.length + damage.length > 0 ? damage : otherChanges(payload, message)),
      ...[...left].map((why) => ({
        kind: 'not_kept',
        why: `The repair leaves this as it is. ${why}`,
      })),
    ],
    repaired: repairs.map((each) => ({ payload: each.payload, shown: shownOf(each.message) })),
  };
}
