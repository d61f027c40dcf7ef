import { expect, it } from 'vitest';
import { linkTarget } from './link-target.ts';

it.each([
  ['text_link', 'https://example.com/a?b=c', 'docs', 'https://example.com/a?b=c'],
  ['url', undefined, 'example.com:8080/a', 'https://example.com:8080/a'],
  ['url', undefined, 'HTTP://example.com', 'http://example.com/'],
  ['url', undefined, 'example.com/?to=https://b.org', 'https://example.com/?to=https://b.org'],
  ['email', undefined, 'a@example.com', 'mailto:a@example.com'],
])('a %s of %s over "%s" leads to %s', (type, url, label, href) => {
  expect(linkTarget({ type, url }, label)).toBe(href);
});

it.each([
  'javascript:alert(1)',
  ' JavaScript:alert(1)',
  'java\tscript:alert(1)',
  'data:text/html,hi',
  'file:///etc/hosts',
  'tg://user?id=1',
  '/relative',
  '//example.com',
])('%j leads nowhere', (url) => {
  expect(linkTarget({ type: 'text_link', url }, 'label')).toBeUndefined();
});
