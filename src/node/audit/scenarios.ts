import { closest } from 'fastest-levenshtein';
import { InputError } from '../../core/input-error.ts';
import type { Platform } from '../../core/platform.ts';
import type { Fault, Limits } from '../../core/settings/world.ts';
import { shorten } from '../../core/text.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import type { Scene } from '../check/stage.ts';
import { ANSWERS, type AnswerId } from './answers.ts';

/** A column of the grid: what happens while the answer is delivered. */
export interface Condition extends Pick<Scene, 'presses' | 'dropAfterMs'> {
  /** Why its scenarios matter. Without it, each gives the reason of its answer. */
  why?: string;
  /** The answers that it is crossed with. Each run takes real seconds, so few cross with all. */
  answers: readonly AnswerId[];
  faults?: Fault[];
  limits?: Limits;
  isGroup?: boolean;
  /** How long the model takes. */
  seconds?: number;
  /**
   * Why a sound bot may never meet it, as the end of a sentence. Without this, every bot that
   * writes the whole answer must meet the fault.
   */
  unmet?: string;
}

export interface Scenario {
  id: string;
  answer: AnswerId;
  condition: string;
  why: string;
}

export const EVERY_ANSWER = Object.keys(ANSWERS) as AnswerId[];
const WAIT_SECONDS = 4;

export const CONDITIONS: Record<string, Condition> = {
  'no-fault': { answers: EVERY_ANSWER },
  'flood-middle': {
    why: 'After a 429 in mid-reply, the bot must wait out retry_after and then catch up.',
    answers: ['plain', 'long', 'long-code'],
    // A bot may stream by edits or by drafts, or only send the parts of the finished answer.
    faults: (['edit', 'draft', 'send'] as const).map((on) => ({
      on,
      nth: 2,
      do: 'flood',
      seconds: WAIT_SECONDS,
    })),
    unmet: 'the bot made no second send, edit or draft',
  },
  'flood-last': {
    why: 'No later edit makes up for a 429 on the last write, so the bot must repeat that write.',
    answers: ['plain', 'long', 'long-code'],
    faults: [{ on: 'final', nth: 1, do: 'flood', seconds: WAIT_SECONDS }],
  },
  'refused-markup': {
    why: 'When the markup of the last write is refused, its text must still arrive.',
    answers: ['plain', 'long-code', 'symbols'],
    faults: [{ on: 'final', nth: 1, do: 'parse_error' }],
    unmet: "no write held both markup and the answer's last words",
  },
  timeout: {
    why: 'The last write can hang and never arrive, and the bot must make it again.',
    answers: ['plain', 'long'],
    faults: [{ on: 'final', nth: 1, do: 'timeout_lost' }],
    dropAfterMs: 6000,
  },
  'busy-group': {
    why: "In a busy group, other replies leave this one only a few of the chat's calls.",
    answers: ['plain', 'long'],
    limits: [{ calls: 3, seconds: 8 }],
    isGroup: true,
  },
  stop: {
    why: 'When the user presses Stop, the reply must end soon, and leave no placeholder or typing behind.',
    answers: ['long'],
    presses: 'stop',
    seconds: 14,
    unmet: 'the bot showed no Stop button',
  },
  allow: {
    why: 'When Claude asks to use a tool and the user presses Allow, the answer must go on.',
    answers: ['tool-calls'],
    presses: 'allow',
    unmet: 'the bot showed no Allow button',
  },
};

export function cross(columns: Record<string, Pick<Condition, 'why' | 'answers'>>): Scenario[] {
  return Object.entries(columns).flatMap(([condition, { answers, why }]) =>
    answers.map((answer) => ({
      id: `${answer}.${condition}`,
      answer,
      condition,
      why: why ?? ANSWERS[answer].why,
    })),
  );
}

export function botScenarios(platform: Platform): Scenario[] {
  const canHappen = ({ faults = [] }: Condition): boolean =>
    !MOCKS[platform].acceptsAnyMarkup || faults.every((fault) => fault.do !== 'parse_error');
  return cross(
    Object.fromEntries(Object.entries(CONDITIONS).filter(([, each]) => canHappen(each))),
  );
}

/** Each list holds ids of scenarios, rows or columns, with commas between them. */
export function choose(
  scenarios: readonly Scenario[],
  { only, skip }: { only?: string[]; skip?: string[] },
  known: readonly Scenario[] = scenarios,
): Scenario[] {
  const namesOf = ({ id, answer, condition }: Scenario): string[] => [id, answer, condition];
  const names = known.flatMap(namesOf);
  function matcher(option: string, lists: string[]): (scenario: Scenario) => boolean {
    const given = lists.flatMap((list) => list.toLowerCase().split(/[\s,]+/)).filter(Boolean);
    const unknown = given.find((name) => !names.includes(name));
    if (unknown !== undefined) {
      const meant = closest(shorten(unknown), names);
      throw new InputError(
        `--${option} names ${shorten(unknown)}, but there is no such scenario. Did you mean ${meant}? See --list.`,
      );
    }
    return (scenario) => namesOf(scenario).some((name) => given.includes(name));
  }
  const isWanted = only ? matcher('only', only) : (): boolean => true;
  const isSkipped = matcher('skip', skip ?? []);
  const chosen = scenarios.filter((scenario) => isWanted(scenario) && !isSkipped(scenario));
  if (chosen.length === 0) throw new InputError('--only and --skip leave no scenario to run.');
  return chosen;
}
