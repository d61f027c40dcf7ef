// How a tab moves from one piece of work to another. `storage/` keeps each piece that it leaves.
import { create } from 'zustand';
import { messageOf } from '../../core/input-error.ts';
import type { PayloadKind } from '../../platforms/debugger/detect.ts';
import { mergeSettings } from '../../library/settings/resolve.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { usePlayback } from './playback.ts';
import { select } from './selection.ts';
import { reportTrouble, useStatus } from './status.ts';
import {
  changeWork,
  isBlank,
  newId,
  useWork,
  type Input,
  type SetUp,
  type View,
  type Work,
} from './open-work.ts';

/** What a tab remembers besides the work on show. It outlasts a reload. */
export interface TabMemory {
  /** The user's own set-up, while a link shows someone else's. */
  own: SetUp;
  /** The last work on show that was not a link, unless it was blank. */
  ownId?: string;
  /** The ids of the work that was on show before, oldest first. */
  earlier: string[];
  /** The same for work that Undo has left, until something is changed. */
  later: string[];
  /** What the command line and the address asked for, which a reload does not open again. */
  served?: string;
  link?: string;
  /** The user has turned from a watched bot's chat to their own work. */
  hasLeftBot?: boolean;
  /** Half-typed words for a live source, and for a watched bot. */
  prompt: string;
  botMessage: string;
  /** Preview shows the user's own formatter too. Its output was pasted, in this dialect if one is named. */
  showsYours?: boolean;
  yourPayload?: string;
  yourDialect?: PayloadKind;
}

export const useTabMemory = create<TabMemory>(() => ({
  own: { settings: {} },
  earlier: [],
  later: [],
  prompt: '',
  botMessage: '',
}));

const MOST_REMEMBERED = 20;

/** Without an id it is new work, and without settings it takes over the user's set-up. */
export interface Opening
  extends Pick<Work, 'origin' | 'input' | 'scenario' | 'isEdited'>, Partial<SetUp> {
  id?: string;
  isBorrowed?: boolean;
  view?: Partial<View>;
  playhead?: number | 'end';
}

export function ownSetUp(): SetUp {
  const { origin, settings, pinned } = useWork.getState();
  return origin === 'link' ? useTabMemory.getState().own : { settings, pinned };
}

export function setUpOf({ settings, pinned }: Opening): SetUp {
  return settings ? { settings, pinned } : ownSetUp();
}

function leaveFor(nextId: string): void {
  const { id, input, origin } = useWork.getState();
  const left = isBlank(input) ? [] : [id];
  const earlier = [...useTabMemory.getState().earlier, ...left];
  useTabMemory.setState({
    own: ownSetUp(),
    ...(origin !== 'link' && { ownId: left[0] }),
    earlier: earlier.filter((each) => each !== nextId).slice(-MOST_REMEMBERED),
    later: [],
  });
}

/** Points the tab at other work. The playhead is at the end, unless the work has one. */
export function openWork(opening: Opening): void {
  const { id = newId(), origin, input, scenario, isBorrowed = false, playhead = 'end' } = opening;
  const setUp = setUpOf(opening);
  leaveFor(id);
  select(undefined);
  reportTrouble(undefined);
  useWork.setState(({ view }) => ({
    id,
    origin,
    input,
    scenario,
    isBorrowed,
    isEdited: opening.isEdited,
    ...setUp,
    view: { ...view, input: 'terminal', source: undefined, side: 'settings', ...opening.view },
  }));
  usePlayback.setState({ position: playhead, playing: false });
}

export function startDraft(input: Input): void {
  openWork({ origin: 'draft', input });
}

/** After an edit that is no Undo or Redo, there is no later work for Redo to go on to. */
export function editInput(text: string, isFromHistory = false): void {
  if (!isFromHistory) useTabMemory.setState({ later: [] });
  changeWork({ input: { ...useWork.getState().input, text }, isEdited: true });
}

/** For an edit to a sample or to a recording's reply: it goes on in a copy, under the same settings. */
export function editCopy(input: Input, brought?: SettingsInput): void {
  const id = newId();
  leaveFor(id);
  useWork.setState(({ origin, scenario, view }) => ({
    id,
    origin: origin === 'link' ? origin : 'draft',
    input,
    isBorrowed: false,
    isEdited: true,
    scenario: brought
      ? { ...scenario, settings: mergeSettings(scenario?.settings ?? {}, brought) }
      : scenario,
    view: { ...view, input: 'source' },
  }));
}

export function readInputAs(readAs: string | undefined): void {
  changeWork({ input: { ...useWork.getState().input, readAs } });
}

/**
 * Opens what `load` brings, unless the user has typed or opened something else meanwhile. Says
 * whether it did.
 */
export async function loadWork(name: string, load: () => Promise<Opening>): Promise<boolean> {
  const { id, input, origin } = useWork.getState();
  const isNewest = (): boolean => useStatus.getState().loading === load;
  function isWanted(): boolean {
    const now = useWork.getState();
    // A live run's input grows by itself.
    return isNewest() && (origin === 'live' ? now.id === id : now.input === input);
  }
  useStatus.setState({ loading: load });
  try {
    const opening = await load();
    if (!isWanted()) return false;
    openWork(opening);
    return true;
  } catch (error) {
    if (isWanted()) reportTrouble({ message: `${name} could not be opened: ${messageOf(error)}` });
    return false;
  } finally {
    if (isNewest()) useStatus.setState({ loading: undefined });
  }
}
