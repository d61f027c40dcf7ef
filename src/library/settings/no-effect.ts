// Settings and faults that can make no difference to a run, each with the reason.
import { chatChosenBy, type Platform, type PlatformRow } from '../../core/platform.ts';
import type { Section, Settings } from '../../core/settings/schema.ts';
import type { Fault } from '../../core/settings/world.ts';
import { ruleOf } from '../../core/stream/strategies.ts';
import { countOf } from '../../core/units.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import type { Trace } from '../../sim/trace/trace.ts';

/** All that the naive bot reads. `chat` chooses the mock. */
const NAIVE_SETTINGS = ['chat', 'chunk_size', 'edit_rate_limit', 'call_timeout_ms'];

type Remarks = Record<string, string | false | undefined>;

function platformRemarks(platform: Platform, settings: Settings): Remarks {
  const own = settings[platform];
  const row: PlatformRow = PLATFORM_ROWS[platform];
  const { noun, hasDrafts } = chatChosenBy(row, own);
  const slides = ruleOf(own.strategy).preview?.bound === 'tail_window';
  const overChunk = `No effect above chunk_size, which is ${own.chunk_size}.`;
  return {
    ...row.withoutEffect?.(own),
    edit_rate_limit:
      own.pace === 'adaptive' &&
      !(ruleOf(own.strategy).asDraft && hasDrafts) &&
      'The adaptive pace does not use this rate.',
    strategy:
      ruleOf(own.strategy).asDraft &&
      !hasDrafts &&
      `A ${noun} has no drafts, so the reply is shown by edits.`,
    last_chunk_size: !own.footer && 'No effect without a footer.',
    tail_window:
      !slides && !own.show_thinking
        ? `No effect under the strategy ${own.strategy} while thinking is hidden.`
        : own.tail_window > own.chunk_size && overChunk,
    thinking_min_ms: !own.show_thinking && 'No effect while show_thinking is off.',
    footer:
      own.footer.length >= own.chunk_size &&
      'The footer is as long as a whole message, so it goes alone and may be cut short.',
  };
}

function simulationRemarks({ simulation }: Settings, trace: Trace | undefined): Remarks {
  const isRandom = simulation.jitter_ms > 0 || simulation.faults.some(({ rate }) => rate);
  return {
    seed: !isRandom && 'No effect without jitter or a fault that has a rate.',
    chars_per_second:
      trace?.origin.timing === 'recorded' && 'No effect on this input, which has its own timing.',
  };
}

/** Why the setting makes no difference under the others, if that is so. */
export function whyNoEffect(
  section: Section,
  key: string,
  settings: Settings,
  trace?: Trace,
): string | undefined {
  if (section === 'simulation') return simulationRemarks(settings, trace)[key] || undefined;
  if (settings.simulation.bot !== 'naive')
    return platformRemarks(section, settings)[key] || undefined;
  return NAIVE_SETTINGS.includes(key) ? undefined : 'No effect on the naive bot.';
}

/** Undefined where a call met the fault, or still may. */
export function whyNotMet({ on, nth, do: action }: Fault, trace: Trace): string | undefined {
  const isOfKind = on !== 'any' && on !== 'final';
  const aimedAt = trace.calls.filter(({ kind }) => !isOfKind || kind === on);
  const candidates = nth === undefined || on === 'final' ? aimedAt : aimedAt.slice(nth - 1, nth);
  if (trace.openUntil !== undefined || candidates.some(({ fault }) => fault === action)) return;
  const noun = isOfKind ? `${on} call` : 'call';
  if (candidates.length > 0) return 'No call met this fault in this run.';
  return `No call met this fault: the run has ${countOf(aimedAt.length, noun)}.`;
}
