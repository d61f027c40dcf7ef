import type { Platform } from '../lib/core/platform.js';
import type { Recording } from '../lib/core/recording/recording.js';
import type { SettingsInput } from '../lib/core/settings/schema.js';
import { simulate } from '../lib/library/simulate.js';
import { PLATFORM_NAMES, PLATFORMS } from '../lib/platforms/index.js';
import type { Trace } from '../lib/sim/trace/trace.js';
import { readInput } from '../lib/sources/read-input.js';
import { playCrowd, rush } from '../src/sim/testing/crowd.ts';
import { SHAPES } from './answers.ts';
import { atMost, figure, type Result } from './measure.ts';

// Every figure here is on the virtual clock, so it is the same on any machine.

const SEEDS = [1, 2, 3, 4, 5];
const FIXED = { edit_rate_limit: 0.3 };

/** Three quarters of each rate that the adaptive pace assumes. */
const TIGHTER = [
  { calls: 5, seconds: 5 / 0.75 },
  { calls: 15, seconds: 60 },
];

interface Workload {
  name: string;
  recording: Recording;
  simulation?: SettingsInput['simulation'];
}

function reply(length: number, charsPerSecond = 300): Promise<Recording> {
  return readInput(SHAPES.answers(length), { charsPerSecond });
}

/** Each reply starts a second after the model has finished the one before. */
async function backToBack(lengths: number[]): Promise<Recording> {
  const { origin } = await reply(1);
  const replies: Recording['replies'] = [];
  for (const length of lengths) {
    const startAt = (replies.at(-1)?.arrivals.at(-1)?.at ?? 0) + 1000;
    for (const each of (await reply(length)).replies) {
      const arrivals = each.arrivals.map((arrival) => ({ ...arrival, at: arrival.at + startAt }));
      replies.push({ ...each, startAt, arrivals });
    }
  }
  return { origin, replies };
}

interface Figures {
  /** The mean of the seeds' median lags. */
  lag: number;
  /** These are the worst seed's. */
  freeze: number;
  floods: number;
  stalls: number;
}

async function play({ recording, simulation }: Workload, own: object): Promise<Figures> {
  const runs: Trace['metrics'][] = [];
  for (const seed of SEEDS) {
    const settings = { telegram: { chat: 'group', ...own }, simulation: { ...simulation, seed } };
    const { metrics, verdict } = await simulate(recording, { settings: settings as SettingsInput });
    if (!verdict.ok) throw new Error(`A run failed its verdict: ${verdict.problems[0]?.why}`);
    runs.push(metrics);
  }
  const worst = (key: 'longestFreezeMs' | 'floods' | 'stalls'): number =>
    Math.max(...runs.map((run) => run[key] ?? 0));
  return {
    lag: runs.reduce((sum, run) => sum + (run.lagMedianMs ?? NaN), 0) / runs.length / 1000,
    freeze: worst('longestFreezeMs') / 1000,
    floods: worst('floods'),
    stalls: worst('stalls'),
  };
}

type Judge = (adaptive: Figures, fixed: Figures) => Result['target'];

async function row(workload: Workload, judge: Judge): Promise<Result> {
  const [fixed, adaptive] = [await play(workload, FIXED), await play(workload, {})];
  const change = (key: keyof Figures): string => `${figure(fixed[key])} → ${figure(adaptive[key])}`;
  return {
    work: workload.name,
    measured: `lag ${change('lag')} s (${figure(adaptive.lag / fixed.lag)} ×), freeze ${change('freeze')} s, 429s ${change('floods')}, stalls ${change('stalls')}`,
    target: judge(adaptive, fixed),
  };
}

const halvesTheLag: Judge = (adaptive, fixed) => atMost(0.5, adaptive.lag / fixed.lag);
const keepsUp: Judge = ({ lag, freeze }, fixed) => ({
  text: '≤ 1.3 ×, freeze ≤ 7 s',
  isMet: lag <= 1.3 * fixed.lag && freeze <= 7,
});
const neverFloods: Judge = ({ floods, stalls }) => ({
  text: 'no 429, no stall',
  isMet: floods + stalls === 0,
});
const learns: Judge = ({ floods }) => ({ text: 'at most one 429', isMet: floods <= 1 });

async function workloads(): Promise<[Workload, Judge][]> {
  const ofLength = async (length: number, judge: Judge): Promise<[Workload, Judge]> => [
    { name: `${figure(length)} characters`, recording: await reply(length) },
    judge,
  ];
  const crowded: Workload[] = [
    {
      name: 'Four of 6,000 at once',
      recording: await reply(6000),
      simulation: { concurrent_replies: 4 },
    },
    {
      name: 'Twelve of 500 to 5,000, back to back',
      recording: await backToBack([500, 2000, 1000, 5000].flatMap((each) => [each, each, each])),
    },
    { name: '10,000 at 1,100 a second', recording: await reply(10_000, 1100) },
    { name: '60,000 at 1,100 a second', recording: await reply(60_000, 1100) },
  ];
  return [
    ...(await Promise.all([300, 1000, 2000, 3000].map((each) => ofLength(each, halvesTheLag)))),
    ...(await Promise.all([6000, 12_000, 18_000, 60_000].map((each) => ofLength(each, keepsUp)))),
    ...crowded.map((workload): [Workload, Judge] => [workload, neverFloods]),
  ];
}

/** `rate` is the bot's `calls_per_second`, where it is not the default. */
async function load(platform: Platform, rate?: number): Promise<Result> {
  const settings = { [platform]: { calls_per_second: rate } };
  const answered = await playCrowd({ platform, settings, chats: rush(500, SHAPES.answers(2000)) });
  const calls = answered.flatMap(({ trace }) => trace.calls);
  const refused = (100 * calls.filter(({ status }) => status === 429).length) / calls.length;
  const whole = answered.filter(({ trace }) => trace.verdict.ok).length;
  const lastMs = Math.max(...answered.map(({ trace }) => trace.replies[0]?.doneAt ?? Infinity));
  const isMet = refused < 2 && whole === answered.length;
  return {
    work: `500 chats at once on ${PLATFORM_NAMES[platform]}, ${rate === 0 ? 'calls_per_second 0' : 'the defaults'}`,
    measured: `${figure(refused)}% of ${calls.length.toLocaleString('en-US')} calls refused, ${whole} answers whole, the last after ${figure(lastMs / 1000)} s`,
    target: rate === 0 ? undefined : { text: '< 2%, all whole', isMet },
  };
}

export default async function* suite(): AsyncGenerator<Result> {
  const all = await workloads();
  for (const [workload, judge] of all) yield row(workload, judge);
  for (const [{ name, recording, simulation }] of all) {
    const tighter = { ...simulation, limits: TIGHTER };
    yield row({ name: `25% tighter: ${name}`, recording, simulation: tighter }, learns);
  }
  for (const platform of PLATFORMS) yield* [await load(platform, 0), await load(platform)];
}
