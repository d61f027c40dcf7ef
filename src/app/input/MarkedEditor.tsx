import { useCallback, useEffect, useMemo, useRef, type ReactNode } from 'react';
import { create } from 'zustand';
import type { Range } from '../../core/range.ts';
import { editInput, replaceInput } from '../state/input.ts';
import { liveInputs } from '../state/live.ts';
import { usePlayhead } from '../state/playback.ts';
import { useReading } from '../state/reading.ts';
import { useRuns } from '../state/runs.ts';
import { select, useSelection } from '../state/selection.ts';
import { setView, useWorkspace } from '../state/workspace.ts';
import {
  cutFlags,
  messageAt,
  pendingMarks,
  readingMarks,
  runMarks,
  selectionMarks,
} from './annotate.ts';
import { Editor, type EditorHandle } from './Editor.tsx';
import { replySheet, sourceSheet, type Sheet } from './sheet.ts';

const useWanted = create<{ place?: Range }>(() => ({}));

/** Scrolls the Input pane to a range of its text, and selects it. */
export function revealInInput(range: Range): void {
  setView({ pane: 'input' });
  useWanted.setState({ place: range });
}

function replace(text: string): void {
  const { input } = useWorkspace.getState();
  // Whoever reads one payload in a dialect will read the next in it too.
  const keepsReadAs = useReading.getState().reading.kind === 'payload' || input.text === '';
  replaceInput({ input: { text, readAs: keepsReadAs ? input.readAs : undefined } });
}

function selectAt(sheet: Sheet, offset: number): void {
  const { simulated, watched } = useRuns.getState();
  if (watched) return;
  const { side } = useWorkspace.getState().view;
  const { selection } = useSelection.getState();
  const run = simulated.find(({ key }) => key === selection?.run) ?? simulated[0];
  select(run && messageAt(sheet, run, offset));
  // Placing the caret is no reason to take the settings out of sight.
  setView({ side });
}

/** The editor, with all that the runs, the selection and the playhead mark in it. */
export function MarkedEditor({ showsReply }: { showsReply: boolean }): ReactNode {
  const editor = useRef<EditorHandle>(null);
  const input = useWorkspace((workspace) => workspace.input);
  const { text, reading } = useReading();
  // A pinned run and a watched bot's need not come from this text.
  const runs = useRuns(({ simulated }) => simulated);
  const showsBot = useRuns(({ watched }) => watched !== undefined);
  const { selection } = useSelection();
  const { place: wanted } = useWanted();
  const playhead = usePlayhead();
  const trace = runs[0]?.trace;
  const isLive = liveInputs.has(input);

  const sheet = useMemo(
    () => (showsReply && trace ? replySheet(trace) : sourceSheet(isLive ? '' : text, trace)),
    [isLive, showsReply, text, trace],
  );
  const cuts = useMemo(() => cutFlags(sheet, runs, selection), [sheet, runs, selection]);
  const ofRuns = useMemo(() => runMarks(sheet, runs), [sheet, runs]);
  const ofReading = useMemo(() => readingMarks(text, reading), [text, reading]);
  const selected = useMemo(() => selectionMarks(sheet, runs, selection), [sheet, runs, selection]);
  const marks = useMemo(
    () => [...ofRuns, ...ofReading, ...selected],
    [ofRuns, ofReading, selected],
  );
  const pending = trace && !showsBot ? pendingMarks(sheet, trace, playhead) : [];

  // The text follows the playhead. At the end it shows the last cut, or a live run's newest words.
  const atEnd = isLive ? sheet.text.length : cuts.at(-1)?.offset;
  useReveal(editor, pending[0]?.start ?? atEnd);
  useReveal(editor, ofReading.find(({ kind }) => kind === 'error')?.start);
  useReveal(editor, selected[0]?.start);
  useEffect(() => {
    if (!wanted) return;
    editor.current?.reveal(wanted.start);
    editor.current?.select(wanted);
    useWanted.setState({ place: undefined });
  }, [wanted]);

  const point = useCallback((offset: number) => selectAt(sheet, offset), [sheet]);

  return (
    <Editor
      ref={editor}
      // The user's own text shows at once. A sample waits to be read, so its source never flashes by.
      text={text === input.text || input.sample || isLive ? sheet.text : input.text}
      marks={marks}
      pending={pending}
      cuts={cuts}
      pasteReplaces={input.sample !== undefined}
      onEdit={showsReply ? replace : editInput}
      onReplace={replace}
      onPoint={point}
    />
  );
}

function useReveal(editor: { current: EditorHandle | null }, offset: number | undefined): void {
  useEffect(() => {
    if (offset !== undefined) editor.current?.reveal(offset);
  }, [editor, offset]);
}
