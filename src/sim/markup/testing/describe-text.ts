import type { RichText } from '../../rich-text.ts';

/** Each entity as `type:the text under it`. */
export function covered({ text, entities }: RichText): string[] {
  return entities.map(
    ({ type, offset, length }) => `${type}:${text.slice(offset, offset + length)}`,
  );
}

/** Each UTF-16 unit, followed by the types of the entities over it. */
export function stylesByCharacter({ text, entities }: RichText): string[] {
  return text.split('').map((character, at) => {
    const over = entities.filter(({ offset, length }) => offset <= at && at < offset + length);
    return [character, ...[...new Set(over.map(({ type }) => type))].sort()].join(' ');
  });
}
