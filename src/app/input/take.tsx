// What the user brings: files, and text that takes the place of the input.
import { FileDown, FolderOpen } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../core/input-error.ts';
import { linkInText } from '../share/address.ts';
import { openLink, openShareFile } from '../share/open-shared.ts';
import { SHARE_FILE_START } from '../share/work.ts';
import { isBlank, useWork } from '../state/open-work.ts';
import { useReading } from '../state/results.ts';
import { reportTrouble } from '../state/status.ts';
import { startDraft } from '../state/work.ts';
import { openNew } from '../storage/recent.ts';
import { Button } from '../ui/Button.tsx';
import { deferredModule } from '../ui/deferred.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { isInField } from '../ui/is-in-field.ts';
import { mayBeSavedTrace } from '../worker/saved-trace.ts';
import { ANY_PAYLOAD } from '../worker/source.ts';
import styles from './InputPane.module.css';
import { isSettingsFileName, readFile } from './read-file.ts';

const loadImporter = deferredModule(() => import('../export/import-settings.ts'));

/** Opens a file as what it is: settings, shared work, or an input. */
async function takeFile(file: File): Promise<void> {
  const { name } = file;
  // A bot's configuration may hold tokens, so it must never become the input, which is stored.
  if (isSettingsFileName(name)) {
    return loadImporter().then(
      ({ importSettingsFile }) => importSettingsFile(file),
      (error: unknown) =>
        reportTrouble({ message: `${name} could not be imported: ${messageOf(error)}` }),
    );
  }
  const reading = readFile(file);
  const isShared = await reading.then(
    (text) => SHARE_FILE_START.test(text),
    () => false,
  );
  if (isShared) return openShareFile(name, await reading);
  await openNew(name, async () => ({ origin: 'file', input: { name, text: await reading } }));
}

/** The last stays on show, and the others are under Recent. */
async function takeFiles(files: Iterable<File>): Promise<void> {
  for (const file of Array.from(files)) await takeFile(file);
}

/** Opens the text if it is a shared link, and says whether it was. */
export function takeLink(text: string): boolean {
  const link = linkInText(text);
  if (link !== undefined) void openLink(link);
  return link !== undefined;
}

/** Opens the text if it brings settings of its own, as a link or a saved trace does. */
export function takeSaved(text: string): boolean {
  if (!mayBeSavedTrace(text)) return takeLink(text);
  void openNew('The trace', () => Promise.resolve({ origin: 'draft', input: { text } }));
  return true;
}

/** Starts a draft. A way of reading was chosen for one text, unless the box was still empty. */
export function takeText(text: string): void {
  if (takeSaved(text)) return;
  const { input } = useWork.getState();
  const isDebugging = useReading.getState().reading.kind === 'payload';
  const next = isDebugging && text !== '' ? ANY_PAYLOAD : undefined;
  startDraft({ text, readAs: isBlank(input) ? input.readAs : next });
}

export function OpenButton(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button
        icon={FolderOpen}
        title="Open a file. It stays in this browser."
        onClick={() => picker.current?.click()}
      >
        Open
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void takeFiles(target.files ?? []);
          // Else choosing the same file again would be no change.
          target.value = '';
        }}
      />
    </>
  );
}

function hasFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes('Files') ?? false;
}

function takePaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain');
  if (!text) void takeFiles(event.clipboardData?.files ?? []);
  else if (!event.defaultPrevented && !isInField(event)) takeText(text);
}

/** Takes a file that is dropped, or text that is pasted, anywhere on the page. */
export function DropAnywhere(): ReactNode {
  // Entering one element comes before leaving the last, so the count is 0 only outside the page.
  const [depth, setDepth] = useState(0);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function onFiles(
      type: 'drop' | `drag${'enter' | 'over' | 'leave'}`,
      then?: (files: Iterable<File>) => void,
    ): void {
      const listener = (event: DragEvent): void => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        then?.(event.dataTransfer?.files ?? []);
      };
      window.addEventListener(type, listener, { signal });
    }

    onFiles('dragenter', () => setDepth((count) => count + 1));
    onFiles('dragleave', () => setDepth((count) => Math.max(0, count - 1)));
    onFiles('dragover');
    onFiles('drop', (files) => {
      setDepth(0);
      void takeFiles(files);
    });
    window.addEventListener('paste', takePaste, { signal });
    return () => listening.abort();
  }, []);

  if (depth === 0) return null;
  return (
    <div className={styles.drop}>
      <EmptyState icon={FileDown} title="Drop to open">
        The file is read in this browser. Nothing is uploaded.
      </EmptyState>
    </div>
  );
}
