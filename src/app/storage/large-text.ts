import { createStore, get, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';

const withStore = createStore('streamscope', 'inputs');
const KEY = 'text';

/** The stamp ties the text to the stored work that names it, which has the version. */
export interface LargeText {
  text: string;
  stamp: number;
}

/** With the database already open, a write begins before a large input makes the page busy. */
export async function openDatabase(): Promise<void> {
  await withStore('readonly', () => undefined);
}

export async function storeLargeText(large: LargeText | undefined): Promise<void> {
  const askBeforeLeaving = (event: Event): void => event.preventDefault();
  window.addEventListener('beforeunload', askBeforeLeaving);
  try {
    await withStore('readwrite', (store) => {
      if (large) store.put(large, KEY);
      else store.delete(KEY);
      // Left to itself, a transaction commits only when the page is next idle.
      store.transaction.commit();
      return promisifyRequest(store.transaction);
    });
  } finally {
    window.removeEventListener('beforeunload', askBeforeLeaving);
  }
}

/** Undefined where it was never written, or another tab's has replaced it. */
export async function loadLargeText(stamp: number): Promise<LargeText | undefined> {
  const found = await get<unknown>(KEY, withStore);
  return v.is(v.object({ text: v.string(), stamp: v.literal(stamp) }), found) ? found : undefined;
}
