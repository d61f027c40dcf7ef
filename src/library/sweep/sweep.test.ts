import { describe, expect, it } from 'vitest';
import { cached } from '../../core/cached.ts';
import type { Platform, ChatKind } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { prose, recordingOf, streamed } from '../../sim/testing/scenario.ts';
import { mergeSettings, resolveSettings } from '../settings/resolve.ts';
import { simulate } from '../simulate.ts';
import { CHAT_KINDS, CHATS, settingsFor, tuningOf } from './chats.ts';
import { measureHere } from './measure-here.ts';
import { recommend, recommendedTuning } from './recommend.ts';
import { isFlooding, RATES, sweep, createTrials } from './sweep.ts';

const SHORT = recordingOf(streamed(prose(20)));
const MEDIUM = recordingOf(streamed(prose(80)));
/** Well over a minute, so it fills every window. */
const LONG = recordingOf(streamed(prose(550)));

/** A measure reuses what it has parsed and aligned, so the tests share one for each recording. */
const measureOf = cached(measureHere);

const trialsOf = (settings: SettingsInput = {}, recording = SHORT) =>
  createTrials(resolveSettings(settings), measureOf(recording));
const rateFor = async (chat: ChatKind, settings: SettingsInput, recording = SHORT) =>
  (await recommend(trialsOf(settings, recording), chat)).advice.edit_rate_limit;

describe('a sweep', () => {
  it('counts stalls and waits on headers as flooding, where no 429 is drawn', async () => {
    for (const chat of ['private', 'discord'] as const) {
      const trials = trialsOf({}, MEDIUM);
      const tuning = tuningOf(chat, trials.settings);
      const [slow, safe, fast] = await Promise.all(
        [0.2, 0.9, 3].map((edit_rate_limit) => trials.run(chat, { ...tuning, edit_rate_limit })),
      );
      expect(safe.map(isFlooding)).toEqual([false, false, false]);
      expect(fast.map(isFlooding)).toEqual([true, true, true]);
      expect(fast.map(({ floods }) => floods)).toEqual([0, 0, 0]);
      expect(safe[0].lagP95Ms).toBeLessThan(slow[0].lagP95Ms);
    }
  });

  it('plays each rate at the fixed pace, even where the present pace is adaptive', async () => {
    const settings = resolveSettings({ telegram: { pace: 'adaptive', edit_rate_limit: 0.77 } });
    const trials = createTrials(settings, async (_, { telegram }) => telegram);
    const points = await sweep(trials, 'private', 'edit_rate_limit');
    expect(points.map(({ value }) => value)).toEqual([...RATES, 0.77].sort((a, b) => a - b));
    for (const { value, outcomes } of points) {
      expect(outcomes[0]).toMatchObject({ pace: 'fixed', edit_rate_limit: value });
    }
  });

  it('holds the present value, stops at the cap and marks truncated runs', async () => {
    const settings = {
      discord: { chunk_size: 1234, max_chunks: 10 },
      simulation: { jitter_ms: 0 },
    };
    const points = await sweep(trialsOf(settings, MEDIUM), 'discord', 'chunk_size');
    expect(points.map(({ value }) => value).slice(-4)).toEqual([1234, 1400, 1900, 2000]);
    expect(points[0]?.outcomes).toMatchObject([{ truncated: true }]);
    expect(points.at(-1)?.outcomes).toMatchObject([{ truncated: false }]);
  });

  it('measures what a whole trace says, whatever was played before', async () => {
    const recording = recordingOf(streamed(`**Plan** of \`steps\`\n\n${prose(80)}`));
    const measure = measureHere(recording);
    const runs: [Platform, SettingsInput][] = [
      ['telegram', {}],
      ['telegram', { telegram: { edit_rate_limit: 0.2, strategy: 'final' } }],
      ['telegram', { telegram: { chunk_size: 500 } }],
      ['discord', { discord: { chunk_size: 500 } }],
      ['discord', { discord: { chunk_size: 500, max_chunks: 2 } }],
      ['discord', { simulation: { concurrent_replies: 2 } }],
    ];
    for (const [platform, settings] of runs) {
      const { metrics, calls, verdict } = await simulate(recording, { platform, settings });
      expect(await measure(platform, settings)).toMatchObject({
        lagP95Ms: metrics.lagP95Ms,
        longestFreezeMs: metrics.longestFreezeMs,
        calls: calls.length,
        truncated: verdict.warnings.some(({ kind }) => kind === 'truncated'),
      });
    }
  });

  it('plays each seed once, however often a tuning is asked for', async () => {
    const seeds: unknown[] = [];
    const measure = measureHere(SHORT);
    const trials = createTrials(
      resolveSettings({ simulation: { seed: 1e9 } }),
      (platform, settings) => {
        seeds.push(settings.simulation?.seed);
        return measure(platform, settings);
      },
    );
    const tuning = { edit_rate_limit: 1, chunk_size: 1000 };
    await Promise.all([trials.run('group', tuning), trials.run('group', tuning)]);
    expect(seeds).toEqual([1e9, 1e9 - 1, 1e9 - 2]);
  });
});

