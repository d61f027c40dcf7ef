// The table adds the platforms to the core's types, so the declarations must reach it.
import '../platforms/index.ts';
import type { Recording } from '../core/recording/recording.ts';
import { refuseSettingsAmong } from './settings/misplaced.ts';
import { resolveSettings } from './settings/resolve.ts';
import { simulate as simulateRecording, type SimulateOptions } from './simulate.ts';
import { maskTrace } from '../sim/trace/mask-trace.ts';
import type { Trace } from '../sim/trace/trace.ts';
import { readInput } from '../sources/read-input.ts';

export { explainLog } from './explain/explain-log.ts';
export { createRecorder, type Recorder } from './recorder.ts';
export { parseTelegram } from '../platforms/telegram/mock/markup/parse.ts';

export type { Recording } from '../core/recording/recording.ts';
export type { Entity } from '../sim/rich-text.ts';
export type { Metrics, Trace, Verdict } from '../sim/trace/trace.ts';

/** Plays Markdown, or a recording in any format that the app opens, into a mock chat. Secrets in the trace are masked. */
export async function simulate(
  input: string | Recording,
  options: Omit<SimulateOptions, 'clock'> = {},
): Promise<Trace> {
  refuseSettingsAmong(options);
  const charsPerSecond = resolveSettings(options.settings).simulation.chars_per_second;
  const recording = typeof input === 'string' ? await readInput(input, { charsPerSecond }) : input;
  return maskTrace(await simulateRecording(recording, options));
}
