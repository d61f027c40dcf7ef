import { redo, redoDepth, selectAll, undo } from '@codemirror/commands';
import { Transaction, type EditorState, type StateEffect } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  type ReactNode,
  type Ref,
} from 'react';
import type { Range } from '../../core/range.ts';
import { commonPrefixLength } from '../../core/recording/snapshot.ts';
import { goBack, goForward } from '../storage/recent.ts';
import { isInField } from '../ui/is-in-field.ts';
import {
  createEditorState,
  CUTS,
  MARKS,
  MOVING_MARKS,
  type CutFlag,
  type SourceMark,
} from './editor-state.ts';
import styles from './Editor.module.css';
import { LONGEST_EDITABLE } from './sheet.ts';
import { takeLink, takeSaved } from './take.tsx';

export interface EditorHandle {
  /** Scrolls an offset into sight, unless the user is working in the box. */
  reveal(offset: number): void;
  /** Gives the box the focus, with a range selected. */
  select(range: Range): void;
}

interface EditorProps {
  ref: Ref<EditorHandle>;
  /** Names the text. Each has its own undo history, caret and scroll position. */
  textId: string;
  text: string;
  /** Absent while those at hand are of an earlier text. */
  marks?: readonly SourceMark[];
  movingMarks?: readonly SourceMark[];
  cuts?: readonly CutFlag[];
  /** A paste takes the place of the whole text, whatever is selected. */
  pasteReplaces: boolean;
  onEdit: (text: string, isFromHistory: boolean) => void;
  /** In place of `onEdit`, when all of the text is deleted, typed over or pasted over. */
  onReplace: (text: string) => void;
  onCaret: (selection: Range, isClick: boolean) => void;
}

/** Of a text that is too long to edit, only this much is shown. */
const CLIPPED_LENGTH = 200_000;
const MOST_KEPT = 10;

interface Kept {
  text: string;
  state: EditorState;
  scroll?: StateEffect<unknown>;
  /** The text of the work that this one began as an edit of. An Undo back to it reopens that work. */
  startedFrom?: string;
}

/** The box is made anew with each change of tab, and takes up from here. */
const kept = new Map<string, Kept>();

function keep(textId: string, entry: Kept): void {
  kept.delete(textId);
  kept.set(textId, entry);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
}

interface Box {
  view: EditorView;
  textId?: string;
  text: string;
  startedFrom?: string;
  /** The text before the last edit. It is what is kept if that edit began other work. */
  beforeEdit?: Kept;
}

function leave({ view, textId, text, startedFrom, beforeEdit }: Box): void {
  // A snapshot of the scroll position lays the page out, which a box that never held text can spare.
  if (textId === undefined || (text === '' && !beforeEdit && redoDepth(view.state) === 0)) return;
  keep(
    textId,
    beforeEdit ?? { text, startedFrom, state: view.state, scroll: view.scrollSnapshot() },
  );
}

function showText(box: Box, textId: string, text: string): void {
  const { view } = box;
  const isSameId = textId === box.textId;
  const isClipped = text.length > LONGEST_EDITABLE;
  if (!isSameId) leave(box);
  const known = kept.get(textId);
  if (!isSameId && !box.beforeEdit && known?.text === text) {
    view.setState(known.state);
    box.startedFrom = known.startedFrom;
    if (known.scroll) view.dispatch({ effects: known.scroll });
  } else if (box.textId !== undefined && text === box.text) {
    if (!isSameId) box.startedFrom = box.beforeEdit?.text;
  } else if (isSameId && !isClipped && !view.state.readOnly) {
    // A live reply grows. The view keeps its place.
    const from = commonPrefixLength(box.text, text);
    const changes = { from, to: view.state.doc.length, insert: text.slice(from) };
    view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  } else {
    view.setState(createEditorState(isClipped ? text.slice(0, CLIPPED_LENGTH) : text, isClipped));
    // Scrolling lays the page out, which an empty box can spare.
    if (box.text !== '') view.scrollDOM.scrollTop = 0;
    box.startedFrom = undefined;
  }
  Object.assign(box, { textId, text, beforeEdit: undefined });
}

/** Undo and Redo work from anywhere on the page. Past the text's own history, they change the work. */
function stepThroughHistory(view: EditorView, event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const isStep = (event.ctrlKey || event.metaKey) && !event.altKey && (key === 'z' || key === 'y');
  const { target } = event;
  const isElsewhere =
    target instanceof Element &&
    !view.dom.contains(target) &&
    (isInField(event) || target.matches('[type=range], select'));
  if (!isStep || event.defaultPrevented || isElsewhere) return;
  event.preventDefault();
  view.focus();
  const isRedo = key === 'y' || event.shiftKey;
  // A key that is held down stops at the start of this text's history.
  if (!(isRedo ? redo : undo)(view) && !event.repeat) void (isRedo ? goForward() : goBack());
}

function insertedBy({ changes }: Transaction): string {
  let inserted = '';
  changes.iterChanges((...[, , , , text]) => (inserted += text.toString()));
  return inserted;
}

