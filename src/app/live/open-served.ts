import { OPENING_PATH, OPENING_FILE_PATH, type Opening } from '../../sources/live/protocol.ts';
import { readFile } from '../input/read-file.ts';
import { isServed } from '../state/host.ts';
import { overrideSettings } from '../state/settings.ts';
import { useTabMemory } from '../state/work.ts';
import { setView, useWork } from '../state/open-work.ts';
import { openNew } from '../storage/recent.ts';
import { useYours } from '../state/yours.ts';
import { connect, showLiveRun } from './feed.ts';

/** What the command line named. Undefined where the app is only static files. */
export async function fetchServed(): Promise<Opening | undefined> {
  const response = isServed ? await fetch(OPENING_PATH).catch(() => undefined) : undefined;
  return response?.ok ? response.json() : undefined;
}

async function openFile(file: NonNullable<Opening['file']>): Promise<void> {
  await openNew(file.name, async () => {
    const text = await readFile(await (await fetch(OPENING_FILE_PATH)).blob());
    return { origin: 'file', input: { ...file, text } };
  });
}

/** A tab obeys the command line once. After a reload it stays with what the user has done since. */
export async function openServed(served: Opening | undefined): Promise<void> {
  if (served?.isLive) connect(served.id);
  useYours.setState({ formatter: served?.formatter });
  if (served?.id === useTabMemory.getState().served) return;
  useTabMemory.setState({ served: served?.id });
  if (served?.isLive) showLiveRun();
  else if (served?.file) await openFile(served.file);
  overrideSettings(served?.settings ?? {});
  if (served?.formatter) {
    useTabMemory.setState({ showsYours: true });
    setView({ workspace: 'preview' });
  }
  if (served?.platform && useWork.getState().origin !== 'link') {
    setView({ chats: served.platform });
  }
}
