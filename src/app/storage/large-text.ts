import { createStore, get, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';

const withStore = createStore('streamscope', 'inputs');

/** Each holds one text, the newest of any tab: the input, or a pinned run's trace. */
type Slot = 'text' | 'pinned';

/** The stamp ties the text to the entry in web storage that names it, which has the version. */
export interface LargeText {
  text: string;
  stamp: number;
}

/** With the database already open, a write begins before a large input makes the page busy. */
export async function openDatabase(): Promise<void> {
  await withStore('readonly', () => undefined);
}

export async function storeLargeText(slot: Slot, large: LargeText | undefined): Promise<void> {
  const askBeforeLeaving = (event: Event): void => event.preventDefault();
  window.addEventListener('beforeunload', askBeforeLeaving);
  try {
    await withStore('readwrite', (store) => {
      if (large) store.put(large, slot);
      else store.delete(slot);
      // Left to itself, a transaction commits only when the page is next idle.
      store.transaction.commit();
      return promisifyRequest(store.transaction);
    });
  } finally {
    window.removeEventListener('beforeunload', askBeforeLeaving);
  }
}

/** Undefined where it was never written, or another tab's has replaced it. */
export async function loadLargeText(slot: Slot, stamp: number): Promise<LargeText | undefined> {
  const found = await get<unknown>(slot, withStore);
  return v.is(v.object({ text: v.string(), stamp: v.literal(stamp) }), found) ? found : undefined;
}
