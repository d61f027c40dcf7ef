import { keepWork, STORAGE_KEY } from './keep-work.ts';

function storedJson(): string | null {
  try {
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    // Blocked storage is reported when there is something to keep in it.
    return null;
  }
}

/** Opens the last visit's work, if there is any, and keeps this visit's. */
export async function resumeWork(): Promise<void> {
  const json = storedJson();
  if (json === null) keepWork();
  else await (await import('./restore-work.ts')).restoreWork(json);
}
