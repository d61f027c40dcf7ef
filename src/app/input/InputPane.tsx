import { Eraser, Undo2 } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { resolveSettings } from '../../core/settings/resolve.ts';
import { PAYLOAD_KINDS } from '../../sim/lint/detect.ts';
import { readInputAs, replaceInput, restoreInput, useReplaced } from '../state/input.ts';
import { useLive, useShowsLive } from '../state/live.ts';
import { useReading } from '../state/reading.ts';
import { changedSettings } from '../state/settings.ts';
import { setView, useWorkspace, type View } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { FormatBar } from './FormatBar.tsx';
import styles from './InputPane.module.css';
import { MarkedEditor } from './MarkedEditor.tsx';

const TerminalPane = lazy(() => import('../terminal/TerminalPane.tsx'));

const TERMINAL_FORMATS = ['asciicast', 'ansi-log', 'copied-screen'] as const;
const VIEWS: { value: View['input']; label: string; title: string }[] = [
  { value: 'terminal', label: 'Terminal', title: 'The screen at the playhead' },
  {
    value: 'reply',
    label: 'Reply',
    title: "The reply's text, with its cuts. Editing it makes it the input.",
  },
  { value: 'source', label: 'Source', title: 'The input as it was given' },
];

export function InputPane(): ReactNode {
  const input = useWorkspace((workspace) => workspace.input);
  const wanted = useWorkspace(({ view }) => view.input);
  const { reading } = useReading();
  const showsLive = useShowsLive();
  const isLiveTerminal = useLive(({ cast }) => showsLive && cast !== '');
  const readFormat = reading.kind === 'recording' ? reading.origin.format : 'markdown';
  const format = isLiveTerminal ? 'asciicast' : readFormat;
  const terminalFormat = TERMINAL_FORMATS.find((id) => id === format);
  const views = VIEWS.filter(({ value }) =>
    value === 'terminal' ? terminalFormat : showsLive ? value === 'reply' : format !== 'markdown',
  );
  const view = views.some(({ value }) => value === wanted)
    ? wanted
    : showsLive
      ? 'reply'
      : 'source';

  return (
    <Pane
      label="Claude's output"
      bar={
        <>
          <h2>Input</h2>
          <span className={styles.name} title={input.name}>
            {input.name}
          </span>
          {views.length > 1 && (
            <Segmented
              label="View"
              options={views}
              value={view}
              onChange={(next) => setView({ input: next })}
            />
          )}
          <InputActions isEmpty={input.text === ''} />
        </>
      }
    >
      <ReadingNotices />
      {view === 'terminal' && terminalFormat && <Terminal format={terminalFormat} />}
      <MarkedEditor showsReply={view === 'reply' || showsLive} />
      <FormatBar />
    </Pane>
  );
}

function InputActions({ isEmpty }: { isEmpty: boolean }): ReactNode {
  const { input: replaced } = useReplaced();
  return (
    <>
      {replaced && (
        <IconButton
          icon={Undo2}
          size="small"
          label={`Go back to ${replaced.name ?? 'your earlier text'}`}
          onClick={restoreInput}
        />
      )}
      <IconButton
        icon={Eraser}
        size="small"
        label="Clear"
        disabled={isEmpty}
        onClick={() => replaceInput({ input: { text: '' } })}
      />
    </>
  );
}

function ReadingNotices(): ReactNode {
  const { reading } = useReading();
  const looksLike = 'looksLike' in reading ? reading.looksLike : undefined;
  return (
    <>
      {reading.kind === 'unreadable' && (
        <Notice
          tone="danger"
          actions={
            <Button size="small" onClick={() => readInputAs('markdown')}>
              Read as plain text
            </Button>
          }
        >
          {reading.message}
        </Notice>
      )}
      {looksLike && (
        <Notice
          actions={
            <Button size="small" variant="primary" onClick={() => readInputAs(looksLike)}>
              Debug it as a payload
            </Button>
          }
        >
          This looks like a ready payload: {PAYLOAD_KINDS[looksLike]}.
        </Notice>
      )}
    </>
  );
}

function Terminal({ format }: { format: (typeof TERMINAL_FORMATS)[number] }): ReactNode {
  const { text } = useReading();
  const showsLive = useShowsLive();
  const growing = useLive(({ status, cast }) => (showsLive && !status?.isOver ? cast : undefined));
  const charsPerSecond = useWorkspace(
    (workspace) => resolveSettings(changedSettings(workspace)).simulation.chars_per_second,
  );
  return (
    <div className={styles.terminal}>
      <ErrorBoundary name="The terminal" resetKey={text}>
        <TerminalPane
          text={growing ?? text}
          isGrowing={growing !== undefined}
          format={format}
          charsPerSecond={charsPerSecond}
        />
      </ErrorBoundary>
    </div>
  );
}