/**
 * An extension or a test driver selects everything by script. CodeMirror hears of that a moment
 * later, and until then any update would put its own selection back.
 */
function adoptSelectAll(view: EditorView): void {
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() ?? {};
  const { contentDOM } = view;
  const isAll = anchorOffset === 0 && focusOffset === contentDOM.childNodes.length;
  if (isAll && anchorNode === contentDOM && focusNode === contentDOM) selectAll(view);
}

/**
 * A phone's keyboard pastes by inserting text, which the browser takes seconds to draw where it has
 * a thousand lines.
 */
function insertLines(view: EditorView, event: InputEvent): void {
  const { inputType, data } = event;
  if (inputType !== 'insertText' || !data?.includes('\n') || view.state.readOnly) return;
  event.preventDefault();
  adoptSelectAll(view);
  view.dispatch(view.state.replaceSelection(data), {
    userEvent: 'input.paste',
    scrollIntoView: true,
  });
}

export function Editor(props: EditorProps): ReactNode {
  const { ref, textId, text, marks, movingMarks, cuts, pasteReplaces } = props;
  const parent = useRef<HTMLDivElement>(null);
  const box = useRef<Box>(undefined);

  const takeTransactions = useEffectEvent((transactions: readonly Transaction[], current: Box) => {
    const { view } = current;
    const edit = transactions.find(
      (each) => each.docChanged && each.annotation(Transaction.addToHistory) !== false,
    );
    const { state } = view;
    const { from, to } = state.selection.main;
    const isFromHistory = ['undo', 'redo'].some((event) => edit?.isUserEvent(event));
    const replacesAll = !isFromHistory && to - from === state.doc.length;
    // An empty update takes back what the browser has already drawn.
    if (edit && replacesAll && takeSaved(insertedBy(edit))) return view.update([]);
    if (edit?.isUserEvent('undo') && edit.newDoc.toString() === current.startedFrom)
      return void goBack();
    view.update(transactions);
    if (edit) {
      current.beforeEdit = { text: current.text, startedFrom: current.startedFrom, state };
      current.text = view.state.doc.toString();
      if (replacesAll && state.doc.length > 0) props.onReplace(current.text);
      else props.onEdit(current.text, isFromHistory);
    }
    if (edit || transactions.some(({ selection }) => selection)) {
      const { from: start, to: end } = view.state.selection.main;
      props.onCaret(
        { start, end },
        transactions.some((each) => each.isUserEvent('select.pointer')),
      );
    }
  });

  /** Runs ahead of CodeMirror, for the pastes that are no edit of this text. */
  const takePaste = useEffectEvent((event: ClipboardEvent, { state }: EditorView) => {
    const pasted = event.clipboardData?.getData('text/plain') ?? '';
    const replaces = pasteReplaces || state.readOnly || pasted.length > LONGEST_EDITABLE;
    const isLink = takeLink(pasted);
    if (isLink || (replaces && pasted !== '')) event.preventDefault();
    if (!isLink && event.defaultPrevented) props.onReplace(pasted);
  });

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      state: createEditorState('', false),
      dispatchTransactions: (transactions) => takeTransactions(transactions, made),
    });
    const made: Box = { view, text: '' };
    box.current = made;
    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('keydown', (event) => stepThroughHistory(view, event), { signal });
    view.dom.addEventListener('paste', (event) => takePaste(event, view), {
      signal,
      capture: true,
    });
    view.dom.addEventListener('beforeinput', (event) => insertLines(view, event), { signal });
    view.dom.addEventListener('focusin', () => queueMicrotask(() => adoptSelectAll(view)), {
      signal,
    });
    return () => {
      listening.abort();
      leave(made);
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    if (box.current) showText(box.current, textId, text);
  }, [textId, text]);

  useEffect(() => {
    if (box.current && marks) MARKS.show(box.current.view, marks);
  }, [textId, text, marks]);
  useEffect(() => {
    if (box.current && movingMarks) MOVING_MARKS.show(box.current.view, movingMarks);
  }, [textId, text, movingMarks]);
  useEffect(() => {
    if (box.current && cuts) CUTS.show(box.current.view, cuts);
  }, [textId, text, cuts]);

  useImperativeHandle(ref, () => ({
    reveal(offset) {
      const view = box.current?.view;
      if (!view || view.hasFocus || offset > view.state.doc.length) return;
      view.dispatch({ effects: EditorView.scrollIntoView(offset, { yMargin: 72 }) });
    },
    select({ start, end }) {
      const view = box.current?.view;
      if (!view || end > view.state.doc.length) return;
      const effects = EditorView.scrollIntoView(start, { y: 'center' });
      view.dispatch({ selection: { anchor: start, head: end }, effects });
      view.focus();
    },
  }));

  return (
    <div className={styles.editor}>
      <div ref={parent} className={styles.frame} />
      {text.length > LONGEST_EDITABLE && (
        <p className={styles.clipped}>
          Too long to edit here: all of it is read, and only the start is shown. A paste replaces
          it.
        </p>
      )}
    </div>
  );
}
