import { applyEdits, findNodeAtLocation, modify, type Node } from 'jsonc-parser';
import { objectOf, type JsonObject } from '../../core/json.ts';
import { InputError } from '../../core/input-error.ts';
import type { Range } from '../../core/range.ts';
import { decoded } from '../markup/mapped-text.ts';
import { findBody } from './find-body.ts';
import type { Note, Payload } from './payload.ts';

/** A payload, and the way between it and the text that it was given in. */
export interface Envelope {
  payload: Payload;
  placeOf: (note: Note) => Range | undefined;
  /** Another payload, in the same form. */
  write: (payload: Payload) => string;
}

const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|.)/g;
const DISCORD_ATTACHMENTS = ['embeds', 'components', 'sticker_ids', 'attachments', 'poll'];

/** Throws an `InputError`. */
export function readRequest(input: string): Envelope {
  const { json, root, inputRange } = findBody(input);
  const body = objectOf(JSON.parse(json));
  const key = 'text' in body ? 'text' : 'content';
  const text = body[key];
  const node = findNodeAtLocation(root, [key]);
  if (typeof text !== 'string' || !node) throw new InputError(`"${key}" must be a string.`);

  const literalStart = node.offset + 1;
  const literal = json.slice(literalStart, node.offset + node.length - 1);
  const unescaped = decoded(literal, JSON_ESCAPE, ([escape]) => JSON.parse(`"${escape}"`));
  const payload = key === 'text' ? telegramPayload(text, body) : discordPayload(text, body);
  return {
    payload,
    placeOf({ range, field }) {
      if (!range)
        return inputRange(rangeOfNode((field && findNodeAtLocation(root, field)) ?? node));
      const { start, end } = unescaped.sourceRange(range);
      return inputRange({ start: literalStart + start, end: literalStart + end });
    },
    write: (other) =>
      Object.entries(changedFields(other, body)).reduce(
        (result, [name, value]) => applyEdits(result, modify(result, [name], value, {})),
        json,
      ),
  };
}

function telegramPayload(text: string, body: JsonObject): Payload {
  const { parse_mode: mode, entities } = body;
  const isEdit = 'message_id' in body || 'inline_message_id' in body;
  const method = 'draft_id' in body ? 'draft' : isEdit ? 'edit' : 'send';
  const parseMode = typeof mode === 'string' ? mode : undefined;
  return { platform: 'telegram', text, parseMode, entities, method };
}

function discordPayload(text: string, body: JsonObject): Payload {
  const { parse } = objectOf(body.allowed_mentions);
  return {
    platform: 'discord',
    text,
    mayPingEveryone: !body.allowed_mentions || (Array.isArray(parse) && parse.includes('everyone')),
    hasOtherContent: DISCORD_ATTACHMENTS.some((name) => name in body),
  };
}

function changedFields(payload: Payload, body: JsonObject): JsonObject {
  const { text } = payload;
  if (payload.platform === 'discord') {
    const isSilenced = !payload.mayPingEveryone && !body.allowed_mentions;
    return { content: text, ...(isSilenced && { allowed_mentions: { parse: [] } }) };
  }
  return {
    text,
    ...(payload.parseMode && { parse_mode: payload.parseMode }),
    ...('entities' in body && { entities: payload.entities }),
  };
}

function rangeOfNode({ offset, length }: Node): Range {
  return { start: offset, end: offset + length };
}
