import { expect, test } from 'vitest';
import { runsOf } from './document.ts';
import { Reader } from './reader.ts';

const options = { toolOutput: 'full', foldsToolOutput: false, canLink: () => true };

test.each([
  ['paragraphs', '', 'One **more** paragraph.\n\n'],
  ['one fence', '```ts\n', 'let a = 1;\n\n'],
  ['one list', '', '- an *item*\n'],
  ['one table', '| a | b |\n|-|-|\n', '| cell | cell |\n'],
  ['one wide table', '| a | b |\n|-|-|\n', `| cell | ${'wide '.repeat(10)}|\n`],
  ['one paragraph of many lines', '', '**Key** value\n'],
  ['one line', '', 'A **long** line goes on. '],
  ['one line of Chinese', '', '这句话很长，没有空格。'],
])('in %s, only the end is read again as it grows', (_, head, piece) => {
  const text = head + piece.repeat(Math.ceil(8000 / piece.length));
  const reader = new Reader(options);
  for (let end = 37; end < text.length; end += 37) {
    const { lines, changed } = reader.read({ content: text.slice(0, end), partial: true });
    const reread = lines[changed.line]?.spans[changed.span]?.start ?? end;
    expect(end - reread).toBeLessThan(900);
  }
  const shown = ({ lines }) =>
    lines.map(({ breaks, spans }) => [breaks, spans.map((span) => span.text).join('')]);
  const whole = { content: text, partial: false };
  expect(shown(reader.read(whole))).toEqual(shown(new Reader(options).read(whole)));
});

test('a text too long to parse at once reads the same as when it arrives in small steps', () => {
  const rows = Array.from({ length: 3000 }, (_, n) => `| ${n * n} | b |\n`).join('');
  const content = `${'A **long** line. '.repeat(4000)}\n\n| a | b |\n|-|-|\n${rows}\n${'- *item*\n'.repeat(5000)}`;
  const shown = ({ lines }) =>
    lines.map(({ start, breaks, spans }) => [
      start,
      breaks,
      runsOf(spans).map(({ text, style }) => style + text),
    ]);
  const reader = new Reader(options);
  for (let end = 0; end < content.length; end += 9000)
    reader.read({ content: content.slice(0, end), partial: true });
  const whole = { content, partial: false };
  expect(shown(new Reader(options).read(whole))).toEqual(shown(reader.read(whole)));
});
