import { readFileSync } from 'node:fs';
import { tests as examples } from 'commonmark-spec';
import { describe, expect, test } from 'vitest';
import { readBack, typesOver } from '../core/format/testing/read-back.ts';
import { SAMPLES } from '../core/format/testing/samples.ts';
import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
import { PLATFORMS } from '../platforms/index.ts';
import { createFormatter, formatMessages } from './format-messages.ts';

const CASES = JSON.parse(readFileSync('fixtures/format-cases.json', 'utf8'));
const STYLES = ['bold', 'italic', 'underline', 'strikethrough'];

function shown(platform, markdown, partial = false) {
  return formatMessages(markdown, { platform, partial }).map((payload) =>
    readBack(platform, payload),
  );
}

const textOf = (messages) => messages.map(({ text }) => text).join('\n');
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

describe('cases from public bug reports', () => {
  test.each(CASES)(
    '$id reads as it should on Telegram',
    ({ input, visible, absent, styled, unstyled }) => {
      const messages = shown('telegram', input);
      const over = (part) => messages.flatMap((message) => typesOver(message, part));
      for (const part of visible) expect(textOf(messages)).toContain(part);
      for (const part of absent) expect(textOf(messages)).not.toContain(part);
      for (const { type, text } of styled) {
        expect(over(text).map((types) => types.includes(type))).toEqual(
          Array(text.length).fill(true),
        );
      }
      const strayStyles = unstyled
        .flatMap(over)
        .flat()
        .filter((type) => STYLES.includes(type));
      expect(strayStyles).toEqual([]);
    },
  );
});

describe.each(PLATFORMS)('on %s', (platform) => {
  test('all 652 CommonMark examples are accepted and keep their words', () => {
    expect(examples).toHaveLength(652);
    for (const { markdown, html, number } of examples) {
      const text = textOf(shown(platform, markdown.replaceAll('→', '\t')));
      const letters = wordsOf(text).join('');
      const expected = wordsOf(html.replace(/<[^>]*>|&\w+;|^``` \w/gm, ' '));
      expect(
        expected.filter((word) => !letters.includes(word)),
        `example ${number}`,
      ).toEqual([]);
    }
  });

  test.each(SAMPLES)(
    'every prefix of $name is accepted, with its newest word and no raw marker',
    ({ text }) => {
      const formatter = createFormatter({ platform });
      const faults = [];
      for (let length = 1; length <= text.length; length++) {
        const prefix = text.slice(0, length);
        const payload = formatter.update(prefix).at(-1);
        const message =
          payload === undefined ? { text: '', entities: [] } : readBack(platform, payload);
        const prose = message.entities
          .filter(({ type }) => type === 'code' || type === 'pre')
          .reduce(
            (rest, { offset, length: size }) =>
              rest.slice(0, offset) + 'c'.repeat(size) + rest.slice(offset + size),
            message.text,
          );
        const marker = /[*`|⎿[\]]|~~|^#|^[->] /m.exec(prose);
        if (marker) faults.push(`${marker[0]} shows after …${prefix.slice(-60)}`);
        const lastRow = prefix.slice(prefix.lastIndexOf('\n') + 1);
        const word = wordsOf(lastRow.replace(/^```.*|^\d\.|\]\(\S*/g, '')).at(-1) ?? '';
        if (!message.text.includes(word)) faults.push(`${word} is held back`);
      }
      expect(faults).toEqual([]);
      expect(formatter.update(text)).toEqual(formatMessages(text, { platform }));
    },
  );

  test.each(SAMPLES)('$name is the same with CRLF and a byte-order mark', ({ text }) => {
    const saved = `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;
    expect(formatMessages(saved, { platform })).toEqual(formatMessages(text, { platform }));
  });

  test('text that shows nothing gives no message', () => {
    expect(formatMessages(' \n\u200b\u00a0\n\u2800\0', { platform })).toEqual([]);
  });
});

describe('bad input', () => {
  test('an unknown platform is named, with the choices', () => {
    expect(() => formatMessages('a', { platform: 'slack' })).toThrow(
      new InputError('The platform must be telegram or discord, not slack.'),
    );
    expect(() => createFormatter(undefined)).toThrow(InputError);
  });

  test('a setting out of range is named', () => {
    const settings = { telegram: { chunk_size: 5 } };
    expect(() => formatMessages('a', { platform: 'telegram', settings })).toThrow(
      /telegram.chunk_size/,
    );
  });

  test('what is not a string is refused', () => {
    expect(() => formatMessages(undefined, { platform: 'telegram' })).toThrow(/must be a string/);
  });

  test('a reply past the limit is refused, and the formatter goes on working', () => {
    const formatter = createFormatter({ platform: 'discord' });
    expect(() => formatter.update('a'.repeat(LIMITS.replyLength + 1))).toThrow(/limit is 1 MB/);
    expect(formatter.update('a')).toEqual(['a']);
  });
});

test.each([
  [undefined, '… 1 more line'],
  [{ more_lines: 'noch {count}' }, '… noch 1'],
])('with the words %j, folded tool output ends in %j', (words, note) => {
  const [message] = formatMessages(`⎿ a${'\n  a'.repeat(10)}`, { platform: 'discord', words });
  expect(message.split('\n').at(-1)).toBe(`> ${note}`);
});
