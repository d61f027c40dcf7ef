import { createStore, del, get, set } from 'idb-keyval';
import * as v from 'valibot';

const store = createStore('streamscope', 'inputs');
const KEY = 'text';

/** The stamp ties the text to the stored work that names it, which has the version. */
export interface LargeText {
  text: string;
  stamp: number;
}

export function storeLargeText(large: LargeText | undefined): Promise<void> {
  return large ? set(KEY, large, store) : del(KEY, store);
}

/** Undefined where it was never written, or another tab's has replaced it. */
export async function loadLargeText(stamp: number): Promise<LargeText | undefined> {
  const found = await get<unknown>(KEY, store);
  return v.is(v.object({ text: v.string(), stamp: v.literal(stamp) }), found) ? found : undefined;
}
