// Stores the work on show as it changes, and brings a tab back to it.
import * as v from 'valibot';
import type { PayloadKind } from '../../platforms/debugger/detect.ts';
import { InputError, messageOf } from '../../core/input-error.ts';
import { optionalText, parseJson, readVersioned, SETTINGS } from '../share/read-work.ts';
import { showNote } from '../state/status.ts';
import { usePlayback } from '../state/playback.ts';
import { loadWork, ownSetUp, useTabMemory, type Opening } from '../state/work.ts';
import { isBlank, useWork, type OpenWork } from '../state/open-work.ts';
import { claim, release } from './locks.ts';
import {
  isDeletedSince,
  isUnsaved,
  listWork,
  readStoredWork,
  RECORD,
  recordOf,
  removeWork,
  saveWork,
  STORAGE_VERSION,
  type StoredWork,
} from './records.ts';
import { storedItem, tryStoring } from './try-storing.ts';

/** In `sessionStorage` it is this tab's. In `localStorage` it is the last tab's, for a new one. */
const TAB_KEY = 'streamscope.tab';
/** Web storage is small, but unlike the database it is sure to be written while the page closes. */
const LONGEST_INLINE_TEXT = 200_000;
const SAVE_DELAY_MS = 250;
/** After a reload, the page that is closing may still hold the work for a moment. */
const RELOAD_WAIT_MS = 300;

const ENTRY = v.object({
  version: v.literal(STORAGE_VERSION),
  record: RECORD,
  text: optionalText,
  overrides: SETTINGS,
  memory: v.object({
    own: v.object({ settings: SETTINGS, pinned: optionalText }),
    ownId: optionalText,
    earlier: v.array(v.string()),
    later: v.array(v.string()),
    served: optionalText,
    link: optionalText,
    hasLeftBot: v.optional(v.boolean()),
    prompt: v.string(),
    botMessage: v.string(),
    showsYours: v.optional(v.boolean()),
    yourPayload: optionalText,
    // Any name passes, since the list of dialects is not in the page's first script.
    yourDialect: v.optional(v.custom<PayloadKind>((kind) => typeof kind === 'string')),
  }),
});
type Entry = v.InferOutput<typeof ENTRY>;

let timer: ReturnType<typeof setTimeout> | undefined;
/** The text that the database was last given, or was found to have. */
let written: { id: string; text: string } | undefined;

function saveRecord(work: OpenWork): void {
  const { id, input, isBorrowed } = work;
  if (isBorrowed || isBlank(input)) return;
  const isSameText = written?.id === id && written.text === input.text;
  written = { id, text: input.text };
  const record = recordOf(work, usePlayback.getState().position);
  void saveWork(record, isSameText ? undefined : input.text);
}

/** A text that goes all at once, as by an Undo, stays in Recent. One erased letter by letter does not. */
function saveEmptied(before: OpenWork): void {
  if (before.input.text.trim().length > 1) return saveRecord(before);
  written = undefined;
  void removeWork(before.id);
}

function saveEntry(work: OpenWork): void {
  const { input, overrides, isBorrowed } = work;
  const record = recordOf(work, usePlayback.getState().position);
  const entry: Entry = {
    version: STORAGE_VERSION,
    // A borrowed copy must never count as newer than its owner's.
    record: isBorrowed ? { ...record, savedAt: 0 } : record,
    text: input.text.length > LONGEST_INLINE_TEXT ? undefined : input.text,
    overrides,
    memory: { ...useTabMemory.getState(), own: ownSetUp() },
  };
  const json = JSON.stringify(entry);
  void tryStoring('Your work will not survive a reload', () =>
    sessionStorage.setItem(TAB_KEY, json),
  );
  try {
    localStorage.setItem(TAB_KEY, json);
  } catch {
    // A new tab still finds the newest work in the database.
  }
}

export function saveNow(): void {
  clearTimeout(timer);
  timer = undefined;
  saveRecord(useWork.getState());
  saveEntry(useWork.getState());
}

function saveSoon(): void {
  timer ??= setTimeout(saveNow, SAVE_DELAY_MS);
}

export function saveIfDue(): void {
  if (timer !== undefined) saveNow();
}

function askIfUnsaved(event: Event): void {
  saveIfDue();
  const { id, input } = useWork.getState();
  if (input.text.length > LONGEST_INLINE_TEXT && isUnsaved(id)) event.preventDefault();
}

