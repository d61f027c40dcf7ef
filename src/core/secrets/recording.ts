/**
 * A recording holds its text in pieces, and no piece need show what it is part of. So the pieces
 * are joined, the whole is searched, and each piece is overwritten with its share. Every length
 * stays, and with it every offset and time.
 */

import { partitionPoint, shift } from '../range.ts';
import type { Arrival, RecordedReply, Recording, Splice } from '../recording/recording.ts';
import { snapshotAfter } from '../recording/snapshot.ts';
import type { PlatformSettings } from '../settings/schema.ts';
import type { ToolRange } from '../stream/delta.ts';
import { MASK, REACH } from './find.ts';
import { KnownSecrets, mapTexts } from './known.ts';
import { hiddenToolActivity } from './tool-activity.ts';

const FIELDS = ['content', 'thinking'] as const;
type Field = (typeof FIELDS)[number];

/** A field's text just before a rewrite, or at the end. */
interface Version {
  text: string;
  toolRanges: readonly ToolRange[];
  /** No later version has the text from here on. 0 for the last. */
  dropsFrom: number;
}

interface Patch {
  start: number;
  text: string;
}

/** Copies of the arrivals, with the patches for each version written into the pieces that spell it. */
function patchPieces(
  arrivals: readonly Arrival[],
  field: Field,
  patchesFor: (version: Version) => Patch[],
): Arrival[] {
  const standing: Splice<string>[] = [];
  const toolRanges: ToolRange[] = [];
  let text = '';

  function patchFrom(dropsFrom: number): void {
    for (const patch of patchesFor({ text, toolRanges, dropsFrom })) {
      const patchEnd = patch.start + patch.text.length;
      let index = partitionPoint(standing, ({ keep }) => keep <= patch.start) - 1;
      for (let piece; (piece = standing[index]) && piece.keep < patchEnd; index++) {
        const start = Math.max(patch.start, piece.keep);
        const end = Math.min(patchEnd, standing[index + 1]?.keep ?? text.length);
        const share = patch.text.slice(start - patch.start, end - patch.start);
        piece.add =
          piece.add.slice(0, start - piece.keep) + share + piece.add.slice(end - piece.keep);
      }
    }
  }

  const copies = arrivals.map((arrival) => {
    const piece = arrival[field] && { ...arrival[field] };
    if (piece && piece.keep < text.length) {
      patchFrom(piece.keep);
      text = text.slice(0, piece.keep);
    }
    if (arrival.toolRanges) toolRanges.splice(arrival.toolRanges.keep);
    for (const range of arrival.toolRanges?.add ?? []) toolRanges.push(range);
    if (!piece) return arrival;
    while ((standing.at(-1)?.keep ?? -1) >= piece.keep) standing.pop();
    standing.push(piece);
    text += piece.add;
    return { ...arrival, [field]: piece };
  });
  patchFrom(0);
  return copies;
}

export function learnFromPieces(known: KnownSecrets, { arrivals }: RecordedReply): void {
  for (const field of FIELDS) {
    patchPieces(arrivals, field, ({ text, dropsFrom }) => {
      known.learn(text.slice(Math.max(0, dropsFrom - REACH)));
      return [];
    });
  }
}

export function maskPieces<Reply extends RecordedReply>(known: KnownSecrets, reply: Reply): Reply {
  function masks({ text, dropsFrom }: Version): Patch[] {
    const from = Math.max(0, dropsFrom - REACH);
    return known
      .find(text.slice(from))
      .map((range) => shift(range, from))
      .map(({ start, end }) => ({ start, text: MASK.repeat(end - start) }));
  }
  const arrivals = FIELDS.reduce((each, field) => patchPieces(each, field, masks), reply.arrivals);
  return { ...reply, arrivals };
}

/** The recording with its secrets masked, or the same object where it has none. */
export function maskRecording(recording: Recording): Recording {
  const known = new KnownSecrets();
  for (const reply of recording.replies) learnFromPieces(known, reply);
  mapTexts(recording, (text) => (known.learn(text), text), FIELDS);
  if (known.isEmpty) return recording;
  const replies = recording.replies.map((reply) => maskPieces(known, reply));
  return mapTexts({ ...recording, replies }, (text) => known.mask(text), FIELDS);
}

export const HIDDEN_KINDS = ['thinking', 'tools'] as const;
export type HiddenKind = (typeof HIDDEN_KINDS)[number];

/** The settings of each chat that shows a reply. What any of them shows is not hidden. */
export type Audience = readonly PlatformSettings[];

/** Stand-ins for text that is left out. The first that fits is used, and spaces fill the rest. */
const STAND_INS = {
  thinking: ['(left out)', '…'],
  result: ['⎿ (left out)', '⎿'],
  call: ['● **Tool**', '● T()', '●'],
};

function standIn(kind: keyof typeof STAND_INS, length: number): string {
  return (STAND_INS[kind].find((words) => words.length <= length) ?? '').padEnd(length);
}

function toolPatches({ text, toolRanges, dropsFrom }: Version, audience: Audience): Patch[] {
  const [first = [], ...others] = audience.map((own) => hiddenToolActivity(text, toolRanges, own));
  const starts = others.map((hidden) => new Set(hidden.map(({ start }) => start)));
  return first
    .filter(({ start, end }) => end > dropsFrom && starts.every((each) => each.has(start)))
    .map(({ kind, start, end }) => {
      // What a later version keeps may yet prove to be the answer.
      const from = Math.max(start, dropsFrom);
      return { start: from, text: standIn(kind, end - start).slice(from - start) };
    });
}

/** The reply without one kind of what the settings hide, or the same object where it has none. */
export function leaveOut<Reply extends RecordedReply>(
  kind: HiddenKind,
  reply: Reply,
  audience: Audience,
): Reply {
  const { thinkingMs } = snapshotAfter(reply.arrivals);
  const showsThinking = (own: PlatformSettings): boolean =>
    own.show_thinking && thinkingMs >= own.thinking_min_ms;
  if (kind === 'thinking' && audience.some(showsThinking)) return reply;

  let hasChanged = false;
  const field = kind === 'thinking' ? 'thinking' : 'content';
  const arrivals = patchPieces(reply.arrivals, field, (version) => {
    const { text, dropsFrom } = version;
    const patches =
      kind === 'tools'
        ? toolPatches(version, audience)
        : [{ start: dropsFrom, text: standIn(kind, text.length).slice(dropsFrom) }];
    const changes = patches.filter((patch) => !text.startsWith(patch.text, patch.start));
    hasChanged ||= changes.length > 0;
    return changes;
  });
  return hasChanged ? { ...reply, arrivals } : reply;
}
