import { type JsonObject, objectsOf, stringOf } from '../json.ts';

/** A message's `content`, which may be a plain string in place of one text block. */
export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : objectsOf(content);
}

/** The text blocks of a message's `content`, as paragraphs. */
export function textOf(content: unknown): string {
  return blocksOf(content)
    .filter((block) => block.type === 'text')
    .map((block) => stringOf(block.text))
    .join('\n\n');
}
