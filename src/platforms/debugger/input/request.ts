import { applyEdits, findNodeAtLocation, modify, type Node } from 'jsonc-parser';
import { cached } from '../../../core/cached.ts';
import { objectOf } from '../../../core/json.ts';
import { DEBUGGERS, debuggerOf } from '../../mocks.ts';
import { isGiven, type Envelope } from '../payload.ts';
import { ESCAPE, partOf, unquoted, type Excerpt } from './excerpt.ts';
import { findBody } from './find-body.ts';

/** Fields that say where and how a message is sent. Only the platform can judge them. */
export const ROUTING =
  /^(?:method|(?:chat|message|inline_message|message_thread|draft|business_connection|reply_to_message)_id|disable_\w+|protect_content|link_preview_options|tts|nonce|enforce_nonce|flags)$/;

const TEXT_FIELDS = DEBUGGERS.flatMap(({ textFields }) => textFields);
const CHECKED = [...TEXT_FIELDS, ...DEBUGGERS.flatMap(({ checkedFields }) => checkedFields)];
/** When a text is split, only the first message replaces the old one. */
const OF_FIRST_MESSAGE = ['message_id', 'nonce', 'enforce_nonce'];

/** Throws an `InputError`. */
export function readRequest(input: Excerpt): Envelope {
  const { json, root } = findBody(input);
  const body = objectOf(JSON.parse(json.text));
  const key = TEXT_FIELDS.find((name) => name in body) ?? 'content';

  const row = debuggerOf(key);
  const { unchecked = [], ...request } = row.readBody(body, key);
  const node = findNodeAtLocation(root, [key]) ?? root;
  const literalOf = cached(({ offset, length }: Node) =>
    unquoted(partOf(json, offset + 1, offset + length - 1), ESCAPE),
  );
  const nearest = (path: (string | number)[]): Node =>
    path.length === 0 ? node : (findNodeAtLocation(root, path) ?? nearest(path.slice(0, -1)));
  const unread = Object.keys(body).filter((name) => !CHECKED.includes(name) && !ROUTING.test(name));
  return {
    ...request,
    unchecked: [...unread.filter((name) => isGiven(body[name])), ...unchecked],
    placeOf({ range, field = [] }) {
      const { offset, length } = nearest(field);
      const string = field.length > 0 ? findNodeAtLocation(root, field) : node;
      if (range && string?.type === 'string') return literalOf(string).inputRange(range);
      return json.inputRange({ start: offset, end: offset + length });
    },
    write(other, index, count) {
      const elsewhere = [
        ...(index > 0 ? OF_FIRST_MESSAGE : []),
        ...(index < count - 1 ? row.attachments : []),
      ].filter((name) => name in body);
      return [
        ...Object.entries(row.changedFields(body, key, other)),
        ...elsewhere.map((name) => [name, undefined] as const),
      ].reduce(
        (result, [name, value]) => applyEdits(result, modify(result, [name], value, {})),
        json.text,
      );
    },
  };
}
