import { expect, it } from 'vitest';
import { play, prose, streamed } from '../../sim/testing/scenario.ts';
import { whyNoEffect, whyNotMet } from './no-effect.ts';
import { resolveSettings } from './resolve.ts';
import { fieldsOf } from './sections.ts';

const SCRIPT = streamed(prose(20));

/** A value that the setting takes, other than the one that it has. */
function otherValue(field, value) {
  if (field.control === 'number') return value === field.min ? field.max : field.min;
  if (field.control === 'choice') return field.options.findLast((option) => option !== value);
  return field.control === 'switch' ? !value : 'other';
}

it.each([{}, { simulation: { bot: 'naive' } }, { simulation: { jitter_ms: 0 } }])(
  'a setting that is said to have no effect under %j has none',
  async (given) => {
    const settings = resolveSettings(given);
    const { calls } = await play(SCRIPT, settings);
    const idle = ['telegram', 'simulation'].flatMap((section) =>
      fieldsOf(section)
        .filter(({ key }) => whyNoEffect(section, key, settings)?.startsWith('No effect'))
        .map((field) => ({ section, field })),
    );
    expect(idle.length).toBeGreaterThan(2);
    for (const { section, field } of idle) {
      const own = settings[section];
      const changed = { ...own, [field.key]: otherValue(field, own[field.key]) };
      const other = await play(SCRIPT, { ...settings, [section]: changed });
      expect(other.calls, field.key).toEqual(calls);
    }
  },
);

it("names the naive bot's strategy, and a footer that fills a message", () => {
  const naive = resolveSettings({ simulation: { bot: 'naive' } });
  expect(whyNoEffect('telegram', 'strategy', naive)).toBe('No effect on the naive bot.');
  expect(whyNoEffect('telegram', 'chunk_size', naive)).toBeUndefined();
  const long = resolveSettings({ discord: { chunk_size: 200, footer: 'x'.repeat(200) } });
  expect(whyNoEffect('discord', 'footer', long)).toMatch(/as long as a whole message/);
});

it('says which faults no call met', async () => {
  const faults = [
    { on: 'edit', nth: 1, do: 'slow' },
    { on: 'edit', nth: 900, do: 'slow' },
    { on: 'draft', rate: 1, do: 'flood' },
    { on: 'send', nth: 1, do: 'too_old' },
  ];
  const trace = await play(SCRIPT, { simulation: { faults } });
  expect(faults.map((fault) => whyNotMet(fault, trace))).toEqual([
    undefined,
    `No call met this fault: the run has ${trace.metrics.calls.edit} edit calls.`,
    'No call met this fault: the run has 0 draft calls.',
    'No call met this fault in this run.',
  ]);
});
