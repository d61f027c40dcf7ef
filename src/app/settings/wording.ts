import type { Fault, LimitWindow } from '../../core/settings/world.ts';

function describeFault({ on, nth, rate = 0, do: action, seconds }: Fault): string {
  const share = `${Math.round(rate * 100)}% of ${on === 'any' ? 'all' : on} calls`;
  const calls = nth === undefined ? share : `${on} ${nth}`;
  return `${action} on ${calls}${seconds === undefined ? '' : `, ${seconds} s`}`;
}

function describeWindow({ calls, seconds, on }: LimitWindow): string {
  return `${calls} ${on?.join(', ') ?? 'calls'} in ${seconds} s`;
}

/** Any setting's value, in a few words. */
export function describeValue(value: unknown): string {
  if (!Array.isArray(value)) return value === '' ? '""' : String(value);
  const items: (Fault | LimitWindow)[] = value;
  const words = items.map((item) => ('do' in item ? describeFault(item) : describeWindow(item)));
  return words.join('; ') || 'none';
}
