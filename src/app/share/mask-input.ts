import type { Recording } from '../../core/recording/recording.ts';
import { snapshotAfter } from '../../core/recording/snapshot.ts';
import { findSecrets } from '../../core/secrets/find.ts';
import { KnownSecrets } from '../../core/secrets/known.ts';
import {
  HIDDEN_KINDS,
  leaveOut,
  maskRecording,
  type Audience,
  type HiddenKind,
} from '../../core/secrets/recording.ts';
import { leaveOutOfTrace, maskTrace } from '../../sim/trace/mask-trace.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { serializeRecording } from '../../sources/saved.ts';

/** Something that is about to leave the page, with what was done to it. */
export interface Outgoing<Value> {
  value: Value;
  isMasked: boolean;
  /** What it has that the settings hide, whether that was left out or ticked in. */
  hidden: HiddenKind[];
}

/** `included` are the kinds of hidden text that the user has ticked in. */
function prepare<Value>(
  whole: Value,
  included: readonly HiddenKind[],
  mask: (value: Value) => Value,
  without: (value: Value, kind: HiddenKind) => Value,
): Outgoing<Value> {
  // Masking comes first, since a hidden result may be all that marks a password in the answer.
  const masked = mask(whole);
  const hidden = HIDDEN_KINDS.filter((kind) => without(masked, kind) !== masked);
  const value = hidden.filter((kind) => !included.includes(kind)).reduce(without, masked);
  return { value, isMasked: masked !== whole, hidden };
}

export function outgoingTrace(trace: Trace, included: readonly HiddenKind[]): Outgoing<Trace> {
  return prepare(trace, included, maskTrace, leaveOutOfTrace);
}

/** Without an audience, nothing counts as hidden. */
export function outgoingText(
  text: string,
  audience: Audience = [],
  included: readonly HiddenKind[] = [],
): Outgoing<string> {
  function mask(whole: string): string {
    const known = new KnownSecrets();
    known.learn(whole);
    return known.mask(whole);
  }
  function without(add: string, kind: HiddenKind): string {
    const arrivals = [{ at: 0, phase: 'final', content: { keep: 0, add } } as const];
    const rest = leaveOut(kind, { prompt: '', startAt: 0, arrivals }, audience);
    return snapshotAfter(rest.arrivals).content;
  }
  return prepare(text, included, mask, without);
}

/** What a terminal wrote or was typed, a tool's input and streamed text: no reply need show it all. */
const RAW_PIECES = [
  /"o", ?/,
  /"i", ?/,
  /"partial_json": ?/,
  /_delta", ?"(?:text|thinking)": ?/,
].map(({ source }) => new RegExp(String.raw`${source}"([^"\\]*(?:\\.[^"\\]*)*)"`, 'g'));

function spellsSecret(file: string): boolean {
  return RAW_PIECES.some((pieces) => {
    const joined = Array.from(file.matchAll(pieces), ([, piece]) => piece).join('');
    return findSecrets(joined).length > 0;
  });
}

/**
 * A recording's file holds its text in pieces and in several copies, so it cannot be masked in
 * place. Where anything must be masked or left out, a saved recording of its replies goes instead,
 * and `isReplaced` is set. Throws if its pieces spell a secret and it has no replies.
 */
export function outgoingFile(
  text: string,
  recording: Recording | undefined,
  audience: Audience,
  included: readonly HiddenKind[],
): Outgoing<string> & { isReplaced: boolean } {
  function without(whole: Recording, kind: HiddenKind): Recording {
    const replies = whole.replies.map((reply) => leaveOut(kind, reply, audience));
    const isSame = replies.every((reply, index) => reply === whole.replies[index]);
    return isSame ? whole : { ...whole, replies };
  }
  const hasReplies = recording !== undefined && recording.replies.length > 0;
  const replies = hasReplies ? prepare(recording, included, maskRecording, without) : undefined;
  const isSpelt = spellsSecret(text);
  if (replies && (isSpelt || replies.value !== recording)) {
    const value = serializeRecording(replies.value);
    return { ...replies, value, isMasked: replies.isMasked || isSpelt, isReplaced: true };
  }
  if (isSpelt)
    throw new Error('the input holds what looks like a key, in pieces that cannot be masked.');
  return { ...outgoingText(text), hidden: replies?.hidden ?? [], isReplaced: false };
}
