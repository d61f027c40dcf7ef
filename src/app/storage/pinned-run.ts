import * as v from 'valibot';
import { InputError, messageOf } from '../../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../../core/limits.ts';
import { defaultSettings } from '../../core/settings/defaults.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { parseJson, readVersioned } from '../share/read-work.ts';
import { showNote } from '../state/notes.ts';
import { pinRun, useRuns, type Run } from '../state/runs.ts';
import { fetchTrace, withOwnWorker } from '../worker/connection.ts';
import type { Reading } from '../worker/engine.ts';
import { loadLargeText, storeLargeText } from './large-text.ts';
import { tryStoring } from './try-storing.ts';
import { PINNED_KEY } from './web-storage.ts';

const VERSION = 1;
const LOSS = 'The pinned run will not survive a reload';

/** In web storage. The trace itself is in IndexedDB, as a saved trace's JSON. */
const ENTRY = v.object({
  version: v.literal(VERSION),
  stamp: v.number(),
  label: v.string(),
  /** Reading a saved trace puts that format's name in place of the input's. */
  origin: v.object({ format: v.string(), label: v.string() }),
});

export async function storePinnedRun({ label, trace }: Run): Promise<void> {
  const stamp = Date.now();
  const origin = { format: trace.origin.format, label: trace.origin.label };
  const entry: v.InferInput<typeof ENTRY> = { version: VERSION, stamp, label, origin };
  const text = JSON.stringify(trace);
  if (new Blob([text]).size > LIMITS.fileBytes) {
    showNote('pinned', { message: `${LOSS}: its trace is over the limit of ${FILE_LIMIT}.` });
    return forgetPinnedRun();
  }
  await tryStoring(LOSS, () => {
    localStorage.setItem(PINNED_KEY, JSON.stringify(entry));
    return storeLargeText('pinned', { stamp, text });
  });
}

export async function forgetPinnedRun(): Promise<void> {
  try {
    localStorage.removeItem(PINNED_KEY);
    await storeLargeText('pinned', undefined);
  } catch {
    // Storage that is blocked holds nothing to forget.
  }
}

/** In a worker of its own, since checking a long trace would block the page. */
function readTrace(text: string): Promise<Trace> {
  return withOwnWorker(async (connection) => {
    const source = { text, charsPerSecond: defaultSettings().simulation.chars_per_second };
    const reading = await connection.call<Reading>((engine) => engine.read(source));
    if (reading.kind !== 'recording' || !reading.saved) {
      throw new InputError('message' in reading ? reading.message : 'it is no trace.');
    }
    return fetchTrace(connection, reading.saved.platform, reading.saved.settings);
  });
}

export async function restorePinnedRun(json: string): Promise<void> {
  try {
    const { stamp, label, origin } = readVersioned(ENTRY, VERSION, parseJson(json));
    const stored = await loadLargeText('pinned', stamp);
    if (!stored) throw new InputError("it is not in the browser's storage.");
    const trace = await readTrace(stored.text);
    if (useRuns.getState().pinned) return;
    pinRun(label, { ...trace, origin: { ...trace.origin, ...origin } });
  } catch (error) {
    showNote('pinned', {
      tone: 'danger',
      message: `The pinned run could not be opened: ${messageOf(error)}`,
      actions: [{ label: 'Unpin it', run: () => void forgetPinnedRun() }],
    });
  }
}
