import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useMemo,
  useRef,
  type ReactNode,
  type Ref,
} from 'react';
import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import styles from './Editor.module.css';
import { caretOfOffset, offsetOfCaret, shownLines, type Mark } from './lines.ts';
import { lineElement, Overlay, type CutFlag } from './Overlay.tsx';

export interface EditorHandle {
  /** Scrolls an offset into sight, unless the user is working in the box. */
  reveal(offset: number): void;
  /** Gives the box the focus, with a range selected. */
  select(range: Range): void;
}

interface EditorProps {
  ref: Ref<EditorHandle>;
  text: string;
  marks: readonly Mark[];
  cuts: readonly CutFlag[];
  /** A paste takes the place of the whole text, whatever is selected. */
  pasteReplaces: boolean;
  onEdit: (text: string) => void;
  /** In place of `onEdit`, when text is pasted or all of it is typed over. */
  onReplace: (text: string) => void;
  onPoint: (offset: number) => void;
}

const REVEAL_MARGIN = 48;

/** A native text box under an overlay of marks: a code editor would cost a third of the page's script. */
export function Editor(props: EditorProps): ReactNode {
  const { ref, text, marks, cuts, pasteReplaces, onEdit, onReplace, onPoint } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const overlay = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const isFresh = useRef(false);
  const lines = useMemo(() => shownLines(text), [text]);
  const shown = useMemo(() => lines.map((line) => line.text).join('\n'), [lines]);
  const shownEnd = lines.at(-1)?.end ?? 0;
  const isClipped = shownEnd < text.length;

  useImperativeHandle(ref, () => ({
    reveal(offset) {
      if (document.activeElement === box.current || offset > shownEnd) return;
      const index = lines.findLastIndex(({ start }) => start <= offset);
      const line = lineElement(overlay.current, index);
      const target = line?.querySelector(`[data-at="${offset - (lines[index]?.start ?? 0)}"]`);
      if (scroller.current && line) scrollToShow(scroller.current, target ?? line);
    },
    select({ start, end }) {
      box.current?.setSelectionRange(caretOfOffset(lines, start), caretOfOffset(lines, end));
      box.current?.focus({ preventScroll: true });
    },
  }));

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
      scroller.current?.scrollTo(0, 0);
    } else if (isTooLong && !isClipped) {
      onReplace(shown.slice(0, selectionStart) + added + shown.slice(selectionEnd));
    }
  });

  useEffect(() => {
    const target = box.current;
    if (!target) return undefined;
    const listener = (event: InputEvent): void => interceptInput(event, target);
    target.addEventListener('beforeinput', listener);
    return () => target.removeEventListener('beforeinput', listener);
  }, []);

  return (
    <div className={styles.editor}>
      <div ref={scroller} className={styles.scroller}>
        <div className={styles.sheet}>
          <textarea
            ref={box}
            aria-label="Input"
            placeholder="Type or paste a reply from Claude…"
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            value={shown}
            onChange={({ target }) => (isFresh.current ? onReplace : onEdit)(target.value)}
            onClick={({ currentTarget: { selectionStart, selectionEnd } }) => {
              if (selectionStart === selectionEnd) onPoint(offsetOfCaret(lines, selectionStart));
            }}
          />
          <Overlay ref={overlay} lines={lines} marks={marks} cuts={cuts} />
        </div>
      </div>
      {isClipped && (
        <p className={styles.clipped}>
          Too long to edit here: all {countOf(text.length, 'character')} are read, and only the
          start is shown. A paste replaces it.
        </p>
      )}
    </div>
  );
}

function scrollToShow(scroller: HTMLElement, element: Element): void {
  const frame = scroller.getBoundingClientRect();
  const { top } = element.getBoundingClientRect();
  const isInSight = top >= frame.top && top <= frame.bottom - REVEAL_MARGIN;
  if (!isInSight) scroller.scrollTop += top - frame.top - frame.height / 3;
}
