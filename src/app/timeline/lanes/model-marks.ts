import type { Arrival } from '../../../core/recording/recording.ts';
import { applyChange, EMPTY_SNAPSHOT, type Snapshot } from '../../../core/recording/snapshot.ts';
import { shorten } from '../../../core/text.ts';
import { countOf, formatDuration } from '../../../core/units.ts';
import type { Trace, TraceReply } from '../../../sim/trace/trace.ts';
import type { Mark } from './mark.ts';

/** Output that stops for longer than this shows as a pause. */
const PAUSE_MS = 1000;
const MAX_QUOTE_LENGTH = 160;

type Activity = 'quiet' | 'thinking' | 'text' | 'tool';

/** A stretch in which the model did one thing, and the reply on either side of it. */
interface Spell {
  activity: Activity;
  startMs: number;
  endMs: number;
  before: Snapshot;
  after: Snapshot;
}

function activityOf({ phase, thinking, content, toolRanges }: Arrival): Activity | undefined {
  if (toolRanges?.add.length) return 'tool';
  if (content?.add) return 'text';
  return phase === 'thinking' || thinking ? 'thinking' : undefined;
}

/** Thinking and a running tool go on without output; text does not. */
function lastsThroughSilence({ activity, after }: Spell): boolean {
  return activity === 'tool' ? after.toolRanges.at(-1)?.kind === 'call' : activity !== 'text';
}

function spellsOf({ startAt, arrivals }: TraceReply): Spell[] {
  const spells: Spell[] = [];
  const begin = (activity: Activity, startMs: number, before: Snapshot): Spell => {
    const spell = { activity, startMs, endMs: startMs, before, after: before };
    spells.push(spell);
    return spell;
  };
  let spell = begin('quiet', startAt, EMPTY_SNAPSHOT);
  for (const arrival of arrivals) {
    if (arrival.at - spell.endMs > PAUSE_MS && !lastsThroughSilence(spell)) {
      spell = begin('quiet', spell.endMs, spell.after);
    }
    spell.endMs = arrival.at;
    const activity = activityOf(arrival) ?? spell.activity;
    if (activity !== spell.activity) spell = begin(activity, arrival.at, spell.after);
    spell.after = applyChange(spell.after, arrival);
  }
  return spells.filter(({ activity, startMs, endMs }) => activity !== 'quiet' || endMs > startMs);
}

function growth(before: string, after: string): string {
  return countOf(Math.max(0, after.length - before.length), 'character');
}

const WORDS: Record<Activity, (spell: Spell) => Pick<Mark, 'title' | 'label' | 'why'>> = {
  quiet: () => ({ title: 'No output', why: 'Nothing arrived from the model.' }),
  thinking: ({ before, after }) => ({
    title: 'Thinking',
    label: 'thinking',
    why: `The model was thinking, and sent ${growth(before.thinking, after.thinking)} of its reasoning.`,
  }),
  text: ({ before, after }) => ({
    title: 'Text',
    label: 'text',
    why: `The model wrote ${growth(before.content, after.content)}.`,
  }),
  tool: ({ before, after }) => {
    const calls = after.toolRanges
      .slice(before.toolRanges.length)
      .filter(({ kind }) => kind === 'call')
      .map(({ start, end }) => after.content.slice(start, end));
    return {
      title: 'Tool use',
      label: 'tool',
      why: shorten(calls.join(', '), MAX_QUOTE_LENGTH) || 'A tool answered.',
    };
  },
};

function interruptions({ arrivals, abortedAt }: TraceReply): Mark[] {
  const last = arrivals.at(-1);
  const warning = (atMs: number, title: string, why: string): Mark[] => [
    { look: 'warning', startMs: atMs, endMs: atMs, title, why },
  ];
  if (abortedAt !== undefined) return warning(abortedAt, 'Stopped', 'The user stopped the reply.');
  return last?.error === undefined
    ? []
    : warning(last.at, 'Model error', shorten(last.error, MAX_QUOTE_LENGTH));
}

function spellMark(spell: Spell): Mark {
  const { activity, startMs, endMs } = spell;
  return { look: activity, startMs, endMs, ...WORDS[activity](spell) };
}

export function modelMarks({ replies, origin }: Trace): Mark[] {
  const output = replies.flatMap((reply, index) =>
    [...spellsOf(reply).map(spellMark), ...interruptions(reply)].map((mark): Mark => ({
      ...mark,
      reply: index,
      target: { kind: 'reply', index },
    })),
  );
  const gaps = origin.shortenedGaps.map(({ start, end, realMs }): Mark => ({
    look: 'gap',
    startMs: start,
    endMs: end,
    title: 'Idle time, shortened',
    label: `${formatDuration(realMs)} idle`,
    why: `Nothing happened for ${formatDuration(realMs)}, shown here as ${formatDuration(end - start)}.`,
  }));
  return [...output, ...gaps];
}
