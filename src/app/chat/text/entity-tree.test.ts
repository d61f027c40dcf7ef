import fc from 'fast-check';
import { expect, it } from 'vitest';
import { entityTree } from './entity-tree.ts';

function outline(text, ...spans) {
  const entities = spans.map(([type, offset, length]) => ({ type, offset, length }));
  const draw = (nodes) =>
    nodes
      .map(({ entity, start, end, children }) =>
        entity ? `${entity.type}(${draw(children)})` : text.slice(start, end),
      )
      .join('');
  return draw(entityTree({ text, entities }));
}

it('nests entities, and keeps the text between them', () => {
  expect(outline('one two three', ['bold', 0, 7], ['italic', 4, 3], ['code', 8, 5])).toBe(
    'bold(one italic(two)) code(three)',
  );
});

it('lets a block end its own line, and keeps the blank line after it', () => {
  expect(outline('a\nb\nc', ['pre', 2, 1])).toBe('a\npre(b)c');
  expect(outline('a\n\nb', ['blockquote', 0, 1])).toBe('blockquote(a)\nb');
  expect(outline('a\n\nb', ['pre', 0, 2])).toBe('pre(a\n)\nb');
});

it('shows every character once, however entities overlap', () => {
  const text = 'abcdefghijkl';
  const span = fc.tuple(fc.constant('bold'), fc.nat(14), fc.nat(14));
  fc.assert(
    fc.property(fc.array(span), (spans) => {
      expect(outline(text, ...spans).replaceAll(/bold\(|\)/g, '')).toBe(text);
    }),
    { seed: 1 },
  );
});
