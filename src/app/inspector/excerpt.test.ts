import { expect, test } from 'vitest';
import { endOf } from './excerpt.ts';

test('an end is bounded in characters and in lines, and splits no character', () => {
  expect(endOf('one\ntwo', 20)).toBe('one\ntwo');
  expect(endOf('1\n2\n3\n4\n5\n6', 20)).toBe('…3\n4\n5\n6');
  expect(endOf('a😀bc', 3)).toBe('…bc');
});
