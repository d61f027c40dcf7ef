import { linkInAddress } from '../share/address.ts';
import { currentWork, type SavedWork } from '../share/work.ts';
import { liveInputs } from '../state/live.ts';
import { showNote } from '../state/notes.ts';
import { usePlayback } from '../state/playback.ts';
import { useWorkspace } from '../state/workspace.ts';
import { openDatabase, storeLargeText, type LargeText } from './large-text.ts';
import { ownSettings } from './lent-settings.ts';

export const STORAGE_KEY = 'streamscope.work';
/** Web storage is small, but unlike IndexedDB it can be written while the page closes. */
const LONGEST_INLINE_TEXT = 200_000;
const SAVE_DELAY_MS = 250;

/** With a `textStamp`, the input's text is in IndexedDB. */
type StoredWork = SavedWork & { textStamp?: number };

let large: LargeText | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
const failing = new Set<string>();

/** Warns once for each spell of failures, and takes the warning back when a write succeeds. */
async function attempt(what: string, write: () => void | Promise<void>): Promise<void> {
  try {
    await write();
    if (failing.delete(what)) showNote(what, undefined);
  } catch {
    if (failing.has(what)) return;
    failing.add(what);
    const message = `${what} will not survive a reload: the browser's storage is full or blocked. Share can save it as a file.`;
    showNote(what, { tone: 'danger', message });
  }
}

function keepLargeText(text: string | undefined): void {
  if (text === large?.text) return;
  large = text === undefined ? undefined : { text, stamp: Date.now() };
  void attempt('This large input', () => storeLargeText(large));
}

function save(): void {
  clearTimeout(timer);
  timer = undefined;
  // Looking at someone's link, or at a live run, does not replace the user's own work.
  if (linkInAddress() !== undefined || liveInputs.has(useWorkspace.getState().input)) return;
  const work = currentWork();
  work.settings = ownSettings(work.settings);
  const { text = '' } = work.input;
  keepLargeText(text.length > LONGEST_INLINE_TEXT ? text : undefined);
  const stored: StoredWork = large
    ? { ...work, input: { ...work.input, text: '' }, textStamp: large.stamp }
    : work;
  void attempt('Your work', () => {
    const json = JSON.stringify(stored);
    // The tab's own copy lets two tabs each come back to their own work.
    for (const storage of [sessionStorage, localStorage]) storage.setItem(STORAGE_KEY, json);
  });
}

function saveSoon(): void {
  timer ??= setTimeout(save, SAVE_DELAY_MS);
}

function saveIfDue(): void {
  if (timer !== undefined) save();
}

/** Stores every change from now on. `held` is the text that IndexedDB already has. */
export function keepWork(held?: LargeText): void {
  large = held;
  // If it cannot be opened, the first write says so.
  openDatabase().catch(() => undefined);
  useWorkspace.subscribe(({ input }, before) => {
    saveSoon();
    if (input !== before.input && input.text.length > LONGEST_INLINE_TEXT) queueMicrotask(save);
  });
  usePlayback.subscribe(saveSoon);
  window.addEventListener('pagehide', saveIfDue);
  // A phone may end a hidden page without another event.
  document.addEventListener('visibilitychange', saveIfDue);
}

/** Stores the work on show over whatever is there, and keeps it from now on. */
export function keepWorkInstead(): void {
  keepWork();
  save();
}
