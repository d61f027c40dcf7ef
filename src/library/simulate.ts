import type { Platform } from '../core/platform.ts';
import type { Recording } from '../core/recording/recording.ts';
import type { SettingsInput } from '../core/settings/schema.ts';
import { PLATFORM_ROWS, checkPlatform } from '../platforms/index.ts';
import { MOCKS } from '../platforms/mocks.ts';
import { playRun, type RunOptions } from '../sim/play.ts';
import { buildTrace } from '../sim/trace/build-trace.ts';
import type { Trace } from '../sim/trace/trace.ts';
import { createVirtualClock, type VirtualClock } from '../sim/virtual-clock.ts';
import { resolveSettings } from './settings/resolve.ts';
import { platformOf } from './settings/sections.ts';

export interface SimulateOptions {
  /** The preset's by default, else the first in the table. */
  platform?: Platform;
  /** In the YAML's shape. */
  settings?: SettingsInput;
  clock?: VirtualClock;
}

/**
 * Plays a recording through the bot into a mock chat, on a virtual clock. The same recording,
 * settings and seed give the same trace.
 */
export async function simulate(
  recording: Recording,
  options: SimulateOptions = {},
): Promise<Trace> {
  const run = runOf(options);
  return buildTrace(await playRun(recording, run), run.mock);
}

/** Checks the options, and looks the platform's rows up. */
export function runOf({ platform: named, settings: given, clock }: SimulateOptions): RunOptions {
  const settings = resolveSettings(given);
  const platform = checkPlatform(named ?? platformOf(given));
  return { platform, row: PLATFORM_ROWS[platform], mock: MOCKS[platform], settings, clock };
}

/** Reports before each timer how much of the recording has played. A slow chat goes on long after 1. */
export function reportingClock(
  { replies }: Recording,
  report: (share: number) => void,
): VirtualClock {
  const clock = createVirtualClock();
  const end = replies.at(-1)?.arrivals.at(-1)?.at ?? 0;
  return {
    ...clock,
    run: (goOn) =>
      clock.run((next) => {
        report(next < end ? next / end : 1);
        return goOn?.(next) ?? true;
      }),
  };
}
