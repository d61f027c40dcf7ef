import type { SimulationSettings } from '../../core/settings/schema.ts';
import { LASTING_FAULTS, type Fault, type LastingFault } from '../../core/settings/world.ts';
import type { FaultAnswers, MockCall } from './mock.ts';

/** MurmurHash3's finaliser: each bit of the input flips about half the bits of the output. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** A number from 0 up to 1 that depends on its arguments alone, not on what was drawn before. */
export function draw(seed: number, purpose: string, callNumber: number): number {
  let hash = scramble(seed);
  for (let at = 0; at < purpose.length; at++) hash = scramble(hash + purpose.charCodeAt(at));
  return scramble(hash + callNumber) / 2 ** 32;
}

/** Half of a call's round trip. `leg` is the call's kind and its direction, such as `edit out`. */
export function travelMs(
  { latency_ms, jitter_ms, seed }: SimulationSettings,
  leg: string,
  nth: number,
): number {
  const jitter = (2 * draw(seed, leg, nth) - 1) * jitter_ms;
  return Math.max(0, Math.round((latency_ms + jitter) / 2));
}

/** How long a `flood` or a `slow` lasts, unless it says. */
export const FAULT_SECONDS = 5;

export function isLasting(action: Fault['do'] | undefined): action is LastingFault {
  return LASTING_FAULTS.some((lasting) => lasting === action);
}

function canApply(
  fault: Fault,
  call: MockCall,
  hasTarget: boolean,
  answers: FaultAnswers,
): boolean {
  const { kind, markupRefusal, isUnmetered, rest } = call;
  if (isLasting(fault.do)) return answers.lasting[fault.do]?.(rest) !== undefined;
  switch (fault.do) {
    case 'flood':
      return !isUnmetered;
    case 'parse_error':
      return markupRefusal !== undefined;
    case 'too_old':
      return hasTarget && kind === 'edit';
    case 'deleted':
      return hasTarget;
    default:
      return true;
  }
}

interface Circumstances {
  /** The call is made at or after its reply's last arrival. */
  isFinal: boolean;
  /** The message that it edits or deletes exists. */
  hasTarget: boolean;
}

/** Counts each call, and gives its number within its kind and the first fault that hits it. */
export function createFaultPicker(
  { faults, seed }: SimulationSettings,
  answers: FaultAnswers,
): (call: MockCall, now: Circumstances) => { nth: number; fault?: Fault } {
  const counts = { send: 0, edit: 0, delete: 0, typing: 0, draft: 0, final: 0, any: 0 };
  const isDue = ({ on, nth, rate = 0, do: action }: Fault): boolean =>
    nth === undefined ? draw(seed, `${action} on ${on}`, counts[on]) < rate : nth === counts[on];

  return (call, { isFinal, hasTarget }) => {
    const targets: Fault['on'][] = isFinal ? [call.kind, 'any', 'final'] : [call.kind, 'any'];
    for (const target of targets) counts[target]++;
    const fault = faults.find(
      (each) =>
        targets.includes(each.on) && isDue(each) && canApply(each, call, hasTarget, answers),
    );
    return { nth: counts[call.kind], fault };
  };
}