describe('a recommendation', () => {
  const CASES: Record<string, SettingsInput> = {
    'the defaults': {},
    'three replies at once': { simulation: { concurrent_replies: 3 } },
    'the tail strategy': { telegram: { strategy: 'tail' }, discord: { strategy: 'tail' } },
    drafts: { telegram: { strategy: 'draft' }, simulation: { concurrent_replies: 2 } },
    'an unsteady network': { simulation: { latency_ms: 600, jitter_ms: 900 } },
    'own windows': { simulation: { limits: [{ calls: 12, seconds: 30 }] } },
  };

  for (const chat of CHAT_KINDS) {
    it.each(Object.entries(CASES))(
      `from a short reply holds for a long one: ${chat}, %s`,
      async (_, given) => {
        const recommendation = await recommend(trialsOf(given), chat);
        expect(recommendation.holds).toBe(true);
        const tuned = settingsFor(chat, recommendedTuning(recommendation));
        const settings = mergeSettings(given, tuned, { simulation: { seed: 77 } });
        for (const recording of [SHORT, LONG]) {
          const { floods, slowed, sendWaits } = await measureOf(recording)(
            CHATS[chat].platform,
            settings,
          );
          expect({ floods, slowed }).toEqual({ floods: 0, slowed: sendWaits });
        }
      },
    );
  }

  it("is bounded by a group's minute, which a short reply never fills", async () => {
    const { advice, findings } = await recommend(trialsOf({}, MEDIUM), 'group');
    expect(advice.edit_rate_limit).toMatchObject({
      value: 0.3,
      decidedBy: 'window',
      limit: { label: '20 sends and edits in a fixed minute', confidence: 'observed' },
    });
    expect(advice.chunk_size).toMatchObject({ value: 1900, decidedBy: 'heavy_calls' });
    expect(findings.at(-1)).toContain('floods from 1.1 a second');
  });

  it('says how well each limit is known, and which bound decided', async () => {
    expect(await rateFor('private', {})).toMatchObject({
      value: 0.9,
      limit: { confidence: 'inferred' },
    });
    expect(await rateFor('private', { simulation: { limits: 'optimistic' } })).toMatchObject({
      value: 4.5,
      limit: { confidence: 'assumed' },
    });
    expect(await rateFor('private', { simulation: { jitter_ms: 1250 } })).toMatchObject({
      value: 0.8,
      decidedBy: 'network',
    });
    expect(
      await rateFor('discord', { simulation: { limits: 'none', latency_ms: 0 } }),
    ).toMatchObject({
      value: 30,
      decidedBy: 'network',
    });
  });

  it('slows down further where the input floods at the rate that the window allows', async () => {
    const clean = await measureHere(SHORT)('telegram', {});
    const trials = createTrials(resolveSettings(), async (_, { telegram }) => ({
      ...clean,
      slowed: Number((telegram?.edit_rate_limit ?? 0) > 0.6),
    }));
    const { advice } = await recommend(trials, 'private');
    expect(advice.edit_rate_limit).toMatchObject({ value: 0.45, decidedBy: 'sweep' });
  });

  it('is not skewed by faults, the naive bot or the present tuning', async () => {
    const disturbed: SettingsInput = {
      telegram: { edit_rate_limit: 9, chunk_size: 300 },
      simulation: { bot: 'naive', faults: [{ on: 'any', rate: 0.5, do: 'flood' }] },
    };
    expect(await recommend(trialsOf(disturbed), 'private')).toEqual(
      await recommend(trialsOf(), 'private'),
    );
  });

  it("tells of Discord's sends that wait, and does not slow the edits for them", async () => {
    const given: SettingsInput = { discord: { strategy: 'final' } };
    const { advice, findings, holds } = await recommend(trialsOf(given, LONG), 'discord');
    expect([advice.edit_rate_limit.value, holds]).toEqual([0.9, true]);
    expect(findings.join(' ')).toMatch(/headers hold back \d+ send/);
  });

  it('admits it where no rate keeps within the limits', async () => {
    const limits = [{ calls: 10, seconds: 3600 }];
    const { holds, findings } = await recommend(trialsOf({ simulation: { limits } }), 'private');
    expect(holds).toBe(false);
    expect(findings.at(-1)).toContain('Even the slowest');
  });
});
