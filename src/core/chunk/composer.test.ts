import { describe, expect, test } from 'vitest';
import { PLATFORMS } from '../../platforms/index.ts';
import { composerWith, readBack } from '../format/testing/read-back.ts';
import { SAMPLES } from '../format/testing/samples.ts';

const words = (length) => 'word '.repeat(length / 5).trim();
const numbered = (count) => Array.from({ length: count }, (_, n) => `w${n}`).join(' ');
const REVIEW = SAMPLES.find(({ name }) => name === 'review.md').text;

describe.each(PLATFORMS)('on %s', (platform) => {
  const textOf = (chunk) => readBack(platform, chunk.payload).text;
  const texts = (settings, content, extra = {}) =>
    composerWith(platform, settings)
      .compose({ content, partial: false, ...extra })
      .chunks.map(textOf);

  describe('the footer', () => {
    const footer = '#{branch} · {steps} steps{missing}{constructor}';
    const content = '● **Read** `a`\n⎿ b\n\n● **Read** `c`\n⎿ d';

    test('takes its fields from meta, and counts steps where meta does not', () => {
      const toolRanges = [{ kind: 'call', start: 0, end: 14 }];
      const last = (extra) => texts({ footer }, content, extra)[0].split('\n').at(-1);
      expect(last({ meta: { branch: '*x*' } })).toBe('#*x* · 2 steps');
      expect(last({ toolRanges })).toBe('1 steps');
      expect(last({ toolRanges, meta: { steps: 9 } })).toBe('9 steps');
    });

    test('waits until the reply is finished', () => {
      expect(texts({ footer }, 'a', { partial: true })).toEqual(['a']);
    });

    test('goes on the last chunk, whose text is at most last_chunk_size', () => {
      const settings = { footer: 'end', chunk_size: 400, last_chunk_size: 200 };
      expect(texts(settings, `${words(250)}\n\n${words(100)}`)).toEqual([
        words(250),
        `${words(100)}\n\nend`,
      ]);
      expect(texts({ ...settings, footer: '' }, words(350))).toHaveLength(1);
    });

    test('goes alone if it takes most of a message, so that the text is not whittled down', () => {
      const settings = { footer: words(180), chunk_size: 200 };
      expect(texts(settings, words(150))).toEqual([words(150), words(180)]);
    });

    test('goes alone after a code block that leaves no room', () => {
      const code = 'let a = 1;\n'.repeat(25).trim();
      const settings = { footer: 'end', chunk_size: 400, last_chunk_size: 200 };
      expect(texts(settings, `a\n\`\`\`\n${code}\n\`\`\``)).toEqual([`a\n${code}`, 'end']);
    });
  });

  test('past max_chunks, the note counts the code points left out', () => {
    const content = '😀 word '.repeat(300);
    const composer = composerWith(platform, { chunk_size: 200, max_chunks: 2, footer: 'end' });
    const { chunks, omitted } = composer.compose({ content, partial: false });
    const [, kept, count] =
      /^([^]*)\n\n\(response truncated — (\d+) characters omitted\)\n\nend$/.exec(
        textOf(chunks[1]),
      );
    const shown = `${textOf(chunks[0])} ${kept} `;
    expect(chunks).toHaveLength(2);
    expect(content.startsWith(shown)).toBe(true);
    expect([Number(count), omitted]).toEqual(
      Array(2).fill(Array.from(content.slice(shown.length)).length),
    );
    expect(chunks[1].source.end).toBe(shown.length);
  });

  test('a reply of exactly max_chunks messages is not truncated', () => {
    expect(texts({ chunk_size: 200, max_chunks: 2 }, words(400))).toEqual([words(200), words(200)]);
  });

  test('the thought heads message 1 only, within 300 characters or a quarter of chunk_size', () => {
    const thought = { text: `**Plan**\n\n${words(2000)}`, durationMs: 2600 };
    for (const [chunk_size, most] of [
      [2000, 300],
      [400, 100],
    ]) {
      const [first, ...rest] = texts({ chunk_size }, `Answer ${words(3000)}`, { thought });
      const [quote] = first.split('\n\nAnswer');
      expect(quote).toMatch(/^Thought for 2\.6 s\nPlan word.*word…$/);
      expect(quote.length).toBeGreaterThan(most - 20);
      expect(quote.length).toBeLessThanOrEqual(most);
      expect(rest.join()).not.toContain('Thought');
    }
  });

  test('a note follows the content, or stands alone', () => {
    expect(texts({}, 'a', { note: '*Stopped*' })).toEqual(['a\n\n*Stopped*']);
    expect(texts({}, '', { note: 'Stopped' })).toEqual(['Stopped']);
  });

  test('the tail is the whole reply up to tail_window, and then a marked window on its end', () => {
    const composer = composerWith(platform, { tail_window: 200 });
    expect(composer.tail({ content: '', partial: true })).toBeUndefined();
    expect(textOf(composer.tail({ content: '**a** b', partial: true }))).toBe('a b');
    const content = numbered(300);
    const window = composer.tail({ content, partial: true });
    expect(textOf(window)).toBe(`…\n${content.slice(window.source.start)}`);
    expect(content[window.source.start - 1]).toBe(' ');
    expect(window.length).toBeGreaterThan(190);
  });

  test('a note of many lines leaves the tail within the entity limit', () => {
    const thought = { text: 'a', durationMs: 3000 };
    const reply = { content: 'b', partial: true, thought, note: 'c\n'.repeat(150) };
    expect(textOf(composerWith(platform).tail(reply))).toMatch(/^Thought for 3 s/);
  });

  test('a window that starts inside code reopens it', () => {
    const content = `\`\`\`py\n${'a = 1\n'.repeat(100)}`;
    const { payload } = composerWith(platform, { tail_window: 200 }).tail({
      content,
      partial: true,
    });
    expect(readBack(platform, payload).entities).toMatchObject([
      { type: 'pre', language: 'py', offset: 2 },
    ]);
  });

  test('live thinking is one quote of its newest text', () => {
    const composer = composerWith(platform, { tail_window: 200 });
    expect(textOf(composer.thinking(''))).toBe('Thinking…');
    const { text, entities } = readBack(
      platform,
      composer.thinking(`> a\n\n${numbered(300)}`).payload,
    );
    expect(text).toMatch(/^Thinking…\n…\nw\d+ .* w299$/);
    const type = platform === 'telegram' ? 'expandable_blockquote' : 'blockquote';
    expect(entities).toContainEqual({ type, offset: 0, length: text.length });
  });

  test('the placeholder is italic', () => {
    expect(readBack(platform, composerWith(platform).placeholder().payload)).toEqual({
      text: 'Thinking...',
      entities: [{ type: 'italic', offset: 0, length: 11 }],
    });
  });

  test('plain text has the words and the link targets, without markup', () => {
    const content = '# a < b\n\n- **c** [d](https://e.fg)';
    const [chunk] = composerWith(platform).compose({ content, partial: false }).chunks;
    expect(chunk.toPlainText()).toBe('a < b\n\n• c d (https://e.fg)');
  });

  test('as a reply grows, a full chunk keeps its identity', () => {
    const composer = composerWith(platform, { chunk_size: 1000 });
    const seen = new Set();
    for (let end = 1; end < REVIEW.length; end += 7) {
      const { chunks } = composer.compose({ content: REVIEW.slice(0, end), partial: true });
      for (const chunk of chunks.slice(0, -1)) seen.add(chunk);
    }
    expect([...seen]).toEqual(
      composer.compose({ content: REVIEW, partial: false }).chunks.slice(0, -1),
    );
  });
});
