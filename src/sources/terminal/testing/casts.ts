import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Recording } from '../../../core/recording/recording.ts';
import { answerOf, snapshotAfter } from '../../../core/recording/snapshot.ts';
import { answerInScript } from '../../testing/read.ts';
import { readTerminal } from '../read.ts';

export const PACE = { charsPerSecond: 300 };

export const readAsciicast = (text: string) => readTerminal(text, 'asciicast', PACE);
export const readAnsiLog = (text: string) => readTerminal(text, 'ansi-log', PACE);
export const readCopiedScreen = (text: string) => readTerminal(text, 'copied-screen', PACE);

export const CASTS = readdirSync('fixtures/terminal')
  .filter((file) => file.endsWith('.cast'))
  .map((file) => file.replace('.cast', ''));

export const castText = (name: string) => readFileSync(`fixtures/terminal/${name}.cast`, 'utf8');

const recordings = new Map<string, Promise<Recording>>();

export function readCast(name: string) {
  const recording = recordings.get(name) ?? readAsciicast(castText(name));
  recordings.set(name, recording);
  return recording;
}

/** What the model said in the cast of this name. */
export function scriptOf(name: string) {
  const file = `scripts/${name.split('.')[0]}.md`;
  const own = `fixtures/terminal/${file}`;
  return answerInScript(
    readFileSync(existsSync(own) ? own : `fixtures/recordings/${file}`, 'utf8'),
  );
}

export function eventsOf(name: string): [number, string, string][] {
  return castText(name)
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));
}

export const bytesOf = (name: string) =>
  eventsOf(name)
    .map(([, code, data]) => (code === 'o' ? data : ''))
    .join('');

export const snapshotsOf = ({ replies }: Recording) =>
  replies.map(({ arrivals }) => snapshotAfter(arrivals));
export const answersOf = (recording: Recording) => snapshotsOf(recording).map(answerOf);

export function toCast(columns: number, rows: number, writes: string[]) {
  const events = writes.map((data, index) => [index / 10, 'o', data]);
  return [{ version: 2, width: columns, height: rows }, ...events]
    .map((line) => JSON.stringify(line))
    .join('\n');
}

const RULE = '─'.repeat(40);

/** One redraw of a 40 × 12 alternate screen: the last 8 of `rows`, and the input box. */
export function redraw(rows: string[], { busy = true } = {}) {
  const shown = [...rows.slice(-8), ...Array.from({ length: 8 }, () => '')].slice(0, 8);
  const lines = [...shown, RULE, '❯ ', RULE, busy ? '  esc to interrupt' : '  ? for shortcuts'];
  return `\x1b[?1049h\x1b[H${lines.map((line) => `\x1b[2K${line}`).join('\r\n')}\x1b[10;3H`;
}

/** A redraw for each row that is added. */
export const scrolling = (rows: string[]) =>
  rows.map((_, index) => redraw(rows.slice(0, index + 1)));
