import type { Recording } from '../../core/recording/recording.ts';
import { parseAnsiLog } from './capture/ansi-log.ts';
import { parseAsciicast } from './capture/asciicast.ts';
import { parseCopiedScreen } from './capture/copied-screen.ts';
import { TerminalPipeline, type Frame } from './pipeline.ts';

const CAPTURES = {
  asciicast: { label: 'Terminal recording (asciicast)', parse: parseAsciicast },
  'ansi-log': { label: 'Terminal log (ANSI)', parse: parseAnsiLog },
  'copied-screen': { label: "Text copied from Claude Code's screen", parse: parseCopiedScreen },
};

export type TerminalFormat = keyof typeof CAPTURES;

interface ReadOptions {
  charsPerSecond: number;
  onFrame?: (frame: Frame) => void;
}

/** Waiting for each write would be a hundred times slower, and queueing all would hold the file twice. */
const WRITES_IN_QUEUE = 1000;

export async function readTerminal(
  text: string,
  format: TerminalFormat,
  options: ReadOptions,
): Promise<Recording> {
  const { label, parse } = CAPTURES[format];
  const { size, events, notes } = parse(text);
  const pipeline = new TerminalPipeline(size, options.onFrame);
  let count = 0;
  for (const event of events) {
    if ('size' in event) pipeline.resize(event.size);
    else pipeline.write(event.data, { time: event.time, input: event.input });
    if (++count % WRITES_IN_QUEUE === 0) await pipeline.settled();
  }
  for (const note of notes) pipeline.note(note);
  await pipeline.end();
  return pipeline.recording({ format, label }, options);
}

export function readAsciicast(text: string, options: ReadOptions): Promise<Recording> {
  return readTerminal(text, 'asciicast', options);
}

export function readAnsiLog(text: string, options: ReadOptions): Promise<Recording> {
  return readTerminal(text, 'ansi-log', options);
}

export function readCopiedScreen(text: string, options: ReadOptions): Promise<Recording> {
  return readTerminal(text, 'copied-screen', options);
}
