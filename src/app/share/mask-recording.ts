import type { Arrival, Recording, Splice } from '../../core/recording/recording.ts';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { mask, maskSecrets, secretsIn } from './mask-secrets.ts';

/** A secret that a rewrite cuts into, and what marks it as one, begin within this of the cut. */
const SECRET_REACH = 1000;

/** Masks, in place, each piece's part of every secret that the pieces ever spell together. */
function maskPieces(pieces: Splice<string>[]): void {
  let text = '';
  const standing: Splice<string>[] = [];

  function maskFrom(from: number): void {
    for (const secret of secretsIn(text.slice(from))) {
      let end = from + secret.end;
      for (const piece of standing.filter(({ keep }) => keep < from + secret.end).toReversed()) {
        const start = Math.max(from + secret.start, piece.keep);
        piece.add = mask(piece.add, { start: start - piece.keep, end: end - piece.keep });
        if (piece.keep <= from + secret.start) break;
        end = start;
      }
    }
  }

  for (const piece of pieces) {
    if (piece.keep < text.length) {
      maskFrom(Math.max(0, piece.keep - SECRET_REACH));
      text = text.slice(0, piece.keep);
    }
    while ((standing.at(-1)?.keep ?? -1) >= piece.keep) standing.pop();
    standing.push(piece);
    text += piece.add;
  }
  maskFrom(0);
}

/** The same recording, with the same times, but for the secrets in its prompts and replies. */
export function maskRecording(recording: Recording): Recording {
  const masked = structuredClone(recording);
  for (const reply of masked.replies) {
    reply.prompt = maskSecrets(reply.prompt);
    maskPieces(reply.arrivals.flatMap(({ content }) => content ?? []));
    maskPieces(reply.arrivals.flatMap(({ thinking }) => thinking ?? []));
  }
  return masked;
}

export function showsSecret({
  prompt,
  arrivals,
}: {
  prompt: string;
  arrivals: Arrival[];
}): boolean {
  const { thinking, content } = snapshotAfter(arrivals);
  return [prompt, thinking, content].some((text) => maskSecrets(text) !== text);
}
