import { proxy } from 'comlink';
import { shallow } from 'zustand/shallow';
import { messageOf } from '../../core/input-error.ts';
import { LOG_FORMAT } from '../../library/explain/log-format.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { showsLive, useLive } from '../state/live.ts';
import { setSimulatedRuns, useReading, type Run } from '../state/results.ts';
import { changedSettings, resolvedSettings, overlayFor } from '../state/settings.ts';
import { useStatus, type Trouble } from '../state/status.ts';
import {
  changeWork,
  platformsOf,
  setView,
  useWork,
  type Input,
  type OpenWork,
} from '../state/open-work.ts';
import { connect, fetchTrace, type Connection } from './connection.ts';
import type { ReadResult } from './engine.ts';
import { newestOnly } from './newest-only.ts';
import type { WorkerInput } from './source.ts';

/** In Preview only the verdict needs the simulation, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 350;

/** A worker, and the input that it holds. */
interface Session {
  connection: Connection;
  started: Promise<void>;
  held?: { source: WorkerInput; reading: ReadResult };
}

let session: Session | undefined;
/** Holds an input that is about to be opened, and then takes the place of `session`. */
let nextSession: Session | undefined;
let typing: ReturnType<typeof setTimeout> | undefined;
const scheduler = newestOnly(refresh);

function endSession(): void {
  session?.connection.close();
  session = undefined;
}

function startSession(): Session {
  const connection = connect();
  function showProgress(progress: number): void {
    // A busy worker runs on for a moment after it is closed.
    if (session?.connection !== connection) return;
    useStatus.setState(({ task }) => ({ task: task && { ...task, progress } }));
  }
  async function greet(): Promise<void> {
    const [readers] = await Promise.all([
      connection.call((engine) => engine.readers()),
      connection.call((engine) => engine.onProgress(proxy(showProgress))),
    ]);
    useReading.setState(readers);
  }
  return { connection, started: greet() };
}

function showTask(label: string): void {
  useStatus.setState({ task: { label, cancel } });
}

/** Results of an earlier input or setting must not pass for the present one's. */
function giveUp(trouble: Trouble): void {
  setSimulatedRuns([]);
  useReading.setState({ text: useWork.getState().input.text, reading: { kind: 'empty' } });
  useStatus.setState({ task: undefined, trouble });
}

function cancel(): void {
  scheduler.cancel();
  endSession();
  giveUp({ message: 'The simulation was cancelled.', retry: scheduler.request });
}

export function workerInputOf(work: OpenWork): WorkerInput {
  const { text, readAs } = work.input;
  const { simulation } = resolvedSettings(work);
  const live = showsLive(work) ? useLive.getState().recording : undefined;
  return { text, readAs, live, charsPerSecond: simulation.chars_per_second };
}

/** Undefined unless the worker already holds this input. */
function heldReading({ held }: Session, source: WorkerInput): ReadResult | undefined {
  if (!held) return undefined;
  const { reading } = held;
  // A saved run has its own times, so the pace that it is read at plays no part.
  const { charsPerSecond } = reading.kind === 'recording' && reading.saved ? held.source : source;
  return shallow(held.source, { ...source, charsPerSecond }) ? reading : undefined;
}

async function read(current: Session, source: WorkerInput): Promise<ReadResult> {
  const reading =
    heldReading(current, source) ??
    (await current.connection.call<ReadResult>((engine) => engine.read(source)));
  current.held = { source, reading };
  return reading;
}

/** Reads an input before it is opened. The work on show keeps its worker meanwhile. */
export async function readAhead({ text, readAs }: Input): Promise<ReadResult> {
  nextSession?.connection.close();
  const next = (nextSession = startSession());
  const source = { ...workerInputOf(useWork.getState()), text, readAs, live: undefined };
  const [reading] = await Promise.all([read(next, source), next.started]);
  return reading;
}

function sessionFor(source: WorkerInput): Session {
  if (nextSession?.held) {
    const isOpened = heldReading(nextSession, source) !== undefined;
    (isOpened ? session : nextSession)?.connection.close();
    if (isOpened) session = nextSession;
    nextSession = undefined;
  }
  return (session ??= startSession());
}

async function simulateRuns({ connection }: Session, work: OpenWork): Promise<Run[]> {
  const settings = changedSettings(work);
  const runs: Run[] = [];
  for (const platform of platformsOf(work.view.chats)) {
    showTask(`Simulating ${PLATFORM_NAMES[platform]}`);
    const trace = await fetchTrace(connection, platform, settings);
    // A bot's own run is the same whichever platform is asked for.
    if (!trace || runs.some(({ key }) => key === trace.platform)) continue;
    runs.push({ key: trace.platform, label: PLATFORM_NAMES[trace.platform], trace });
  }
  return runs;
}

/** A log that has just been read brings its chat and its pace, for Tune, and shows its explanation. */
function adoptLog(reading: ReadResult): void {
  const isLog = reading.kind === 'recording' && reading.origin.format === LOG_FORMAT.format;
  if (!isLog || !reading.saved || useWork.getState().scenario) return;
  changeWork({ scenario: { settings: overlayFor(reading.saved.settings) } });
  setView({ workspace: 'replay', pane: 'chat', side: 'inspector', chats: reading.saved.platform });
}

async function refresh(signal: AbortSignal): Promise<void> {
  // Trouble that can be retried is the simulator's own, and this is the retry.
  if (useStatus.getState().trouble?.retry) useStatus.setState({ trouble: undefined });
  try {
    const work = useWork.getState();
    const source = workerInputOf(work);
    const current = sessionFor(source);
    // A worker that is still loading is kept: another would load no sooner.
    const started = current.started.then(() => {
      signal.throwIfAborted();
      signal.addEventListener('abort', endSession);
    });
    // All is asked at once, so that the worker need not wait while the page is busy drawing.
    const [reading, floodRates, runs] = await Promise.all([
      read(current, source),
      current.connection.call((engine) => engine.floodRates(changedSettings(work))),
      simulateRuns(current, work),
      started,
    ]);
    useReading.setState({ text: work.input.text, reading, floodRates });
    setSimulatedRuns(runs);
    useStatus.setState({ task: undefined });
    if (useWork.getState().input === work.input) adoptLog(reading);
  } catch (error) {
    if (signal.aborted) return;
    endSession();
    giveUp({ message: messageOf(error), retry: scheduler.request });
  }
}

/** Resolves once the results are those of the newest input, or have been given up. */
export const resultsSettled = scheduler.settled;

/** Keeps the reading and the runs in step with the work. */
export function followWork(): void {
  useWork.subscribe((now, before) => {
    const isSameRun =
      now.input === before.input &&
      now.settings === before.settings &&
      now.overrides === before.overrides &&
      now.scenario === before.scenario &&
      now.view.chats === before.view.chats;
    if (isSameRun) return;
    clearTimeout(typing);
    const isTyped = now.id === before.id && now.input.text !== before.input.text && !showsLive(now);
    if (isTyped && now.view.workspace === 'preview')
      typing = setTimeout(scheduler.request, TYPING_PAUSE_MS);
    else scheduler.request();
  });
  useLive.subscribe((now, before) => {
    const isShown = showsLive(useWork.getState());
    if (isShown && now.recording !== before.recording) scheduler.request();
  });
  scheduler.request();
}
