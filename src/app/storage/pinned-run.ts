import * as v from 'valibot';
import { InputError, messageOf } from '../../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../../core/limits.ts';
import { defaultSettings } from '../../library/settings/resolve.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { readVersioned } from '../share/read-work.ts';
import { pinRun, unpinRun, useRuns, type Run } from '../state/results.ts';
import { select, useSelection } from '../state/selection.ts';
import { showNote } from '../state/status.ts';
import { ownSetUp } from '../state/work.ts';
import { changeWork, newId, setView, useWork } from '../state/open-work.ts';
import { fetchTrace, withOwnWorker } from '../worker/connection.ts';
import type { ReadResult } from '../worker/engine.ts';
import { isOpenElsewhere } from './locks.ts';
import { listWork, readEntry, STORAGE_VERSION, writeEntries } from './records.ts';
import { saveIfDue } from './tab.ts';
import { tryStoring } from './try-storing.ts';

const LOSS = 'The pinned run will not survive a reload';

const PINNED = v.object({
  version: v.literal(STORAGE_VERSION),
  label: v.string(),
  /** Reading a saved trace puts that format's name in place of the input's. */
  origin: v.object({ format: v.string(), label: v.string() }),
  /** A saved trace's JSON. */
  text: v.string(),
});
export type StoredPin = v.InferOutput<typeof PINNED>;

/** The run that was last pinned or read, which is not read again on the way back from a link. */
let last: { id: string; label: string; trace: Trace } | undefined;

export async function pin({ label, trace }: Run): Promise<void> {
  const id = newId();
  last = { id, label, trace };
  changeWork({ pinned: id });
  setView({ chats: trace.platform });
  const origin = { format: trace.origin.format, label: trace.origin.label };
  const stored: StoredPin = {
    version: STORAGE_VERSION,
    label,
    origin,
    text: JSON.stringify(trace),
  };
  if (new Blob([stored.text]).size > LIMITS.fileBytes) {
    return showNote('pinned', {
      message: `${LOSS}: its trace is over the limit of ${FILE_LIMIT}.`,
    });
  }
  await tryStoring(LOSS, () => writeEntries({ [`pinned:${id}`]: stored }));
}

export async function dropPinIfUnused(id: string): Promise<void> {
  saveIfDue();
  if ([useWork.getState(), ownSetUp()].some(({ pinned }) => pinned === id)) return;
  for (const work of await listWork()) {
    if (work.pinned === id && (work.origin === 'link' || (await isOpenElsewhere(work.id)))) return;
  }
  // Storage that is blocked holds nothing to drop.
  await writeEntries({ [`pinned:${id}`]: undefined }).catch(() => undefined);
}

export async function unpin(): Promise<void> {
  const { pinned } = useWork.getState();
  changeWork({ pinned: undefined });
  if (pinned) await dropPinIfUnused(pinned);
}

/** In a worker of its own, since checking a long trace would block the page. */
function readTrace(text: string): Promise<Trace> {
  return withOwnWorker(async (connection) => {
    const source = { text, charsPerSecond: defaultSettings().simulation.chars_per_second };
    const reading = await connection.call<ReadResult>((engine) => engine.read(source));
    const saved = reading.kind === 'recording' ? reading.saved : undefined;
    const trace = saved && (await fetchTrace(connection, saved.platform, saved.settings));
    if (!trace) throw new InputError('message' in reading ? reading.message : 'it is no trace.');
    return trace;
  });
}

async function readPin(id: string): Promise<NonNullable<typeof last>> {
  const entry = await readEntry(`pinned:${id}`);
  if (entry === undefined) throw new InputError("it is not in the browser's storage.");
  const { label, origin, text } = readVersioned(PINNED, STORAGE_VERSION, entry);
  const trace = await readTrace(text);
  return { id, label, trace: { ...trace, origin: { ...trace.origin, ...origin } } };
}

async function showPin(id: string | undefined): Promise<void> {
  if (useSelection.getState().selection?.run === useRuns.getState().pinned?.key) select(undefined);
  unpinRun();
  showNote('pinned', undefined);
  if (id === undefined) return;
  const isWanted = (): boolean => useWork.getState().pinned === id;
  try {
    const run = last?.id === id ? last : await readPin(id);
    if (!isWanted()) return;
    last = run;
    pinRun(run.label, run.trace);
  } catch (error) {
    if (!isWanted()) return;
    showNote('pinned', {
      tone: 'danger',
      message: `The pinned run could not be opened: ${messageOf(error)}`,
      actions: [{ label: 'Unpin it', run: () => void unpin() }],
    });
  }
}

/** Keeps the pinned run in step with the work on show. */
export function followPin(): void {
  useWork.subscribe(({ pinned }, before) => {
    if (pinned !== before.pinned) void showPin(pinned);
  });
}
