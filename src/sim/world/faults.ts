import type { SimulationSettings } from '../../core/settings/schema.ts';
import type { Fault } from '../../core/settings/world.ts';
import type { MockCall } from './mock-platform.ts';
import { draw } from './random.ts';

/** How long a `flood` or a `slow` lasts, unless it says. */
export const FAULT_SECONDS = 5;

function canApply(fault: Fault, { kind, markupRefusal }: MockCall, hasTarget: boolean): boolean {
  switch (fault.do) {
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
export function createFaultPicker({
  faults,
  seed,
}: SimulationSettings): (call: MockCall, now: Circumstances) => { nth: number; fault?: Fault } {
  const counts = { send: 0, edit: 0, delete: 0, typing: 0, draft: 0, final: 0, any: 0 };
  const isDue = ({ on, nth, rate = 0, do: action }: Fault): boolean =>
    nth === undefined ? draw(seed, `${action} on ${on}`, counts[on]) < rate : nth === counts[on];

  return (call, { isFinal, hasTarget }) => {
    const targets: Fault['on'][] = isFinal ? [call.kind, 'any', 'final'] : [call.kind, 'any'];
    for (const target of targets) counts[target]++;
    const fault = faults.find(
      (each) => targets.includes(each.on) && isDue(each) && canApply(each, call, hasTarget),
    );
    return { nth: counts[call.kind], fault };
  };
}
