import type { Platform } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import type { ProblemKind } from '../../sim/trace/trace.ts';
import type { Sample } from './samples.ts';

/** A common fault. It opens with the naive bot, and `shows` says how that fails. */
export interface GalleryEntry extends Sample {
  platform: Platform;
  settings: SettingsInput;
  /** What the verdict holds against the naive bot. */
  problem: ProblemKind;
  /** What streamscope does instead. */
  remedy: string;
  /** A link holds a sample by its id, so an entry that gets another input also gets another id. */
  earlier?: Pick<Sample, 'id' | 'file'>;
}

/** Its pieces come more slowly than the throttle opens, so the missing flush costs it nothing. */
const STEADY = 'query.deltas.jsonl';
/** Puts the first cut inside its code block. */
const SHORT_MESSAGES = { chunk_size: 320 };

export const GALLERY: readonly GalleryEntry[] = [
  {
    id: 'ignored-wait-2',
    earlier: { id: 'ignored-wait', file: 'review.stream.jsonl' },
    file: STEADY,
    title: 'An ignored wait',
    shows: 'Told to wait 8 s, the naive bot calls again at once, and gets one 429 after another.',
    remedy: 'streamscope makes no call until the wait is over, then sends the newest text.',
    problem: 'early_retry',
    platform: 'telegram',
    settings: {
      simulation: { bot: 'naive', faults: [{ on: 'edit', nth: 2, do: 'flood', seconds: 8 }] },
    },
  },
  {
    id: 'last-edit',
    file: 'build.deltas.jsonl',
    title: 'A rate-limited last edit',
    shows: 'The last edit gets a 429. The naive bot logs it, and the ending never arrives.',
    remedy: 'streamscope keeps the finished text until the platform has confirmed it.',
    problem: 'missing',
    platform: 'telegram',
    settings: {
      simulation: { bot: 'naive', faults: [{ on: 'final', nth: 1, do: 'flood', seconds: 20 }] },
    },
  },
  {
    id: 'trailing-flush',
    file: 'short.stream.jsonl',
    title: 'No trailing flush',
    shows: 'The last words come too soon after an edit, and the naive bot never sends them.',
    remedy: 'streamscope sends held text when the wait ends, even if no more text comes.',
    problem: 'missing',
    platform: 'telegram',
    settings: { simulation: { bot: 'naive' } },
  },
  {
    id: 'cut-tag-2',
    earlier: { id: 'cut-tag', file: 'long-answer.md' },
    file: STEADY,
    title: 'A tag cut in two',
    shows: 'The naive bot cuts its HTML inside a code block, and Telegram refuses both halves.',
    remedy: 'streamscope cuts the parsed document, so every message is valid on its own.',
    problem: 'invalid_payload',
    platform: 'telegram',
    settings: { telegram: SHORT_MESSAGES, simulation: { bot: 'naive' } },
  },
  {
    id: 'cut-fence-2',
    earlier: { id: 'cut-fence', file: 'review.stream.jsonl' },
    file: STEADY,
    title: 'A fence cut in two',
    shows: 'The naive bot cuts inside a code block, and Discord shows the code as prose.',
    remedy: 'streamscope moves a code block whole, or closes it and opens it again.',
    problem: 'invalid_payload',
    platform: 'discord',
    settings: { discord: SHORT_MESSAGES, simulation: { bot: 'naive' } },
  },
];

/** The entries as stored links know them. */
export const EARLIER_ENTRIES: readonly GalleryEntry[] = GALLERY.flatMap((entry) =>
  entry.earlier ? { ...entry, ...entry.earlier } : [],
);
