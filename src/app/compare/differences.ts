import type { Section } from '../../core/settings/schema.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { whyNoEffect } from '../../library/settings/no-effect.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { describeValue } from '../settings/wording.ts';

export interface Difference {
  name: string;
  before: string;
  after: string;
  /** Where it is a setting. */
  section?: Section;
}

/** Only the settings that both have: Discord has no `chat`. */
function settingDifferences(before: object, after: object, section: Section): Difference[] {
  const earlier = new Map(Object.entries(before));
  return Object.entries(after)
    .filter(([name]) => earlier.has(name))
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(earlier.get(name)))
    .map(([name, value]) => ({
      name,
      before: describeValue(earlier.get(name)),
      after: describeValue(value),
      section,
    }));
}

/** Without the copies that `concurrent_replies` makes. */
function answersOf({ replies }: Trace): string {
  return [...new Set(replies.map(({ answer }) => answer))].join('');
}

function describeText(trace: Trace): string {
  return `${trace.origin.label}, ${countOf(answersOf(trace).length, 'character')}`;
}

/** When each piece of a reply came. Measured from its start, a copy has the same times. */
function arrivalsOf({ replies }: Trace): string {
  const times = replies.map(({ startAt, arrivals }) =>
    arrivals.map(({ at }) => Math.round(at - startAt)).join(),
  );
  return [...new Set(times)].join(';');
}

function describeTiming({ replies }: Trace): string {
  const pieces = replies.reduce((sum, { arrivals }) => sum + arrivals.length, 0);
  const end = replies.at(-1)?.arrivals.at(-1)?.at ?? 0;
  return `${countOf(pieces, 'piece')} in ${formatDuration(end)}`;
}

function inputDifferences(before: Trace, after: Trace): Difference[] {
  const differs = (of: (trace: Trace) => unknown): boolean => of(before) !== of(after);
  const named = (name: string, describe: (trace: Trace) => string): Difference[] => {
    const now = differs(describe) ? describe(after) : `${describe(after)}, but not the same`;
    return [{ name, before: describe(before), after: now }];
  };
  if (differs(answersOf) || differs(({ origin }) => origin.format)) {
    return named('input', describeText);
  }
  // Invented times follow a setting, which is then named itself.
  const isRepaced =
    after.origin.timing !== 'recorded' &&
    differs(({ settings }) => settings.simulation.chars_per_second);
  const isRetimed =
    differs(arrivalsOf) ||
    (!differs(({ replies }) => replies.length) &&
      differs(({ replies }) => replies.map(({ startAt }) => startAt).join()));
  return isRetimed && !isRepaced ? named('input timing', describeTiming) : [];
}

/** What two runs were given that is not the same, and that bears on them. */
export function differencesOf(before: Trace, after: Trace): Difference[] {
  const [from, to] = [before.platform, after.platform];
  const own = settingDifferences(before.settings[from], after.settings[to], to);
  // One without effect may only have followed the default of another, which is then what changed.
  const telling = own.filter(
    ({ name }) => !whyNoEffect(to, name, after.settings)?.startsWith('No effect'),
  );
  return [
    ...inputDifferences(before, after),
    ...(from === to
      ? []
      : [{ name: 'platform', before: PLATFORM_NAMES[from], after: PLATFORM_NAMES[to] }]),
    ...(telling.length > 0 ? telling : own),
    ...settingDifferences(before.settings.simulation, after.settings.simulation, 'simulation'),
  ];
}
