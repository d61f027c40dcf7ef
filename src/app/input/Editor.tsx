import { useCallback, useImperativeHandle, useMemo, useRef, type ReactNode, type Ref } from 'react';
import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import styles from './Editor.module.css';
import { caretOfOffset, shownLines } from './lines.ts';
import { lineElement, Overlay, type Annotations } from './Overlay.tsx';
import { TextBox, type TextBoxEvents } from './TextBox.tsx';

export interface EditorHandle {
  /** Scrolls an offset into sight, unless the user is working in the box. */
  reveal(offset: number): void;
  /** Gives the box the focus, with a range selected. */
  select(range: Range): void;
}

interface EditorProps extends Annotations, TextBoxEvents {
  ref: Ref<EditorHandle>;
  text: string;
}

const REVEAL_MARGIN = 48;

/** A native text box under an overlay of marks: a code editor would cost a third of the page's script. */
export function Editor({ ref, text, marks, cuts, pending, ...events }: EditorProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const overlay = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const lines = useMemo(() => shownLines(text), [text]);
  const shownEnd = lines.at(-1)?.end ?? 0;
  const isClipped = shownEnd < text.length;
  const scrollToTop = useCallback(() => scroller.current?.scrollTo(0, 0), []);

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

  return (
    <div className={styles.editor}>
      <div className={styles.frame}>
        <div ref={scroller} className={styles.scroller}>
          <div className={styles.sheet}>
            <TextBox
              ref={box}
              lines={lines}
              isClipped={isClipped}
              onRestart={scrollToTop}
              {...events}
            />
            <Overlay ref={overlay} lines={lines} marks={marks} cuts={cuts} pending={pending} />
          </div>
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
