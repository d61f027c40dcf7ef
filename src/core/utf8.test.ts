import { expect, test } from 'vitest';
import { utf8Length } from './text.ts';

test.each(['', 'a\x7f\t', 'é\u00a0\u07ff', '\u0800東\uffff', '😀\u{10ffff}'])(
  '%j has as many bytes as an encoder gives',
  (text) => expect(utf8Length(text)).toBe(encodeURI(text).replace(/%../g, '.').length),
);
