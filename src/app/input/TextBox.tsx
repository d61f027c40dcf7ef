import { memo, useEffect, useEffectEvent, useRef, type ReactNode, type RefObject } from 'react';
import { offsetOfCaret, shownLines, type Line } from './lines.ts';

export interface TextBoxEvents {
  /** A paste takes the place of the whole text, whatever is selected. */
  pasteReplaces: boolean;
  onEdit: (text: string) => void;
  /** In place of `onEdit`, when text is pasted or all of it is typed over. */
  onReplace: (text: string) => void;
  onPoint: (offset: number) => void;
}

interface TextBoxProps extends TextBoxEvents {
  ref: RefObject<HTMLTextAreaElement | null>;
  lines: readonly Line[];
  /** The lines are only the start of the text, so it can be replaced but not edited. */
  isClipped: boolean;
  /** Called when nothing of the earlier text is left. */
  onRestart: () => void;
}

/** Memoized, as React writes the whole text into the element each time that it is rendered. */
export const TextBox = memo(function TextBox(props: TextBoxProps): ReactNode {
  const { ref, lines, isClipped, pasteReplaces, onEdit, onReplace, onPoint, onRestart } = props;
  const isFresh = useRef(false);
  const shown = lines.map((line) => line.text).join('\n');

  // New text is taken before the browser lays it out, which for a huge paste would hang the page.
  const interceptInput = useEffectEvent((event: InputEvent, target: HTMLTextAreaElement) => {
    const { selectionStart, selectionEnd } = target;
    const added = event.data ?? '';
    const isAllSelected = selectionEnd - selectionStart === shown.length;
    const isPaste = event.inputType === 'insertFromPaste';
    const isBulk = isPaste || (added.length > 1 && !event.isComposing);
    const replacesAll = isClipped
      ? isPaste || isAllSelected
      : (isPaste && pasteReplaces) || (isBulk && isAllSelected);
    const isTooLong = isBulk && shownLines(added).at(-1)?.end !== added.length;
    isFresh.current = isPaste || isAllSelected;
    if (replacesAll || isClipped || isTooLong) event.preventDefault();
    if (replacesAll) {
      onReplace(added);
      onRestart();
    } else if (isTooLong && !isClipped) {
      onReplace(shown.slice(0, selectionStart) + added + shown.slice(selectionEnd));
    }
  });

  useEffect(() => {
    const target = ref.current;
    if (!target) return undefined;
    const listener = (event: InputEvent): void => interceptInput(event, target);
    target.addEventListener('beforeinput', listener);
    return () => target.removeEventListener('beforeinput', listener);
  }, [ref]);

  return (
    <textarea
      ref={ref}
      aria-label="Input"
      placeholder="Type or paste a reply from Claude…"
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      value={shown}
      onChange={({ target }) => {
        (isFresh.current ? onReplace : onEdit)(target.value);
        isFresh.current = false;
      }}
      onClick={({ currentTarget: { selectionStart, selectionEnd } }) => {
        if (selectionStart === selectionEnd) onPoint(offsetOfCaret(lines, selectionStart));
      }}
    />
  );
});
