import { describe, expect, it } from 'vitest';
import { bytesOf, castText } from '../../sources/terminal/testing/casts.ts';
import { readFilm } from './film.ts';
import { viewAt } from './view.ts';

describe('the view at the playhead', () => {
  it('marks the answer and the tools, and nothing of the banner, prompt or footer', async () => {
    const film = await readFilm(castText('review.fullscreen-80x24'), 'asciicast', 300);
    const view = viewAt(film, 3800, 'content');
    const marked = view?.marks.flatMap((mark, y) => (mark ? `${y} ${mark}` : []));
    expect(marked).toEqual(['9 answer', '11 tool', '13 answer', '15 tool', '16 tool']);
    expect(view?.state).toBe('tool');
    expect(view?.output).toMatch(/^● I'll read the cart code first\./);
  });

  it('follows the shortened clock to the second prompt, and the new size', async () => {
    const film = await readFilm(castText('two-prompts.resized-90x24'), 'asciicast', 300);
    const second = film.recording.replies[1]?.startAt ?? NaN;
    expect(viewAt(film, second - 1000, 'screen')).toMatchObject({ state: 'idle', columns: 90 });
    expect(viewAt(film, second, 'screen')?.painted).toContain('Plan the move instead');
    expect(viewAt(film, 1e9, 'screen')).toMatchObject({ state: 'idle', columns: 64 });
  });

  it('follows invented times through a log', async () => {
    const film = await readFilm(bytesOf('review.fullscreen-80x24'), 'ansi-log', 100);
    const arrival = film.recording.replies[0]?.arrivals.find(({ content }) =>
      content?.add.includes('---'),
    );
    expect(viewAt(film, arrival?.at ?? NaN, 'screen')?.painted).toContain('Options compared');
  });

  it('paints with nothing but positions and styles', async () => {
    const film = await readFilm(castText('review.fullscreen-80x24'), 'asciicast', 300);
    const painted = viewAt(film, 1e9, 'screen')?.painted ?? '';
    expect(painted).toContain('https://example.com/guide_(floats)');
    expect(
      painted
        .split('\x1b')
        .slice(1)
        .filter((sequence) => !/^\[(?:[\d;]*[mHK]|\?(?:25|7)l)/.test(sequence)),
    ).toEqual([]);
  });
});
