import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Recording } from '../../../core/recording/recording.ts';
import { objectOf, tryParseJson } from '../../../core/json.ts';
import { retimed } from '../pace.ts';
import type { ClaudeArguments, TimedLine } from './print-mode.ts';

/** Under `check`, where `replay` says that it has begun to print. */
export const REPLAY_URL_VARIABLE = 'STREAMSCOPE_REPLAY_URL';

const CLI = fileURLToPath(new URL(`../../cli${extname(import.meta.url)}`, import.meta.url));

/** The parts of a recording's own text, each with the time at which it is due. */
export function* partsOf(
  text: string,
  { origin, replies }: Recording,
  speed: number,
): Generator<{ at: number; part: string }> {
  const recorded = replies.flatMap((reply) => reply.arrivals);
  const arrivals = retimed(recorded, replies[0]?.startAt ?? 0, speed);
  // Any other format is made of records, and half of one is of no use to a reader.
  const units = origin.format === 'markdown' ? /\S+\s*|\s+/g : /[^\n]+\n*|\n+/g;
  let next = 0;
  for (const { 0: part, index } of text.matchAll(units)) {
    const end = index + part.trimEnd().length;
    while (next < arrivals.length - 1 && (arrivals[next]?.inputEnd ?? 0) < end) next++;
    yield { at: arrivals[next]?.at ?? 0, part };
  }
}

/**
 * The first turn of a file that Claude Code itself printed, where it has all that `args` ask for.
 * Its own lines keep what a script leaves out, such as nested agents and retries.
 */
export function ownLinesOf(
  text: string,
  recording: Recording,
  { speed, args }: { speed: number; args: ClaudeArguments },
): TimedLine[] | undefined {
  if (recording.origin.format !== 'stream-json' || args.format !== 'stream-json') return undefined;
  const lines = Array.from(partsOf(text, recording, speed), ({ at, part }) => ({
    at,
    line: objectOf(tryParseJson(part)),
  })).filter(({ line: { type } }) => typeof type === 'string' && !type.startsWith('control_'));
  const turn = lines.slice(0, lines.findIndex(({ line }) => line.type === 'result') + 1);
  const needed = args.hasPartials ? 'stream_event' : 'assistant';
  return turn.some(({ line }) => line.type === needed) ? turn : undefined;
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/**
 * Makes a temporary folder with a `claude` in it that replays `text`. It holds the address to
 * report to, since a bridge may give its child an environment of its own.
 */
export async function writeClaudeStandIn(
  text: string,
  options: string[],
  reportTo: string,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'streamscope-'));
  const file = join(folder, 'recording');
  const words = [process.execPath, ...process.execArgv, CLI, 'replay', file, ...options, '--'];
  const lines = [
    '#!/bin/sh',
    `export ${REPLAY_URL_VARIABLE}=${quoted(reportTo)}`,
    // With no argument at all, `replay` would print the file itself.
    `exec ${words.map(quoted).join(' ')} "\${@:-prompt}"\n`,
  ];
  await writeFile(file, text);
  await writeFile(join(folder, 'claude'), lines.join('\n'), { mode: 0o700 });
  return folder;
}
