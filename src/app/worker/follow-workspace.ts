import { proxy } from 'comlink';
import { shallow } from 'zustand/shallow';
import { messageOf } from '../../core/input-error.ts';
import { PLATFORM_NAMES } from '../../core/platform.ts';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { settledInputs } from '../state/input.ts';
import { liveInputs, useLive } from '../state/live.ts';
import { useReading } from '../state/reading.ts';
import { setSimulatedRuns, type Run } from '../state/runs.ts';
import { changedSettings, overlayFor } from '../state/settings.ts';
import { useStatus, type Trouble } from '../state/status.ts';
import { platformsOf, useWorkspace, type Workspace } from '../state/workspace.ts';
import { connect, fetchTrace, type Connection } from './connection.ts';
import type { Reading, Source } from './engine.ts';
import { newestOnly } from './newest-only.ts';

/** A worker, and the input that it holds. */
interface Session {
  connection: Connection;
  started: Promise<void>;
  held?: { source: Source; reading: Reading };
}

let session: Session | undefined;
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
    useStatus.setState(({ work }) => ({ work: work && { ...work, progress } }));
  }
  async function greet(): Promise<void> {
    await connection.call((engine) => engine.onProgress(proxy(showProgress)));
    useReading.setState({ formats: await connection.call((engine) => engine.formats()) });
  }
  showWork('Starting the simulator');
  return { connection, started: greet() };
}

function showWork(label: string): void {
  useStatus.setState({ work: { label, cancel } });
}

/** Results of an earlier input or setting must not pass for the present one's. */
function giveUp(trouble: Trouble): void {
  setSimulatedRuns([]);
  useReading.setState({ text: useWorkspace.getState().input.text, reading: { kind: 'empty' } });
  useStatus.setState({ work: undefined, trouble });
}

function cancel(): void {
  scheduler.cancel();
  endSession();
  giveUp({ message: 'The simulation was cancelled.', retry: scheduler.request });
}

export function sourceOf(workspace: Workspace): Source {
  const { text, readAs } = workspace.input;
  const { simulation } = resolveSettings(changedSettings(workspace));
  const live = liveInputs.has(workspace.input) ? useLive.getState().recording : undefined;
  return { text, readAs, live, charsPerSecond: simulation.chars_per_second };
}

async function read(current: Session, source: Source): Promise<Reading> {
  const { connection, held } = current;
  if (held && shallow(held.source, source)) return held.reading;
  showWork('Reading the input');
  const reading = await connection.call<Reading>((engine) => engine.read(source));
  current.held = { source, reading };
  return reading;
}

/** A saved trace brings its platform and settings, once. While they stand, it is shown as saved. */
function adoptSavedTrace(input: Workspace['input'], reading: Reading): boolean {
  if (reading.kind !== 'recording' || !reading.saved || settledInputs.has(input)) return false;
  const { input: newest, view } = useWorkspace.getState();
  const { platform, settings } = reading.saved;
  settledInputs.add(input);
  if (newest === input) {
    useWorkspace.setState({
      scenario: { settings: overlayFor(settings) },
      view: { ...view, chats: platform },
    });
  }
  return true;
}

async function simulateRuns({ connection }: Session, workspace: Workspace): Promise<Run[]> {
  const settings = changedSettings(workspace);
  const runs: Run[] = [];
  for (const platform of platformsOf(workspace.view.chats)) {
    const label = PLATFORM_NAMES[platform];
    showWork(`Simulating ${label}`);
    runs.push({ key: platform, label, trace: await fetchTrace(connection, platform, settings) });
  }
  return runs;
}

async function refresh(signal: AbortSignal): Promise<void> {
  // Trouble that can be retried is the simulator's own, and this is the retry.
  if (useStatus.getState().trouble?.retry) useStatus.setState({ trouble: undefined });
  const workspace = useWorkspace.getState();
  try {
    const current = (session ??= startSession());
    // A worker that is still loading is kept: another would load no sooner.
    await current.started;
    signal.throwIfAborted();
    signal.addEventListener('abort', endSession);
    const reading = await read(current, sourceOf(workspace));
    if (adoptSavedTrace(workspace.input, reading)) return;
    const runs = reading.kind === 'recording' ? await simulateRuns(current, workspace) : [];
    useReading.setState({ text: workspace.input.text, reading });
    setSimulatedRuns(runs);
    useStatus.setState({ work: undefined });
  } catch (error) {
    if (signal.aborted) return;
    endSession();
    giveUp({ message: messageOf(error), retry: scheduler.request });
  }
}

/** Keeps the reading and the runs in step with the workspace. */
export function followWorkspace(): void {
  useWorkspace.subscribe((now, before) => {
    const isSameRun =
      now.input === before.input &&
      now.settings === before.settings &&
      now.scenario === before.scenario &&
      now.view.chats === before.view.chats;
    if (!isSameRun) scheduler.request();
  });
  useLive.subscribe((now, before) => {
    const isShown = liveInputs.has(useWorkspace.getState().input);
    if (isShown && now.recording !== before.recording) scheduler.request();
  });
  scheduler.request();
}
