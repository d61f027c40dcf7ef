import { applyEdits, findNodeAtLocation, modify, type Node } from 'jsonc-parser';
import { cached } from '../../../core/cached.ts';
import { objectOf } from '../../../core/json.ts';
import { DEBUGGERS, debuggerOf } from '../../mocks.ts';
import type { Envelope } from '../payload.ts';
import { isGiven } from '../row.ts';
import { ESCAPE, partOf, unquoted, type Excerpt } from './excerpt.ts';
import { findBody } from './find-body.ts';

const TEXT_FIELDS = DEBUGGERS.flatMap(({ textFields }) => textFields);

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
  const checked = [...row.textFields, ...row.checkedFields];
  const unread = Object.keys(body).filter(
    (name) => !checked.includes(name) && !row.routingFields.test(name),
  );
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
        ...(index > 0 ? row.firstMessageFields : []),
        ...(index < count - 1 ? row.lastMessageFields : []),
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
