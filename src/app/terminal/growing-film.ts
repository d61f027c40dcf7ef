import { parseAsciicast } from '../../sources/terminal/capture/asciicast.ts';
import { TerminalPipeline } from '../../sources/terminal/pipeline.ts';
import { createReel, type Film } from './film.ts';

const NAME = { format: 'asciicast', label: 'Live terminal' };

/** Returns a function that takes more whole lines of an asciicast, and plays only those. */
export function growingFilm(charsPerSecond: number): (lines: string) => Promise<Film> {
  const reel = createReel();
  let pipeline: TerminalPipeline | undefined;
  let text = '';
  let header = '';

  return async (lines) => {
    const shift = text.length - header.length;
    const { size, events } = parseAsciicast(header + lines);
    header ||= lines.slice(0, lines.indexOf('\n') + 1);
    text += lines;
    pipeline ??= new TerminalPipeline(size, reel.onFrame);
    for (const event of events) {
      if ('size' in event) pipeline.resize(event.size);
      else {
        const { start = 0, end = 0 } = event.input ?? {};
        pipeline.write(event.data, {
          time: event.time,
          input: { start: start + shift, end: end + shift },
        });
      }
    }
    await pipeline.settled();
    return reel.film(text, pipeline.recording(NAME, { charsPerSecond }));
  };
}
