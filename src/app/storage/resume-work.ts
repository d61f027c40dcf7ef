import { linkInAddress } from '../share/address.ts';
import { keepWork } from './keep-work.ts';
import { PINNED_KEY, storedItem, WORK_KEY } from './web-storage.ts';

/** Opens the last visit's work and its pinned run, if there are any, and keeps this visit's. */
export async function resumeWork(): Promise<void> {
  const pinned = storedItem('localStorage', PINNED_KEY);
  // A shared link must show what its sender saw.
  if (pinned && linkInAddress() === undefined)
    void import('./pinned-run.ts').then(({ restorePinnedRun }) => restorePinnedRun(pinned));

  const own = storedItem('sessionStorage', WORK_KEY);
  // Where the storage that tabs share is full, only the tab's own has the work.
  const newest = storedItem('localStorage', WORK_KEY) ?? own;
  if (newest === null) keepWork();
  else await (await import('./restore-work.ts')).restoreWork(own ?? newest, newest);
}
