import { proxy } from 'comlink';
import { shallow } from 'zustand/shallow';
import { messageOf } from '../../core/input-error.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { showsLive, useLive } from '../state/live.ts';
import { setSimulatedRuns, useReading, type Run } from '../state/results.ts';
import { changedSettings } from '../state/settings.ts';
import { useStatus, type Trouble } from '../state/status.ts';
import { platformsOf, useWork, type OpenWork } from '../state/open-work.ts';
import { connect, fetchTrace, type Connection } from './connection.ts';
import type { ReadResult } from './engine.ts';
import { adoptLog } from './saved-trace.ts';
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
    const [formats] = await Promise.all([
      connection.call((engine) => engine.formats()),
      connection.call((engine) => engine.onProgress(proxy(showProgress))),
    ]);
    useReading.setState({ formats });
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

export function workerInputOf(workspace: OpenWork): WorkerInput {
  const { text, readAs } = workspace.input;
  const { simulation } = resolveSettings(changedSettings(workspace));
  const live = showsLive(workspace) ? useLive.getState().recording : undefined;
  return { text, readAs, live, charsPerSecond: simulation.chars_per_second };
}

async function read(current: Session, source: WorkerInput): Promise<ReadResult> {
  const { connection, held } = current;
  if (held && shallow(held.source, source)) return held.reading;
  const reading = await connection.call<ReadResult>((engine) => engine.read(source));
  current.held = { source, reading };
  return reading;
}

async function simulateRuns({ connection }: Session, workspace: OpenWork): Promise<Run[]> {
  const settings = changedSettings(workspace);
  const runs: Run[] = [];
  for (const platform of platformsOf(workspace.view.chats)) {
    showTask(`Simulating ${PLATFORM_NAMES[platform]}`);
    const trace = await fetchTrace(connection, platform, settings);
    // A bot's own run is the same whichever platform is asked for.
    if (!trace || runs.some(({ key }) => key === trace.platform)) continue;
    runs.push({ key: trace.platform, label: PLATFORM_NAMES[trace.platform], trace });
  }
  return runs;
}

async function refresh(signal: AbortSignal): Promise<void> {
  // Trouble that can be retried is the simulator's own, and this is the retry.
  if (useStatus.getState().trouble?.retry) useStatus.setState({ trouble: undefined });
  try {
    const current = (session ??= startSession());
    // A worker that is still loading is kept: another would load no sooner.
    const started = current.started.then(() => {
      signal.throwIfAborted();
      signal.addEventListener('abort', endSession);
    });
    const workspace = useWork.getState();
    // All is asked at once, so that the worker need not wait while the page is busy drawing.
    const [reading, runs] = await Promise.all([
      read(current, workerInputOf(workspace)),
      simulateRuns(current, workspace),
      started,
    ]);
    useReading.setState({ text: workspace.input.text, reading });
    setSimulatedRuns(runs);
    useStatus.setState({ task: undefined });
    if (useWork.getState().input === workspace.input) adoptLog(reading);
  } catch (error) {
    if (signal.aborted) return;
    endSession();
    giveUp({ message: messageOf(error), retry: scheduler.request });
  }
}

/** Resolves once the results are those of the newest input, or have been given up. */
export const resultsSettled = scheduler.settled;

/** Keeps the reading and the runs in step with the workspace. */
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
