import type { ChatKind } from '../../core/platform.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import {
  adviseChunkSize,
  adviseRate,
  MARGIN,
  roundRate,
  withMargin,
  type Advice,
} from './advice.ts';
import { sustainedRates } from './bounds.ts';
import { CHATS, type Tuning } from './chats.ts';
import { ASSUMPTIONS, secondsBetweenEdits } from './snippets.ts';
import { isFlooding, RATES, type Outcome, type Trials } from './sweep.ts';

export interface Recommendation {
  chat: ChatKind;
  advice: Record<keyof Tuning, Advice>;
  /** False where no `edit_rate_limit` keeps within the limits. */
  holds: boolean;
  /** What the simulations showed, a sentence each. */
  findings: string[];
  /** The recommended rate, as most bots set it. */
  secondsBetweenEdits: number;
  /** What the bot must do besides, for the advice to hold. */
  assumptions: string;
}

type FloodsAt = (rate: number) => Promise<boolean>;

export function recommendedTuning({ advice }: Recommendation): Tuning {
  return { edit_rate_limit: advice.edit_rate_limit.value, chunk_size: advice.chunk_size.value };
}

/** By bisection: where one rate floods, the faster ones are taken to. */
async function slowestThatFloods(rates: number[], floodsAt: FloodsAt): Promise<number | undefined> {
  const middle = Math.floor(rates.length / 2);
  const rate = rates[middle];
  if (rate === undefined) return undefined;
  if (!(await floodsAt(rate))) return slowestThatFloods(rates.slice(middle + 1), floodsAt);
  return (await slowestThatFloods(rates.slice(0, middle), floodsAt)) ?? rate;
}

/** For an input that floods at the rate which the windows allow. */
async function slowDown(allowed: Advice, floodsAt: FloodsAt): Promise<Advice | undefined> {
  for (const rate of RATES.filter((each) => each < allowed.value).reverse()) {
    const value = roundRate(withMargin(rate));
    if ((await floodsAt(rate)) || (await floodsAt(value))) continue;
    const reason = `The flood limit allows a rate of ${allowed.value}, but this input floods there. It does not flood at ${rate}, and this rate leaves a further margin of ${MARGIN}.`;
    return { ...allowed, value, decidedBy: 'sweep', reason };
  }
  return undefined;
}

function describeOutcomes(outcomes: Outcome[], chat: ChatKind): string[] {
  const worst = (figure: Exclude<keyof Outcome, 'truncated' | 'note'>): number =>
    Math.max(...outcomes.map((outcome) => outcome[figure]));
  const flooding = outcomes.some(isFlooding)
    ? `${worst('floods')} × 429 and ${countOf(worst('slowed'), 'slowed call')}, which no slower edit_rate_limit cures`
    : 'no 429 and no stall';
  return [
    outcomes[0]?.note,
    `Simulated on ${countOf(outcomes.length, 'seed')}: ${flooding}. At worst, lag p95 is ${formatDuration(worst('lagP95Ms'))} and the longest freeze ${formatDuration(worst('longestFreezeMs'))}, with ${countOf(worst('calls'), 'call')}.`,
    worst('sendWaits') > 0 &&
      `${PLATFORM_NAMES[CHATS[chat].platform]}'s headers hold back ${countOf(worst('sendWaits'), 'send')}, since edit_rate_limit does not pace sends there.`,
    outcomes.some(({ truncated }) => truncated) && 'max_chunks cuts this input short.',
  ].filter((sentence) => typeof sentence === 'string');
}

async function describeHeadroom(rate: number, floodsAt: FloodsAt): Promise<string> {
  const faster = RATES.filter((each) => each > rate);
  const floodsFrom = await slowestThatFloods(faster, floodsAt);
  return floodsFrom === undefined
    ? `This input alone floods at no rate up to ${Math.max(rate, ...faster)}.`
    : `In the sweep, this input alone floods from ${floodsFrom} a second.`;
}

/** The fastest settings that the limits sustain, slowed further if this input floods at them. */
export async function recommend(trials: Trials, chat: ChatKind): Promise<Recommendation> {
  const chunkSize = adviseChunkSize(chat, trials.settings);
  const run = (edit_rate_limit: number): Promise<Outcome[]> =>
    trials.run(chat, { edit_rate_limit, chunk_size: chunkSize.value });
  const floodsAt: FloodsAt = async (rate) => (await run(rate)).some(isFlooding);

  const allowed = adviseRate(chat, trials.settings);
  const clean = (await floodsAt(allowed.value)) ? await slowDown(allowed, floodsAt) : allowed;
  const rate = clean ?? allowed;
  const overrun = sustainedRates(chat, trials.settings).find((window) => window.rate < rate.value);

  const findings = describeOutcomes(await run(rate.value), chat);
  if (overrun) {
    findings.push(
      `Even the slowest edit_rate_limit fills "${overrun.limit.label}" in a long reply.`,
    );
  } else if (clean === allowed) findings.push(await describeHeadroom(rate.value, floodsAt));
  return {
    chat,
    advice: { edit_rate_limit: rate, chunk_size: chunkSize },
    holds: clean !== undefined && !overrun,
    findings,
    secondsBetweenEdits: secondsBetweenEdits(rate.value),
    assumptions: ASSUMPTIONS,
  };
}
