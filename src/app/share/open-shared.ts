import { isUsersOwn, loadInput, readFile, replaceInput, type Opening } from '../state/input.ts';
import { showNote } from '../state/notes.ts';
import { usePlayback } from '../state/playback.ts';
import { countSettings } from '../state/settings.ts';
import { useWorkspace } from '../state/workspace.ts';
import { dropLinkFromAddress, linkInAddress } from './address.ts';
import { unpackLink } from './link.ts';
import { openingOf } from './opening-of.ts';
import { parseJson, readWork } from './read-work.ts';
import type { SavedWork } from './work.ts';

/** A link on show that the user has not changed. Nothing is stored while it is in the address. */
let visit: { own: Opening; stopWatching: () => void } | undefined;

function workOnShow(): Opening {
  return { ...useWorkspace.getState(), playhead: usePlayback.getState().position };
}

function offerWayBack(own: Opening, message: string): void {
  if (!isUsersOwn(own.input) && countSettings(own.settings ?? {}) === 0) return;
  const actions = [{ label: 'Back to my work', run: () => replaceInput(own) }];
  showNote('shared', { message, actions });
}

/** Whether it opened. If not, the user has been told why, and nothing has changed. */
async function openShared(
  name: string,
  read: () => SavedWork | Promise<SavedWork>,
): Promise<boolean> {
  let opening: Opening | undefined;
  await loadInput(name, async () => {
    const work = await read();
    const view = { ...work.view, theme: useWorkspace.getState().view.theme };
    return (opening = await openingOf({ ...work, view }));
  });
  return useWorkspace.getState().input === opening?.input;
}

export async function openShareFile(file: File): Promise<void> {
  const own = visit?.own ?? workOnShow();
  if (await openShared(file.name, async () => readWork(parseJson(await readFile(file))))) {
    offerWayBack(own, `${file.name} has replaced your input and settings.`);
  }
}

function endVisit(): void {
  visit?.stopWatching();
  visit = undefined;
  dropLinkFromAddress();
  showNote('shared', undefined);
}

function beginVisit(own: Opening): void {
  const stopWatching = useWorkspace.subscribe((now, before) => {
    const parts = ['input', 'settings', 'scenario'] as const;
    if (parts.some((part) => now[part] !== before[part])) endVisit();
  });
  visit = { own, stopWatching };
  offerWayBack(
    own,
    'This is a shared link. Your own work is kept until you change something here.',
  );
}

/** Shows the link in the address, or the user's own work where they have gone back from one. */
export async function openAddress(): Promise<void> {
  const link = linkInAddress();
  const left = visit;
  if (link === undefined) return left && replaceInput(left.own);
  const own = left?.own ?? workOnShow();
  left?.stopWatching();
  const isOpen = await openShared('The link', () => unpackLink(link));
  if (link !== linkInAddress()) return;
  // After a bad link, an earlier one that is still on show must not be stored as the user's work.
  if (isOpen || left) beginVisit(own);
  else endVisit();
}
