// What the workers make of the work: how the input was read, its messages, and its runs.
import { create } from 'zustand';
import type { Platform } from '../../core/platform.ts';
import type { LintReport } from '../../platforms/debugger/report.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import type { FloodRates, FormattedMessage, Readers, ReadResult } from '../worker/engine.ts';
import { lacksSource } from './linked.ts';
import { select, useSelection } from './selection.ts';

/**
 * How the worker read the input. It also tells the readers and the flood rates, which keeps their
 * code and the mocks out of the page's first script.
 */
interface ReadingState extends Readers {
  /** The text that `reading` and the runs are of. It trails the input while the worker is busy. */
  text: string;
  reading: ReadResult;
  floodRates: FloodRates;
}

export const useReading = create<ReadingState>(() => ({
  text: '',
  reading: { kind: 'empty' },
  formats: [],
  payloadKinds: {},
  floodRates: {},
}));

/** What the formatter alone makes of a Markdown input. */
export interface Formatted {
  /** It trails the input while the worker is busy. */
  text: string;
  platform: Platform;
  messages: FormattedMessage[];
}

/** Absent outside Preview, and where the input is not Markdown. */
export const useFormatted = create<{ formatted?: Formatted }>(() => ({}));

/** A trace on show. Its `key` stays the same when the run is simulated again. */
export interface Run {
  key: string;
  /** Such as `Telegram`, or `Pinned · Telegram`. */
  label: string;
  trace: Trace;
}

interface RunSources {
  /** What the input and the settings give: a run for each platform on show. */
  simulated: readonly Run[];
  /** An earlier run, kept for comparison. */
  pinned?: Run;
  /** Someone's bot on the mock. It is shown in place of the simulated runs. */
  watched?: Run;
}

interface RunsState extends RunSources {
  /** One run, or two side by side on one playhead. Empty until there is something to show. */
  runs: readonly Run[];
}

export const useRuns = create<RunsState>(() => ({ simulated: [], runs: [] }));

function runsOnShow({ simulated, pinned, watched }: RunSources): readonly Run[] {
  const current = watched ? [watched] : simulated;
  // There is room for two, so the pinned run waits while both platforms are on show.
  return pinned && current.length < 2 ? [pinned, ...current] : current;
}

function setSources(change: Partial<RunSources>): void {
  useRuns.setState((state) => ({ ...change, runs: runsOnShow({ ...state, ...change }) }));
}

/** In another simulation, a selected freeze's index may be that of a freeze at some other time. */
function dropMovedFreeze(before: readonly Run[], now: readonly Run[]): void {
  const { selection } = useSelection.getState();
  if (selection?.kind !== 'freeze') return;
  const [was, is] = [before, now].map(
    (runs) => runs.find(({ key }) => key === selection.run)?.trace.freezes[selection.index],
  );
  if (was && !(is && is.start < was.end && was.start < is.end)) select(undefined);
}

export function setSimulatedRuns(simulated: readonly Run[]): void {
  const before = useRuns.getState().simulated;
  setSources({ simulated });
  dropMovedFreeze(before, simulated);
}

/** `label` is the run's own, such as `Telegram`. */
export function pinRun(label: string, trace: Trace): void {
  setSources({ pinned: { key: 'pinned', label: `Pinned · ${label}`, trace } });
}

export function unpinRun(): void {
  setSources({ pinned: undefined });
}

export function setWatchedRun(watched: Run | undefined): void {
  setSources({ watched });
}

/** A bot's own run without the model's text cannot be played again under other settings. */
export function useIsRunFixed(): boolean {
  return useRuns(
    ({ watched, simulated }) =>
      watched !== undefined || simulated.some(({ trace }) => lacksSource(trace)),
  );
}

function durationOf({ runs }: RunsState): number {
  return Math.max(0, ...runs.map(({ trace }) => trace.durationMs));
}

/** Of the longest run on show. */
export function useDurationMs(): number {
  return useRuns(durationOf);
}

export function currentDurationMs(): number {
  return durationOf(useRuns.getState());
}

/** Present while the debugger is on show. It has no run, so no timeline and no settings. */
export function usePayloadReport(): LintReport | undefined {
  const showsBot = useRuns(({ watched }) => watched !== undefined);
  return useReading(({ reading }) =>
    reading.kind === 'payload' && !showsBot ? reading.report : undefined,
  );
}
