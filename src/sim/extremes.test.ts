import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FAULT_ACTIONS } from '../core/settings/world.ts';
import { fieldsOf } from '../library/settings/sections.ts';
import { simulate } from '../library/sim.ts';
import { simulate as playRecording } from '../library/simulate.ts';
import { PLATFORMS } from '../platforms/index.ts';
import { final, recordingOf } from './testing/scenario.ts';
import { createVirtualClock } from './virtual-clock.ts';

const REVIEW = readFileSync('public/samples/review.stream.jsonl', 'utf8');

const extremes = PLATFORMS.flatMap((platform) =>
  [platform, 'simulation'].flatMap((section) =>
    fieldsOf(section)
      .filter(({ control }) => control === 'number')
      .flatMap(({ key, min, max }) => [min, max].map((value) => [platform, section, key, value])),
  ),
);

test.each(extremes)(
  'on %s, %s.%s at %s loses no text unreported',
  async (platform, section, key, value) => {
    const trace = await simulate(REVIEW, { platform, settings: { [section]: { [key]: value } } });
    expectAccountedFor(trace);
    // A timeout shorter than the round trip leaves every send unanswered.
    expect(trace.verdict.ok).toBe(
      key !== 'call_timeout_ms' || value > 1000 || platform === 'discord',
    );
  },
);

test.each(PLATFORMS.flatMap((platform) => FAULT_ACTIONS.map((action) => [platform, action])))(
  'on %s, %s on every call loses no text unreported',
  async (platform, action) => {
    const settings = { simulation: { faults: [{ on: 'any', rate: 1, do: action }] } };
    expectAccountedFor(await simulate(REVIEW, { platform, settings }));
  },
);

function expectAccountedFor({ replies, verdict }) {
  expect(replies.filter(({ doneAt }) => doneAt === undefined)).toEqual([]);
  const unreported = verdict.problems.filter(
    ({ kind, reply, source }) =>
      kind === 'missing' &&
      !replies[reply].undelivered.some(
        // A reply that is shut out of its chat never reads the rest of its source.
        ({ source: { start, end }, why }) =>
          start <= source.start && (source.start < end || why.includes('cannot write')),
      ),
  );
  expect(unreported).toEqual([]);
}

test('a run that is on course for too many calls is refused early', async () => {
  const arrivals = Array.from({ length: 60_000 }, (_, nth) => ({
    phase: 'content',
    at: (nth + 1) * 2000,
    content: { keep: nth * 8, add: `${String(nth).padStart(6, 'w')}\n\n` },
  }));
  const recording = { ...recordingOf([]), replies: [{ prompt: '', startAt: 0, arrivals }] };
  const clock = createVirtualClock();
  const run = playRecording(recording, { clock, settings: { telegram: { chunk_size: 200 } } });
  await expect(run).rejects.toThrow('limit of 50,000 calls');
  expect(clock.now()).toBeLessThan(arrivals[4000].at);
});

test('a run that begins with many calls for each reply, but fits, is played', async () => {
  // Only the first 600 replies keep the chat waiting, which takes three times the calls.
  const replies = Array.from({ length: 10_000 }, (_, nth) => ({
    ...recordingOf([[nth * 20_000 + (nth < 600 ? 15_000 : 10), final('Hi there')]]).replies[0],
    startAt: nth * 20_000,
  }));
  const { calls } = await playRecording({ ...recordingOf([]), replies });
  expect(calls).toHaveLength(600 * 6 + 9400 * 2);
});
