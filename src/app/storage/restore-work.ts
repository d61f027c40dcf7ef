import * as v from 'valibot';
import { messageOf } from '../../core/input-error.ts';
import { openingOf } from '../share/opening-of.ts';
import { parseJson, readWork } from '../share/read-work.ts';
import { replaceInput, type Opening } from '../state/input.ts';
import { showNote } from '../state/notes.ts';
import { useWorkspace } from '../state/workspace.ts';
import { download } from '../ui/download.ts';
import { keepWork, keepWorkInstead } from './keep-work.ts';
import { loadLargeText, type LargeText } from './large-text.ts';

async function readStored(text: string): Promise<{ opening: Opening; large?: LargeText }> {
  const json = parseJson(text);
  const opening = await openingOf(readWork(json));
  if (!v.is(v.object({ textStamp: v.number() }), json)) return { opening };
  const large = await loadLargeText('text', json.textStamp).catch(() => undefined);
  if (large)
    return { opening: { ...opening, input: { ...opening.input, text: large.text } }, large };
  showNote('stored', {
    tone: 'danger',
    message: `${opening.input.name ?? 'Your large input'} is not in the browser's storage. Your settings are back; open it again.`,
  });
  return { opening };
}

function leaveAlone(json: string, cause: string): void {
  function saveCopy(): void {
    download('stored.streamscope.json', json);
    leaveAlone(json, cause);
  }
  showNote('stored', {
    tone: 'danger',
    message: `Your stored work could not be opened: ${cause} It is left as it is, and nothing new is stored until you discard it.`,
    actions: [
      { label: 'Save a copy', run: saveCopy },
      { label: 'Discard it', run: keepWorkInstead },
    ],
  });
}

/** Opens `own`, this tab's work. `newest` is what any tab stored last. */
export async function restoreWork(own: string, newest: string): Promise<void> {
  try {
    // It is checked even where it is not shown, since the next change would write over it.
    readWork(parseJson(newest));
    const { opening, large } = await readStored(own);
    const hasMovedOn = useWorkspace.getState().input.text !== '';
    if (!hasMovedOn) replaceInput(opening);
    keepWork(large);
  } catch (error) {
    leaveAlone(newest, messageOf(error));
  }
}
