import type { Entity, RichText } from '../../../sim/rich-text.ts';
import type { MessageContent } from '../../../sim/trace/trace.ts';
import { lengthOf } from '../../../sim/world/chat.ts';
import type { Answer } from '../../../sim/world/mock.ts';
import { failure } from './answers.ts';
import { DISCORD_OUTER_CAP, MESSAGE_CAP } from './limits.ts';
import {
  checkLength,
  COMPONENT_TEXT_CAP,
  EMBED_LIMITS,
  MOST_COMPONENTS,
  refuseField,
  tooLong,
  type Component,
  type Embed,
} from './parameters.ts';

// What Discord asks of a message as a whole, and what a reader sees of it. The codes and words of
// the refusals come from bots' error reports, or are guesses; the rules are Discord's documented ones.

const SUPPRESS_EMBEDS = 1 << 2;
export const IS_COMPONENTS_V2 = 1 << 15;

const ACTION_ROW = 1;
export const BUTTON = 2;
const SELECTS = new Set([3, 5, 6, 7, 8]);
const TEXT_DISPLAY = 10;
const CONTAINER = 17;
const LINK_STYLE = 5;
const PREMIUM_STYLE = 6;
const MOST_ROWS = 5;
const MOST_IN_A_ROW = 5;

/** All that a message holds. An edit keeps what it does not name. */
export interface Parts {
  content: string;
  embeds: Embed[];
  components: Component[];
  flags: number;
  attachments: { id: string; filename: string; size: number }[];
}

export const NO_PARTS: Parts = {
  content: '',
  embeds: [],
  components: [],
  flags: 0,
  attachments: [],
};

/** Every component in order, with its path in the request. */
export function* walk(
  components: readonly Component[],
  parent = 'components',
): Generator<[Component, string]> {
  for (const [index, component] of components.entries()) {
    const path = `${parent}.${index}`;
    yield [component, path];
    yield* walk(component.components ?? [], `${path}.components`);
    if (component.accessory) yield [component.accessory, `${path}.accessory`];
  }
}

export function labelOf({ label, emoji }: Component): string {
  return [emoji?.name, label].filter(Boolean).join(' ');
}

function checkComponent(component: Component, path: string): Answer | undefined {
  const { type, style, custom_id: id, url } = component;
  if (type === ACTION_ROW) {
    return checkLength(`${path}.components`, component.components?.length ?? 0, MOST_IN_A_ROW);
  }
  if (type !== BUTTON && !SELECTS.has(type)) return undefined;
  if (id && url) {
    const words = 'A custom id and url cannot both be specified';
    return refuseField(path, `COMPONENT_CUSTOM_ID_URL_MUTUALLY_EXCLUSIVE: ${words}`);
  }
  if (style === LINK_STYLE) {
    if (/^(https?|discord):\/\/./i.test(url ?? '')) return undefined;
    return refuseField(`${path}.url`, 'URL_TYPE_INVALID_URL: Not a well formed URL.');
  }
  if (id || style === PREMIUM_STYLE) return undefined;
  const refusal = 'BUTTON_COMPONENT_CUSTOM_ID_REQUIRED: A custom id is required';
  return refuseField(`${path}.custom_id`, refusal);
}

function checkComponents({ components }: Parts): Answer | undefined {
  const all = [...walk(components)];
  if (all.length > MOST_COMPONENTS) {
    const words = `Total number of components cannot exceed ${MOST_COMPONENTS}`;
    return refuseField('components', `COMPONENT_MAX_TOTAL_COMPONENTS_EXCEEDED: ${words}`);
  }
  const ids = new Set<string>();
  for (const [component, path] of all) {
    const { custom_id: id } = component;
    if (id && ids.has(id)) {
      const refusal = 'COMPONENT_CUSTOM_ID_DUPLICATED: Component custom id cannot be duplicated';
      return refuseField(`${path}.custom_id`, refusal);
    }
    if (id) ids.add(id);
    const refusal = checkComponent(component, path);
    if (refusal) return refusal;
  }
  return undefined;
}

/** With the Components V2 flag a message is components alone. Without it, they are rows of controls. */
function checkLayout({ content, embeds, components, flags }: Parts): Answer | undefined {
  if (flags & IS_COMPONENTS_V2) {
    if (!content && embeds.length === 0) return undefined;
    const field = content ? 'content' : 'embeds';
    const words = `The '${field}' field cannot be used when using MessageFlags.IS_COMPONENTS_V2`;
    return refuseField(field, `MESSAGE_CANNOT_USE_LEGACY_FIELDS_WITH_COMPONENTS_V2: ${words}`);
  }
  if (components.length > MOST_ROWS) {
    return refuseField('components', `BASE_TYPE_MAX_LENGTH: ${tooLong(MOST_ROWS)}`);
  }
  const stray = components.findIndex(({ type }) => type !== ACTION_ROW);
  const words = 'UNION_TYPE_CHOICES: Value of field "type" must be one of (1,).';
  return stray < 0 ? undefined : refuseField(`components.${stray}`, words);
}

/** A text of a message, how it is styled, and whether Discord reads Markdown in it. */
interface Piece {
  source: string | null | undefined;
  style?: Entity['type'];
  isLiteral?: true;
}

