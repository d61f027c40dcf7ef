// CodeMirror, set up for the Input box: its keys, and the layers of marks that are drawn over the text.
import { defaultKeymap, history, historyKeymap, insertNewline } from '@codemirror/commands';
import {
  EditorSelection,
  EditorState,
  Prec,
  RangeSet,
  StateEffect,
  StateField,
  type ChangeSpec,
  type Extension,
  type Transaction,
} from '@codemirror/state';
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  WidgetType,
  type DecorationSet,
} from '@codemirror/view';
import type { Range } from '../../core/range.ts';
import styles from './Editor.module.css';

export interface SourceMark extends Range {
  kind: 'tool' | 'selected' | 'error' | 'warning' | 'pending';
}

export interface CutFlag {
  offset: number;
  label: string;
  why: string;
  isSelected: boolean;
  choose: () => void;
}

class CutWidget extends WidgetType {
  readonly cut: CutFlag;

  constructor(cut: CutFlag) {
    super();
    this.cut = cut;
  }

  override get estimatedHeight(): number {
    return 20;
  }

  override eq({ cut }: CutWidget): boolean {
    const parts = ['offset', 'label', 'why', 'isSelected'] as const;
    return parts.every((part) => cut[part] === this.cut[part]);
  }

  /** The label is drawn by CSS, so that it is no part of the box's text. */
  toDOM(): HTMLElement {
    const { label, why, isSelected, choose } = this.cut;
    const line = Object.assign(document.createElement('div'), { className: styles.cut });
    const button = line.appendChild(document.createElement('button'));
    Object.assign(button, { type: 'button', title: why, ariaLabel: label, onclick: choose });
    button.ariaPressed = String(isSelected);
    return line;
  }
}

export interface Layer<Item> {
  field: StateField<DecorationSet>;
  show(view: EditorView, items: readonly Item[]): void;
}

/** Until a layer is given new items, the old ones move with the text that is typed. */
function layer<Item>(draw: (items: readonly Item[], length: number) => DecorationSet): Layer<Item> {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (drawn, { changes, effects }) =>
      effects.find((effect) => effect.is(set))?.value ?? drawn.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return {
    field,
    show(view, items) {
      if (items.length + view.state.field(field).size === 0) return;
      view.dispatch({ effects: set.of(draw(items, view.state.doc.length)) });
    },
  };
}

function drawMarks(marks: readonly SourceMark[], length: number): DecorationSet {
  const ranges = marks
    .filter(({ start, end }) => start < Math.min(end, length))
    .map(({ kind, start, end }) =>
      Decoration.mark({ attributes: { 'data-mark': kind } }).range(start, Math.min(end, length)),
    );
  return Decoration.set(ranges, true);
}

export const MARKS = layer(drawMarks);
/** Apart from the other marks, as these change with every move of the playhead or the caret. */
export const MOVING_MARKS = layer(drawMarks);
export const CUTS = layer<CutFlag>((cuts, length) =>
  Decoration.set(
    cuts
      .filter(({ offset }) => offset <= length)
      .map((cut) =>
        Decoration.widget({ widget: new CutWidget(cut), block: true, side: -1 }).range(cut.offset),
      ),
    true,
  ),
);

function isInsideCrlf(state: EditorState, offset: number): boolean {
  return offset > 0 && state.sliceDoc(offset - 1, offset + 1) === '\r\n';
}

function isOnBlankCrlfLine({ doc, selection }: EditorState): boolean {
  return /^\s*\r$/.test(doc.lineAt(selection.main.from).text);
}

/** In a text with CRLF, the carriage returns that the lines of a typed or pasted edit lack. */
function missingReturns(transaction: Transaction): ChangeSpec[] {
  const { doc } = transaction.startState;
  const missing: ChangeSpec[] = [];
  if (!transaction.isUserEvent('input') || !isInsideCrlf(transaction.startState, doc.line(1).to))
    return missing;
  transaction.changes.iterChanges((oldStart, oldEnd, start, end, inserted) => {
    // A text that takes the place of the whole one has its own line ends.
    if (inserted.lines === 1 || oldEnd - oldStart === doc.length) return;
    // Enter also takes away the white space after the caret, the carriage return included.
    for (const { index } of transaction.newDoc.sliceString(start, end + 1).matchAll(/\n/g)) {
      const from = start + index;
      if (transaction.newDoc.sliceString(from - 1, from) !== '\r')
        missing.push({ from, insert: '\r' });
    }
  });
  return missing;
}

/**
 * The text keeps its carriage returns, which a terminal's log needs and every offset counts. The
 * caret treats CR and LF together as one character.
 */
const keepsCarriageReturns: Extension = [
  // On a blank line, the usual Enter would take the carriage return for indentation.
  Prec.high(
    keymap.of([
      { key: 'Enter', run: (view) => isOnBlankCrlfLine(view.state) && insertNewline(view) },
    ]),
  ),
  EditorState.lineSeparator.of('\n'),
  // oxlint-disable-next-line no-control-regex -- These are the characters that have no shape.
  highlightSpecialChars({ specialChars: /[\0-\x08\x0b\f\x0e-\x1f\x7f\u202d\u202e]|\r(?!$)/g }),
  EditorView.atomicRanges.of(({ state }) => {
    const { number } = state.doc.lineAt(state.selection.main.head);
    const ends = [number - 1, number].filter(Boolean).map((each) => state.doc.line(each).to);
    const pairs = ends.filter((end) => isInsideCrlf(state, end));
    return RangeSet.of(pairs.map((end) => Decoration.mark({}).range(end - 1, end + 1)));
  }),
  EditorState.transactionFilter.of((transaction) => {
    const changes = missingReturns(transaction);
    return changes.length > 0 ? [transaction, { changes, sequential: true }] : transaction;
  }),
  EditorState.transactionFilter.of((transaction) => {
    const { selection, docChanged, startState } = transaction;
    if (!selection || docChanged) return transaction;
    const { anchor, head } = selection.main;
    const settled = (offset: number): number => offset - Number(isInsideCrlf(startState, offset));
    if (settled(anchor) === anchor && settled(head) === head) return transaction;
    return [transaction, { selection: EditorSelection.single(settled(anchor), settled(head)) }];
  }),
];

export function createEditorState(doc: string, isReadOnly: boolean): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      EditorState.readOnly.of(isReadOnly),
      history(),
      // With no history left, an undo is not handled here, and goes back to the earlier work.
      keymap.of([
        ...defaultKeymap,
        ...historyKeymap.map((key) => ({ ...key, preventDefault: false })),
      ]),
      keepsCarriageReturns,
      lineNumbers(),
      placeholder('Type or paste a reply from Claude…'),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Input', tabindex: '0' }),
      [MARKS, MOVING_MARKS, CUTS].map(({ field }) => field),
    ],
  });
}
