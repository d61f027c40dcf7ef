import { linkInAddress } from './address.ts';

async function openAddress(): Promise<void> {
  await (await import('./open-shared.ts')).openAddress();
}

/** Opens the link that the page was loaded from, and any that is later put in the address bar. */
export async function followLinks(): Promise<void> {
  window.addEventListener('hashchange', () => void openAddress());
  if (linkInAddress() !== undefined) await openAddress();
}