function piecesOf({ author, title, description, fields, footer }: Embed): Piece[] {
  return [
    { source: author?.name, style: 'bold', isLiteral: true },
    { source: title, style: 'bold' },
    { source: description },
    ...(fields ?? []).flatMap(({ name, value }): Piece[] => [
      { source: name, style: 'bold' },
      { source: value },
    ]),
    { source: footer?.text, style: 'subtext', isLiteral: true },
  ];
}

function displaysIn(components: readonly Component[]): Piece[] {
  return [...walk(components)]
    .filter(([{ type }]) => type === TEXT_DISPLAY)
    .map(([{ content }]) => ({ source: content }));
}

function sizeOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { source }) => sum + lengthOf(source?.trim() ?? ''), 0);
}

function checkText({ content, embeds, components, attachments }: Parts): Answer | undefined {
  const length = lengthOf(content);
  const cap = [DISCORD_OUTER_CAP, MESSAGE_CAP].find((most) => length > most);
  if (cap) return refuseField('content', `BASE_TYPE_MAX_LENGTH: ${tooLong(cap)}`);
  if (sizeOf(embeds.flatMap(piecesOf)) > EMBED_LIMITS.total) {
    const words = `Embed size exceeds maximum size of ${EMBED_LIMITS.total}`;
    return refuseField('embeds', `MAX_EMBED_SIZE_EXCEEDED: ${words}`);
  }
  const blank = embeds.findIndex(
    (embed) => sizeOf(piecesOf(embed)) === 0 && !embed.image && !embed.thumbnail,
  );
  if (blank >= 0) {
    return refuseField(`embeds.${blank}.description`, 'BASE_TYPE_REQUIRED: This field is required');
  }
  if (sizeOf(displaysIn(components)) > COMPONENT_TEXT_CAP) {
    const words = `Components displayable text size exceeds maximum size of ${COMPONENT_TEXT_CAP}`;
    return refuseField('components', `COMPONENT_DISPLAYABLE_TEXT_SIZE_EXCEEDED: ${words}`);
  }
  const isEmpty =
    content.trim() === '' && embeds.length + components.length + attachments.length === 0;
  return isEmpty ? failure(400, 50006, 'Cannot send an empty message') : undefined;
}

/** Why Discord would refuse a message that holds these parts, if it would. */
export function checkParts(parts: Parts): Answer | undefined {
  const ofText = checkText(parts);
  if (ofText) return { ...ofText, invalidPayload: true };
  return checkLayout(parts) ?? checkComponents(parts);
}

/** The message's own text, or a card: an embed or a container. */
interface Section {
  pieces: Piece[];
  card?: { color: number | null | undefined };
}

function sectionsOf({ content, embeds, components, flags }: Parts): Section[] {
  // Of embeds that share a URL, only the first is shown.
  const shown = embeds.filter(
    ({ url }, index) => !url || embeds.findIndex((other) => other.url === url) === index,
  );
  return [
    { pieces: [{ source: content }] },
    ...(flags & SUPPRESS_EMBEDS ? [] : shown).map((embed) => ({
      pieces: piecesOf(embed),
      card: { color: embed.color },
    })),
    ...components.map((top) => ({
      pieces: displaysIn([top]),
      ...(top.type === CONTAINER && { card: { color: top.accent_color } }),
    })),
  ];
}

/** What a reader sees: one text, in which each part of a card has its own lines. */
export function showParts(parts: Parts, parse: (markdown: string) => RichText): MessageContent {
  let text = '';
  const entities: Entity[] = [];
  const sources = [parts.content];
  for (const [index, { pieces, card }] of sectionsOf(parts).entries()) {
    const first = entities.length;
    const start = text === '' ? 0 : text.length + 1;
    for (const { source, style, isLiteral } of pieces) {
      const trimmed = source?.trim();
      if (!trimmed) continue;
      if (index > 0) sources.push(trimmed);
      const piece = isLiteral ? { text: trimmed, entities: [] } : parse(trimmed);
      if (text !== '') text += '\n';
      const offset = text.length;
      if (style) entities.push({ type: style, offset, length: piece.text.length });
      for (const entity of piece.entities)
        entities.push({ ...entity, offset: entity.offset + offset });
      text += piece.text;
    }
    if (!card || text.length <= start) continue;
    const color = typeof card.color === 'number' && { color: card.color };
    entities.splice(first, 0, {
      type: 'embed',
      offset: start,
      length: text.length - start,
      ...color,
    });
  }

  const buttons = [...walk(parts.components)]
    .map(([{ components, accessory }]) => [
      ...(components ?? []),
      ...(accessory ? [accessory] : []),
    ])
    .map((row) => row.filter(({ type }) => type === BUTTON).map(labelOf))
    .filter((row) => row.length > 0);
  const documents = parts.attachments.map(({ filename, size }) => ({
    name: filename,
    bytes: size,
  }));
  return {
    text,
    entities,
    payload: sources.filter(Boolean).join('\n'),
    length: lengthOf(parts.content),
    ...(buttons.length > 0 && { buttons }),
    ...(documents.length > 0 && { documents }),
  };
}
