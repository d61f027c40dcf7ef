export const WORK_KEY = 'streamscope.work';
export const PINNED_KEY = 'streamscope.pinned';

export function storedItem(storage: 'localStorage' | 'sessionStorage', key: string): string | null {
  try {
    return window[storage].getItem(key);
  } catch {
    // Blocked storage is reported when there is something to keep in it.
    return null;
  }
}
