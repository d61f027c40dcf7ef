import { FileDown } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { LINK_KEY } from '../share/address.ts';
import { replaceInput } from '../state/input.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import styles from './InputPane.module.css';
import { takeFile } from './take-file.ts';

const SHARED_LINK = new RegExp(`^https?://[^\\s#]+(#${LINK_KEY}=\\S*)$`);

function hasFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes('Files') ?? false;
}

function takeText(text: string): void {
  const [, fragment] = SHARED_LINK.exec(text.trim()) ?? [];
  if (fragment) location.hash = fragment;
  else replaceInput({ input: { text } });
}

function takePaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain');
  const file = event.clipboardData?.files[0];
  const isInField =
    event.target instanceof Element &&
    event.target.matches('textarea, [type=text], [type=number], [type=search]');
  if (text && !isInField) takeText(text);
  else if (!text && file) void takeFile(file);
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
      then?: (file?: File) => void,
    ): void {
      const listener = (event: DragEvent): void => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        then?.(event.dataTransfer?.files[0]);
      };
      window.addEventListener(type, listener, { signal });
    }

    onFiles('dragenter', () => setDepth((count) => count + 1));
    onFiles('dragleave', () => setDepth((count) => Math.max(0, count - 1)));
    onFiles('dragover');
    onFiles('drop', (file) => {
      setDepth(0);
      if (file) void takeFile(file);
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
