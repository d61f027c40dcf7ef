import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import type { Range } from '../../core/range.ts';
import { byPlatform } from '../../platforms/index.ts';
import { moveCaret, useWanted } from '../state/caret.ts';
import { useShowsLive } from '../state/live.ts';
import { usePlayback, usePlayhead } from '../state/playback.ts';
import { useReading, useRuns } from '../state/results.ts';
import { select, useSelection } from '../state/selection.ts';
import { editCopy, editInput } from '../state/work.ts';
import { setView, useWork } from '../state/open-work.ts';
import {
  cutFlags,
  messageAt,
  pendingMarks,
  readingMarks,
  runMarks,
  selectionMarks,
} from './annotate.ts';
import type { CutFlag, SourceMark } from './editor-state.ts';
import { Editor, type EditorHandle } from './Editor.tsx';
import { useSheet, type Sheet } from './sheet.ts';
import { takeText } from './take.tsx';

/** A reply that becomes plain text loses its tool marks. What the settings hid must stay hidden. */
const TOOLS_BY_THEIR_LOOK = byPlatform(() => ({ tool_output_scope: 'all' }) as const);

function selectAt(sheet: Sheet, offset: number): void {
  const { simulated, watched } = useRuns.getState();
  if (watched) return;
  const { side } = useWork.getState().view;
  const { selection } = useSelection.getState();
  const run = simulated.find(({ key }) => key === selection?.run) ?? simulated[0];
  select(run && messageAt(sheet, run, offset));
  // Placing the caret is no reason to take the settings out of sight.
  setView({ side });
}

/** What Preview shows in the box, in place of the runs' cuts and the selection. */
export interface PreviewMarks {
  /** The text that the rest points into. It trails the box while the worker is busy. */
  text: string;
  cuts: readonly CutFlag[];
  hasCaret: boolean;
  /** The Markdown behind what is selected in a payload or a message. */
  linked?: Range;
}

interface MarkedEditorProps {
  showsReply: boolean;
  preview?: PreviewMarks;
}

/** The editor, with all that the runs, the selection, the playhead and Preview mark in it. */
export function MarkedEditor({ showsReply, preview }: MarkedEditorProps): ReactNode {
  const editor = useRef<EditorHandle>(null);
  const id = useWork((work) => work.id);
  const input = useWork((work) => work.input);
  const { text: readText, reading } = useReading();
  // A pinned run and a watched bot's need not come from this text.
  const runs = useRuns(({ simulated }) => simulated);
  const showsBot = useRuns(({ watched }) => watched !== undefined);
  const selection = useSelection((state) => (preview ? undefined : state.selection));
  const { place: wanted } = useWanted();
  const playhead = usePlayhead();
  const isLive = useShowsLive();
  const sheet = useSheet(showsReply);
  const trace = runs[0]?.trace;

  // The user's own text shows at once. A sample waits to be read, so its source never flashes by.
  const showsSheet = readText === input.text || input.sample !== undefined || isLive;
  const text = showsSheet ? sheet.text : input.text;
  const isReply = showsSheet && showsReply;

  const runCuts = useMemo(() => cutFlags(sheet, runs, selection), [sheet, runs, selection]);
  const ofRuns = useMemo(() => runMarks(sheet, runs), [sheet, runs]);
  const ofReading = useMemo(() => readingMarks(readText, reading), [readText, reading]);
  const selected = useMemo(() => selectionMarks(sheet, runs, selection), [sheet, runs, selection]);
  const marks = useMemo(
    () => [...ofRuns, ...ofReading, ...selected],
    [ofRuns, ofReading, selected],
  );
  const pending = trace && showsSheet && !showsBot ? pendingMarks(sheet, trace, playhead) : [];
  const linked = preview?.linked;
  const moving: SourceMark[] = linked ? [...pending, { kind: 'selected', ...linked }] : pending;

  // The text follows the playhead. At the end it shows the last cut, or a live run's newest words.
  // Preview starts at the top, as its other panes do.
  const atRest = preview ? (preview.hasCaret ? undefined : 0) : runCuts.at(-1)?.offset;
  const atEnd = isLive ? sheet.text.length : atRest;
  useReveal(editor, pending[0]?.start ?? atEnd);
  useReveal(editor, ofReading.find(({ kind }) => kind === 'error')?.start);
  useReveal(editor, linked?.start ?? selected[0]?.start);
  useEffect(() => {
    if (!wanted) return;
    editor.current?.select(wanted);
    useWanted.setState({ place: undefined });
  }, [wanted]);

  function edit(edited: string, isFromHistory: boolean): void {
    // Preview is for the finished message, which is where an edit shows.
    if (preview) usePlayback.setState({ position: 'end', playing: false });
    const hasTools = ofRuns.some(({ kind }) => kind === 'tool');
    if (isReply || isLive) editCopy({ text: edited }, hasTools ? TOOLS_BY_THEIR_LOOK : undefined);
    else if (input.sample) editCopy({ text: edited, readAs: input.readAs });
    else editInput(edited, isFromHistory);
  }

  function placeCaret(range: Range, isClick: boolean): void {
    if (preview) moveCaret({ in: 'input', range });
    else if (isClick && range.start === range.end) selectAt(sheet, range.start);
  }

  const previewCuts = preview?.text === text ? preview.cuts : undefined;
  return (
    <Editor
      ref={editor}
      textId={`${id} ${isReply ? 'reply' : 'source'}`}
      text={text}
      marks={showsSheet ? marks : undefined}
      movingMarks={moving}
      cuts={preview ? previewCuts : showsSheet ? runCuts : undefined}
      pasteReplaces={input.sample !== undefined}
      onEdit={edit}
      onReplace={takeText}
      onCaret={placeCaret}
    />
  );
}

function useReveal(editor: { current: EditorHandle | null }, offset: number | undefined): void {
  useEffect(() => {
    if (offset !== undefined) editor.current?.reveal(offset);
  }, [editor, offset]);
}