/** Stores every change from now on, and each piece of work as it is left. */
export function keepWork(): void {
  useWork.subscribe((now, before) => {
    if (now.id !== before.id) {
      if (timer !== undefined) saveRecord(before);
      release(before.id);
      if (!now.isBorrowed) void claim(now.id);
    } else if (now.input !== before.input && isBlank(now.input) && !isBlank(before.input)) {
      saveEmptied(before);
    }
    saveSoon();
  });
  usePlayback.subscribe(saveSoon);
  useTabMemory.subscribe(saveSoon);
  window.addEventListener('beforeunload', askIfUnsaved);
  window.addEventListener('pagehide', saveIfDue);
  // A phone may end a hidden page without another event.
  document.addEventListener('visibilitychange', saveIfDue);
  const { id, isBorrowed } = useWork.getState();
  if (!isBorrowed) void claim(id);
  saveSoon();
}

export function openingOfStored({ record, text }: StoredWork, isHeld: boolean): Opening {
  const { id, origin, input, settings, pinned, scenario, view, playhead, isEdited } = record;
  return {
    id,
    origin,
    ...(origin === 'link' && { settings, pinned }),
    scenario,
    isEdited,
    playhead,
    input: { ...input, text },
    isBorrowed: !isHeld,
    view: { chats: view.chats, input: view.input },
  };
}

function readTabEntry(storage: 'sessionStorage' | 'localStorage'): Entry | undefined {
  const json = storedItem(storage, TAB_KEY);
  try {
    return json === null ? undefined : readVersioned(ENTRY, STORAGE_VERSION, parseJson(json));
  } catch (error) {
    const message = `The last view could not be opened: ${messageOf(error)} Your work is under Recent.`;
    showNote('tab', { tone: 'danger', message });
    return undefined;
  }
}

/** Undefined where the database lacks the work, but the entry has its text. */
async function storedWorkOf({ record, text }: Entry): Promise<StoredWork | undefined> {
  try {
    return await readStoredWork(record.id);
  } catch (error) {
    if (text === undefined) throw error;
    if (text && (await isDeletedSince(record)))
      throw new InputError('it was deleted in another tab.');
    return undefined;
  }
}

/** The entry is the newer where the page closed before the database had its last change. */
async function workOf(entry: Entry, isReload: boolean): Promise<Opening> {
  const { record, text } = entry;
  const isHeld = await claim(record.id, isReload ? RELOAD_WAIT_MS : 0);
  const stored = await storedWorkOf(entry);
  const isStoredNewer = stored && stored.record.savedAt > record.savedAt;
  const newest = isStoredNewer ? stored : { record, text: text ?? stored?.text ?? '' };
  // Writing a large text again would slow every reload.
  if (text === undefined) written = { id: record.id, text: newest.text };
  // Borrowed work is never stored, so a text that only this tab has goes on as new work.
  const isOnlyHere = isReload && !isHeld && record.savedAt > 0 && newest.text !== stored?.text;
  return {
    ...openingOfStored(newest, isHeld),
    ...(isOnlyHere && { id: undefined, isBorrowed: false }),
    view: record.view,
    playhead: record.playhead,
  };
}

async function resumeStored(id: string): Promise<void> {
  await loadWork('Your last work', async () => {
    const isHeld = await claim(id);
    const stored = await readStoredWork(id);
    const { view, settings, pinned } = stored.record;
    return { ...openingOfStored(stored, isHeld), view, settings, pinned };
  });
}

/** A reloaded tab comes back to its own work, and a new one to the last tab's. */
export async function resumeTab(migratedId?: string): Promise<void> {
  const own = readTabEntry('sessionStorage');
  const entry = migratedId ? undefined : (own ?? readTabEntry('localStorage'));
  if (!entry) {
    const id = migratedId ?? (await listWork())[0]?.id;
    return id === undefined ? undefined : resumeStored(id);
  }
  const { record, overrides, memory } = entry;
  // At once, so that the first frame has the right workspace and theme.
  useWork.setState({ view: record.view, ...memory.own, ...(own && { overrides }) });
  useTabMemory.setState(own ? memory : { own: memory.own, ownId: memory.ownId });
  await loadWork(record.title, () => workOf(entry, own !== undefined));
}
