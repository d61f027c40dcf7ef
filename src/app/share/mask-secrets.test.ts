import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { maskSecrets } from './mask-secrets.ts';

test.each([
  ['export KEY=sk-ant-', `api03-${'k'.repeat(40)}`, '\n'],
  ['https://api.telegram.org/bot1234567890:', `AA${'k'.repeat(33)}`, '/sendMessage'],
  [`Bot M${'a'.repeat(25)}.abcdef.`, 'k'.repeat(38), ' '],
  ['{"params":{"auth":{"token":"', 'open \\"sesame', '"}}}'],
])('a secret after %s is masked, at its own length', (before, secret, after) => {
  expect(maskSecrets(before + secret + after)).toBe(before + 'x'.repeat(secret.length) + after);
});

test('a recording without secrets is left as it is', () => {
  const text = readFileSync('public/samples/review.stream.jsonl', 'utf8');
  expect(maskSecrets(text)).toBe(text);
});
