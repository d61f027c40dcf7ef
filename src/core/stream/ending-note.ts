import { cutoffOfError } from '../claude/cutoff.ts';
import type { Layout, ReplyText } from '../chunk/chunk.ts';
import { ENGLISH, fill, type Words } from '../words.ts';
import type { Cutoff } from './delta.ts';
import type { ReplyResult } from './events.ts';

/** How a reply's source ended. */
export interface Ending {
  kind: ReplyResult['ending'];
  error?: string;
  cutoff?: Cutoff;
  /** The reply goes on below a message of the bot's own, so this is not its last text. */
  continues?: boolean;
}

/** Why the answer is not whole. If the source did not say, the error's words may tell. */
export function cutoffOf({ cutoff, error }: Omit<Ending, 'kind'>): Cutoff | undefined {
  return cutoff ?? (error === undefined ? undefined : cutoffOfError(error));
}

export function describeCutoff({ reason, resets }: Cutoff, words: Words = ENGLISH): string {
  return words[reason] + (resets ? `; ${fill(words.resets, 'time', resets)}` : '');
}

/** How a reply's last text is formatted. One that broke off still has unfinished markers to close. */
export function closingOf(
  ending: Ending,
  words: Words = ENGLISH,
): Pick<ReplyText, 'partial' | 'note'> {
  const { kind, continues = false } = ending;
  const cutoff = cutoffOf(ending);
  if (cutoff) return { partial: true, note: `(${describeCutoff(cutoff, words)})` };
  return kind === 'final' ? { partial: continues } : { partial: true, note: `(${words[kind]})` };
}

/** For a channel that cannot stream: adds a note to a text that is cut off or empty. */
export function withNote(text: string, { kind, cutoff }: Ending, words: Words): string {
  if (cutoff) return `${text.trimEnd()}\n\n(${describeCutoff(cutoff, words)})`.replace(/^\n+/, '');
  return kind === 'final' && text.trim() === '' ? `(${words.no_answer})` : text;
}

/** Lays a reply out. A finished one that would leave the chat empty gets a note in its place. */
export function layOutOrNote(
  text: ReplyText,
  layOut: (text: ReplyText) => Layout,
  words: Words = ENGLISH,
): Layout {
  const layout = layOut(text);
  return layout.chunks.length > 0 || text.partial
    ? layout
    : layOut({ ...text, note: `(${words.no_answer})` });
}
