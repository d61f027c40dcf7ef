import type { Boundary } from '../../core/chunk/chunk.ts';
import type { Fault } from '../../core/settings/world.ts';
import type { BudgetTrack, ProblemKind, TraceCall, WarningKind } from '../../sim/trace/trace.ts';
import type { Tone } from '../ui/tone.ts';

export const FINDING_NAMES: Record<ProblemKind | WarningKind, string> = {
  missing: 'Text missing',
  altered: 'Text altered',
  duplicate: 'Text doubled',
  out_of_order: 'Out of order',
  leftover: 'Leftover in the chat',
  early_retry: 'Retried too early',
  leak: 'Secret shown',
  unjudged: 'Could not judge',
  invalid_payload: 'Invalid payload',
  freeze: 'Long freeze',
  flood: 'Flood limit hit',
  truncated: 'Truncated',
  raw_markup: 'Raw markup shown',
  plain_fallback: 'Sent as plain text',
  source_error: 'Answer incomplete',
};

export const BOUNDARY_NAMES: Record<Boundary, string> = {
  block: 'Edge of a code block',
  paragraph: 'Paragraph break',
  line: 'Line break',
  sentence: 'End of a sentence',
  space: 'Space',
  hard: 'Hard cut',
};

export const CONFIDENCE_TONES: Record<BudgetTrack['confidence'], Tone> = {
  documented: 'ok',
  observed: 'neutral',
  inferred: 'warning',
  assumed: 'warning',
};

/** Each completes "This call…". */
export const FAULT_EFFECTS: Record<Fault['do'], string> = {
  flood: 'is answered with a 429',
  server_error: 'meets a server error',
  timeout_lost: 'is lost on the way',
  timeout_delivered: 'lands, but its response is lost',
  slow: 'is answered slowly',
  parse_error: 'has its markup refused',
  too_old: 'finds the message too old to edit',
  deleted: 'finds the message deleted',
  restart: 'lands, but meets a server error',
  blocked: 'finds the bot shut out of the chat',
  migrated: 'finds the group upgraded to a supergroup',
  bad_buttons: 'has its buttons refused',
  no_history: 'is refused as a reply to the prompt',
};

/** `flood_wait` becomes `Flood wait`. */
export function titleOf(kind: string): string {
  return kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll('_', ' ');
}

export function nameOfCall({ kind, nth }: TraceCall): string {
  return `${titleOf(kind)} ${nth}`;
}

export function outcomeOf({ status, stalled, pending }: TraceCall): { words: string; tone: Tone } {
  if (pending) return { words: 'in flight', tone: 'neutral' };
  if (status === 0) return { words: 'no response', tone: 'danger' };
  if (status >= 400) return { words: String(status), tone: 'danger' };
  return stalled
    ? { words: `${status}, stalled`, tone: 'warning' }
    : { words: String(status), tone: 'ok' };
}
