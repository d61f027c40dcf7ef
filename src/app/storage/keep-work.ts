import { linkInAddress } from '../share/address.ts';
import { savedWork, type SavedWork } from '../share/work.ts';
import { liveInputs } from '../state/live.ts';
import { usePlayback } from '../state/playback.ts';
import { useWorkspace } from '../state/workspace.ts';
import { openDatabase, storeLargeText, type LargeText } from './large-text.ts';
import { ownSettings } from './lent-settings.ts';
import { tryStoring } from './try-storing.ts';
import { WORK_KEY } from './web-storage.ts';

/** Web storage is small, but unlike IndexedDB it can be written while the page closes. */
const LONGEST_INLINE_TEXT = 200_000;
const SAVE_DELAY_MS = 250;

/** With a `textStamp`, the input's text is in IndexedDB. */
type StoredWork = SavedWork & { textStamp?: number };

let large: LargeText | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
/** The work whose input was last stored, or restored. */
let kept = useWorkspace.getState();

function keepLargeText(text: string | undefined): void {
  if (text === large?.text) return;
  large = text === undefined ? undefined : { text, stamp: Date.now() };
  void tryStoring('This large input will not survive a reload', () =>
    storeLargeText('text', large),
  );
}

/** A live run is the server's to keep, so only the settings and the view are taken from it. */
function ownWork(): SavedWork {
  const now = useWorkspace.getState();
  if (!liveInputs.has(now.input)) kept = now;
  const { input, scenario } = kept;
  return savedWork({ ...now, input, scenario, settings: ownSettings(now.settings) });
}

/** The tab's own copy lets two tabs each come back to their own work. */
async function write(work: StoredWork): Promise<void> {
  const json = JSON.stringify(work);
  const into = (storage: Storage): void => storage.setItem(WORK_KEY, json);
  if (await tryStoring('Your work will not survive a reload', () => into(sessionStorage))) {
    await tryStoring('Your work will not outlast this tab', () => into(localStorage));
  }
}

function save(): void {
  clearTimeout(timer);
  timer = undefined;
  // Looking at someone's link does not replace the user's own work.
  if (linkInAddress() !== undefined) return;
  const work = ownWork();
  const { text = '' } = work.input;
  keepLargeText(text.length > LONGEST_INLINE_TEXT ? text : undefined);
  void write(
    large ? { ...work, input: { ...work.input, text: '' }, textStamp: large.stamp } : work,
  );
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
  kept = useWorkspace.getState();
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
