import { applyEdits, findNodeAtLocation, modify } from 'jsonc-parser';
import { InputError } from '../../../core/input-error.ts';
import { objectOf, type JsonObject } from '../../../core/json.ts';
import { PLATFORM_NAMES } from '../../../core/platform.ts';
import { hasMarkup } from '../../markup/telegram/receive.ts';
import type { Envelope, Payload } from '../payload.ts';
import { ESCAPE, partOf, unquoted } from './excerpt.ts';
import { findBody } from './find-body.ts';

const DISCORD_ATTACHMENTS = ['embeds', 'components', 'sticker_ids', 'attachments', 'poll'];

/** Throws an `InputError`. */
export function readRequest(input: string): Envelope {
  const { json, root } = findBody(input);
  const body = objectOf(JSON.parse(json.text));
  const key = 'text' in body ? 'text' : 'content';
  const text = body[key];
  const node = findNodeAtLocation(root, [key]);
  if (typeof text !== 'string' || !node) throw new InputError(`"${key}" must be a string.`);

  const literal = unquoted(partOf(json, node.offset + 1, node.offset + node.length - 1), ESCAPE);
  const payload = key === 'text' ? telegramPayload(text, body) : discordPayload(text, body);
  return {
    payload,
    readAs: labelOf(payload),
    placeOf({ range, field }) {
      if (range) return literal.inputRange(range);
      const { offset, length } = (field && findNodeAtLocation(root, field)) ?? node;
      return json.inputRange({ start: offset, end: offset + length });
    },
    write: (other) =>
      Object.entries(changedFields(other, body)).reduce(
        (result, [name, value]) => applyEdits(result, modify(result, [name], value, {})),
        json.text,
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

function labelOf(payload: Payload): string {
  const label = `${PLATFORM_NAMES[payload.platform]} request`;
  if (payload.platform === 'discord') return label;
  return `${label}, ${hasMarkup(payload.parseMode) ? payload.parseMode : 'no parse_mode'}`;
}
