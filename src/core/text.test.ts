import { expect, test } from 'vitest';
import { checkSettings } from '../library/settings/resolve.ts';
import { parseAssignment } from '../library/settings/yaml.ts';
import { checkPlatform } from '../platforms/index.ts';
import { shorten, utf8Length } from './text.ts';

test.each([
  ['abcde', 'abcde'],
  ['abcdef', 'abcd…'],
  ['abc😀de', 'abc…'],
])('in five units %j is %j', (text, short) => {
  expect(shorten(text, 5)).toBe(short);
});

const LONG = 'x'.repeat(5000);

test.each([
  ['a wrong value', () => checkSettings({ telegram: { chunk_size: LONG } })],
  ['an unknown key', () => checkSettings({ telegram: { [LONG]: 1 } })],
  ['an assignment', () => parseAssignment(LONG)],
  ['a platform', () => checkPlatform(LONG)],
])('an error quotes only the start of %s', (_, refused) => {
  expect(refused).toThrow(/^.{0,80}x{60,80}…\.$/);
});

test('of many wrong settings, the first five are named and the rest counted', () => {
  const faults = Array(500).fill('x');
  expect(() => checkSettings({ simulation: { faults } })).toThrow(
    /faults\.4 must be a mapping of names to values\. 495 more are wrong\.$/,
  );
});

test.each(['', 'a\x7f\t', 'é\u00a0\u07ff', '\u0800東\uffff', '😀\u{10ffff}'])(
  '%j has as many bytes as an encoder gives',
  (text) => expect(utf8Length(text)).toBe(encodeURI(text).replace(/%../g, '.').length),
);
