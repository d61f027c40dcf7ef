// The browser's database. Each piece of work is two entries, `work:ID` and `text:ID`, so that
// Recent lists the work without reading the texts. A pinned run is `pinned:ID`. Deleted work leaves
// `deleted:ID`, the time of its deletion, so that another tab's copy of it does not bring it back.
import { createStore, get, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { InputError } from '../../core/input-error.ts';
import { shorten } from '../../core/text.ts';
import { readFile } from '../input/read-file.ts';
import { INPUT_FIELDS, optionalText, readVersioned, WORK_FIELDS } from '../share/read-work.ts';
import { ORIGINS, type Origin, type View, type Work } from '../state/open-work.ts';
import { tryStoring } from './try-storing.ts';

export const STORAGE_VERSION = 2;

/** Enough to list a record, even one whose settings or version this release cannot open. */
const SUMMARY = v.object({
  id: v.string(),
  origin: v.fallback(v.picklist(ORIGINS), 'draft'),
  title: v.string(),
  /** Of the text. */
  length: v.number(),
  savedAt: v.number(),
  pinned: optionalText,
  isEdited: v.optional(v.boolean()),
});

export const RECORD = v.object({
  ...SUMMARY.entries,
  version: v.literal(STORAGE_VERSION),
  input: v.object(INPUT_FIELDS),
  ...WORK_FIELDS,
});

export type WorkSummary = v.InferOutput<typeof SUMMARY>;
export type WorkRecord = v.InferOutput<typeof RECORD>;

export interface StoredWork {
  record: WorkRecord;
  text: string;
}

export function recordOf(work: Work & { view: View }, playhead: number | 'end'): WorkRecord {
  const { id, origin, settings, pinned, scenario, view, isEdited } = work;
  const { text, ...input } = work.input;
  const [firstLine = ''] = /[^\s#].{0,100}/.exec(text) ?? [];
  const title = input.name ?? (shorten(firstLine) || 'Untitled');
  return {
    version: STORAGE_VERSION,
    id,
    origin,
    title,
    length: text.length,
    savedAt: Date.now(),
    input,
    settings,
    pinned,
    scenario,
    view,
    playhead,
    isEdited,
  };
}

const withStore = createStore('streamscope', 'inputs');

/** What is not in the database yet, or was refused by it. It lasts for as long as the page. */
const unsaved = new Map<string, unknown>();

/** The database copies a string in one task, which blocks the page. A longer one goes as a `Blob`. */
const PIECE_LENGTH = 4 * 1024 * 1024;

async function blobOf(text: string): Promise<Blob> {
  const pieces: Blob[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    pieces.push(new Blob([text.slice(start, end)]));
    await new Promise((resolve) => setTimeout(resolve));
  }
  return new Blob(pieces);
}

async function storable(value: unknown): Promise<unknown> {
  return typeof value === 'string' && value.length > PIECE_LENGTH ? blobOf(value) : value;
}

/** Rejects if the database is full or blocked. A value of `undefined` deletes its entry. */
export async function writeEntries(entries: Record<string, unknown>): Promise<void> {
  const changes = Object.entries(entries);
  for (const [key, value] of changes) unsaved.set(key, value);
  const stored = await Promise.all(changes.map(([, value]) => storable(value)));
  await withStore('readwrite', (store) => {
    for (const [index, [key, value]] of changes.entries()) {
      // A later write may have overtaken a long one.
      if (!unsaved.has(key) || unsaved.get(key) !== value) continue;
      if (value === undefined) store.delete(key);
      else store.put(stored[index], key);
    }
    // Left to itself, a transaction commits only when the page is next idle.
    store.transaction.commit();
    return promisifyRequest(store.transaction);
  });
  for (const [key, value] of changes) if (unsaved.get(key) === value) unsaved.delete(key);
}

export async function readEntry(key: string): Promise<unknown> {
  try {
    const value = unsaved.has(key) ? unsaved.get(key) : await get<unknown>(key, withStore);
    return value instanceof Blob ? await readFile(value) : value;
  } catch {
    // Blocked storage holds nothing, and is reported when there is something to keep in it.
    return undefined;
  }
}

export function isUnsaved(id: string): boolean {
  return unsaved.get(`text:${id}`) !== undefined;
}

/** The text is left out where it has not changed. Says whether the work was stored. */
export function saveWork(record: WorkRecord, text?: string): Promise<boolean> {
  const key = `text:${record.id}`;
  const newest = text ?? unsaved.get(key);
  return tryStoring('Recent work will not survive a reload', () =>
    writeEntries({ [`work:${record.id}`]: record, ...(newest !== undefined && { [key]: newest }) }),
  );
}

export async function removeWork(id: string): Promise<void> {
  // Storage that is blocked holds nothing to remove.
  await writeEntries({
    [`work:${id}`]: undefined,
    [`text:${id}`]: undefined,
    [`deleted:${id}`]: Date.now(),
  }).catch(() => {});
}

export async function isDeletedSince({ id, savedAt }: WorkSummary): Promise<boolean> {
  const deletedAt = await readEntry(`deleted:${id}`);
  return typeof deletedAt === 'number' && deletedAt >= savedAt;
}

/** Throws an `InputError` whose message follows `… could not be opened:`. */
export async function readStoredWork(id: string): Promise<StoredWork> {
  const [record, text] = await Promise.all([readEntry(`work:${id}`), readEntry(`text:${id}`)]);
  if (record === undefined || typeof text !== 'string') {
    throw new InputError("it is no longer in the browser's storage.");
  }
  return { record: readVersioned(RECORD, STORAGE_VERSION, record), text };
}

async function storedRecords(): Promise<unknown[]> {
  try {
    const range = IDBKeyRange.bound('work:', 'work;');
    return await withStore('readonly', (store) => promisifyRequest(store.getAll(range)));
  } catch {
    return [];
  }
}

/** The most recently used comes first. */
export async function listWork(): Promise<WorkSummary[]> {
  const isListable = (record: unknown): record is WorkSummary => v.is(SUMMARY, record);
  const stored = (await storedRecords()).filter(isListable);
  return [
    ...stored.filter(({ id }) => !unsaved.has(`work:${id}`)),
    ...[...unsaved.values()].filter(isListable),
  ].sort((a, b) => b.savedAt - a.savedAt);
}

export async function storedWithText(origin: Origin, text: string): Promise<StoredWork[]> {
  const alike = (await listWork()).filter(
    (each) => each.origin === origin && each.length === text.length,
  );
  const stored = await Promise.all(
    alike.map(({ id }) => readStoredWork(id).catch(() => undefined)),
  );
  return stored.filter((each): each is StoredWork => each?.text === text);
}
