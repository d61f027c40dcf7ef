import {
  useDeferredValue,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
} from 'react';
import type { Range as TextRange } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import { windowAround } from '../chat/chat-rows.ts';
import { moveCaret, useCaret, type Passage } from '../state/caret.ts';
import { useWork } from '../state/open-work.ts';
import { Button } from '../ui/Button.tsx';
import { mapRange, reversed, type Match } from './align.ts';
import { passagesAt, showMessage } from './caret.ts';
import styles from './Preview.module.css';
import type { Preview, PreviewMessage } from './preview.ts';

/** Messages are drawn for this many characters on each side of the one that is followed. */
const REACH = 20_000;
/** A short message costs about as much to draw as this many characters. */
const LEAST_COST = 800;
const REVEAL_MARGIN = 32;

function costOf({ payload }: PreviewMessage): number {
  return Math.max(payload.length, LEAST_COST);
}

function domRange(element: Element, { start, end }: TextRange): Range {
  const range = new Range();
  range.setStart(element, 0);
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let at = 0, node; at <= end && (node = walker.nextNode());) {
    const length = node.nodeValue?.length ?? 0;
    if (at <= start && start <= at + length) range.setStart(node, start - at);
    if (end <= at + length) range.setEnd(node, end - at);
    at += length;
  }
  return range;
}

function offsetIn(element: Element, node: Node, offset: number): number {
  const before = new Range();
  before.selectNodeContents(element);
  const side = before.comparePoint(node, offset);
  if (side === 0) before.setEnd(node, offset);
  return side < 0 ? 0 : before.toString().length;
}

function scrollToShow(scroller: HTMLElement, range: Range): void {
  const frame = scroller.getBoundingClientRect();
  const [box = range.startContainer.parentElement?.getBoundingClientRect()] =
    range.getClientRects();
  if (!box || (box.top > frame.top + REVEAL_MARGIN && box.top < frame.bottom - 2 * REVEAL_MARGIN))
    return;
  scroller.scrollTop += box.top - frame.top - frame.height / 3;
}

interface MessageListProps {
  pane: 'payload' | 'message';
  preview: Preview;
  /** Makes it a log of that name. */
  label?: string;
  className?: string;
  /** From what the reader sees of a message to the text of its `data-message` element. */
  matchesOf: (message: PreviewMessage, drawnText: string) => Match[];
  children: (message: PreviewMessage, index: number) => ReactNode;
}

/** Preview's messages in a list that follows the caret, and moves it when text is selected here. */
export function MessageList(props: MessageListProps): ReactNode {
  const { pane, preview, label, className, matchesOf, children } = props;
  const { messages, isPlaying } = preview;
  const scroller = useRef<HTMLDivElement>(null);
  // Deferred, so that a keystroke's new text is not kept waiting by its new caret.
  const caret = useDeferredValue(useCaret().caret);
  const id = useWork((work) => work.id);
  const passages = useMemo(() => (caret ? passagesAt(preview, caret) : []), [preview, caret]);

  const followed = isPlaying ? messages.length - 1 : (passages[0]?.message ?? 0);
  const [centre, setCentre] = useState(followed);
  const drawn = windowAround(messages, Math.min(centre, messages.length - 1), REACH, costOf);
  const isOutOfReach = followed < drawn.start || followed >= drawn.end;
  if (isOutOfReach && messages[followed] && followed !== centre) setCentre(followed);

  function drawnMessages(): { index: number; element: Element; matches: () => Match[] }[] {
    const elements = scroller.current?.querySelectorAll<HTMLElement>('[data-message]') ?? [];
    return [...elements].flatMap((element) => {
      const index = Number(element.dataset.message);
      const message = messages[index];
      return message
        ? [{ index, element, matches: () => matchesOf(message, element.textContent) }]
        : [];
    });
  }

  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, 0);
  }, [id]);

  const mark = useEffectEvent((marked: Passage[]): Range[] => {
    const isSelectedHere = scroller.current?.contains(getSelection()?.anchorNode ?? null);
    if (caret?.in === pane && isSelectedHere) return [];
    return drawnMessages().flatMap(({ index, element, matches }) =>
      marked
        .filter(({ message }) => message === index)
        .map((passage) => domRange(element, mapRange(matches(), passage))),
    );
  });

  // Highlights change no element, so they leave the user's own selection alone.
  useLayoutEffect(() => {
    const ranges = mark(passages);
    CSS.highlights.set(`linked-${pane}`, new Highlight(...ranges));
    const list = scroller.current;
    if (list && isPlaying) list.scrollTop = list.scrollHeight;
    else if (list && ranges[0]) scrollToShow(list, ranges[0]);
    return () => void CSS.highlights.delete(`linked-${pane}`);
  }, [pane, passages, isPlaying, messages]);

  const takeSelection = useEffectEvent(() => {
    const selection = getSelection();
    if (!selection?.rangeCount || !scroller.current?.contains(selection.anchorNode)) return;
    const range = selection.getRangeAt(0);
    const selected = drawnMessages()
      .filter(({ element }) => range.intersectsNode(element))
      .map(({ index, element, matches }) => {
        const start = offsetIn(element, range.startContainer, range.startOffset);
        const end = offsetIn(element, range.endContainer, range.endOffset);
        return { message: index, ...mapRange(reversed(matches()), { start, end }) };
      });
    if (selected.length > 0) moveCaret({ in: pane, passages: selected });
  });

  useEffect(() => {
    const listener = (): void => takeSelection();
    document.addEventListener('selectionchange', listener);
    return () => document.removeEventListener('selectionchange', listener);
  }, []);

  const more = (count: number, words: string, message: number): ReactNode =>
    count > 0 && (
      <Button size="small" className={styles.more} onClick={() => showMessage(message)}>
        {countOf(count, words)}
      </Button>
    );

  return (
    <div className={styles.listFrame}>
      <div
        ref={scroller}
        role={label ? 'log' : 'group'}
        aria-label={label ?? 'Messages'}
        aria-live="off"
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls.
        tabIndex={0}
        className={styles.list}
      >
        <div className={className}>
          {more(drawn.start, 'earlier message', drawn.start - 1)}
          {messages
            .slice(drawn.start, drawn.end)
            .map((message, offset) => children(message, drawn.start + offset))}
          {more(messages.length - drawn.end, 'later message', drawn.end)}
        </div>
      </div>
    </div>
  );
}
