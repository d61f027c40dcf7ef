import { messageOf } from '../../core/input-error.ts';
import type { Recording } from '../../core/recording/recording.ts';
import { HIDDEN_KINDS } from '../../core/secrets/recording.ts';
import { systemClock } from '../../library/system-clock.ts';
import { paced } from '../../sources/live/paced.ts';
import { applyPatch, FEED_PATH, NO_RECORDING, PROMPT_LIMITS } from '../../sources/live/protocol.ts';
import type { LiveUpdate, PageMessage, ServerMessage } from '../../sources/live/protocol.ts';
import { serializeRecording } from '../../sources/saved.ts';
import { outgoingFile } from '../share/mask-input.ts';
import { showsLive, useLive } from '../state/live.ts';
import { reportTrouble } from '../state/status.ts';
import { openWork, ownSetUp, useTabMemory } from '../state/work.ts';
import { isBlank, useWork, type Input } from '../state/open-work.ts';
import { recordOf, saveWork } from '../storage/records.ts';
import { download } from '../ui/download.ts';
import { resultsSettled } from '../worker/follow-work.ts';

const RECORDING_NAME = 'live.recording.json';
const SERVER_GONE = 'The streamscope command has stopped. The text that has arrived is kept.';
/** Most of a batch's work is the worker's, so a short rest leaves the page free. */
const REST_PER_WORK = 0.5;

let socket: WebSocket | undefined;
let arrived = NO_RECORDING;
/** A refused prompt goes back into its box. */
let lastPrompt = '';

export function runSoFar(): Recording {
  return arrived;
}

/** The run so far as a file that opens with the same timing. */
export function runAsFile(): { name: string; text: string } {
  const { cast } = useLive.getState();
  if (cast !== '') return { name: 'live.cast', text: cast };
  const text = arrived.replies.length > 0 ? serializeRecording(arrived) : '';
  return { name: RECORDING_NAME, text };
}

/** Secrets are masked. A terminal's recording that spells one is saved as its replies alone. */
export function saveRun(): void {
  const { name, text } = runAsFile();
  try {
    const { value, isReplaced } = outgoingFile(text, arrived, [], HIDDEN_KINDS);
    download(isReplaced ? RECORDING_NAME : name, value);
  } catch (error) {
    reportTrouble({ message: `Nothing was saved: ${messageOf(error)}` });
  }
}

function liveInput(): Input {
  return { text: runAsFile().text, name: useLive.getState().status?.source };
}

/** Every tab shows the same run, so none needs a copy of it. */
export function showLiveRun(): void {
  const { workId: id } = useLive.getState();
  openWork({ id, origin: 'live', input: liveInput(), view: { pane: 'chat' } });
}

/** Brings the run's piece of work up to date, whether or not it is on show. */
function keepRun(): void {
  const work = useWork.getState();
  const { workId: id } = useLive.getState();
  const input = liveInput();
  if (showsLive(work)) return useWork.setState({ input });
  if (id === undefined || isBlank(input)) return;
  const run = { id, origin: 'live', input, view: work.view, ...ownSetUp() } as const;
  void saveWork(recordOf(run, 'end'), input.text);
}

/** Each batch is simulated from the start, so the next one waits for that, and then rests. */
const simulateSoon = paced(systemClock, REST_PER_WORK, async () => {
  await resultsSettled();
  useLive.setState({ recording: arrived });
  // Writing the whole run out is costly, so that is done only at first and between replies.
  const isFirst = showsLive(useWork.getState()) && !useWork.getState().input.name;
  if (isFirst || arrived.openUntil === undefined) keepRun();
  await resultsSettled();
});

function take(recording: Recording): void {
  arrived = recording;
  simulateSoon();
}

function readUpdate({ status, patch, cast }: LiveUpdate): void {
  const before = useLive.getState();
  useLive.setState({ status, cast: before.cast + cast });
  const { keep, add } = patch.replies;
  const isSameRun =
    add.length === 0 &&
    keep === arrived.replies.length &&
    patch.openUntil === arrived.openUntil &&
    status.isOver === before.status?.isOver;
  if (!isSameRun) take(applyPatch(arrived, patch));
}

function readMessage({ data }: MessageEvent<string>): void {
  const message: ServerMessage = JSON.parse(data);
  if (message.type === 'update') return readUpdate(message);
  useLive.setState({ refusal: message.why });
  useTabMemory.setState(({ prompt }) => ({ prompt: prompt || lastPrompt }));
}

function loseServer(): void {
  const { status } = useLive.getState();
  if (status?.isOver) return;
  useLive.setState({
    status: { source: status?.source ?? 'Live', isOver: true, problem: SERVER_GONE },
  });
  take({ ...arrived, openUntil: undefined });
}

/** Follows the server's live run, from its start. */
export function connect(workId: string): void {
  useLive.setState({ workId, recording: arrived });
  if (showsLive(useWork.getState())) useWork.setState({ isBorrowed: false });
  // This runs ahead of the tab's own saving, which then stores all that has come.
  window.addEventListener('pagehide', keepRun, { capture: true });
  socket = new WebSocket(`ws://${location.host}${FEED_PATH}`);
  socket.addEventListener('message', readMessage);
  socket.addEventListener('close', loseServer);
}

function send(message: PageMessage): void {
  useLive.setState({ refusal: undefined });
  socket?.send(JSON.stringify(message));
}

export function sendDraft(): void {
  lastPrompt = useTabMemory.getState().prompt;
  useTabMemory.setState({ prompt: '' });
  // One character past the limit is enough to be refused by name.
  send({ type: 'prompt', text: lastPrompt.slice(0, PROMPT_LIMITS.length + 1) });
}

export function stopAnswer(): void {
  send({ type: 'stop' });
}
