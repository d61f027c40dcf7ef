import { Eraser, Undo2 } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { PayloadKind } from '../../platforms/debugger/detect.ts';
import { Replies } from '../replies/RepliesTable.tsx';
import { revealInInput } from '../state/caret.ts';
import { useLive, useShowsLive } from '../state/live.ts';
import { useReading } from '../state/results.ts';
import { resolvedSettings } from '../state/settings.ts';
import { readInputAs, startDraft, useTabMemory } from '../state/work.ts';
import { setView, useWork } from '../state/open-work.ts';
import { goBack } from '../storage/recent.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { deferred } from '../ui/deferred.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { TabList } from '../ui/Tabs.tsx';
import { FormatBar } from './FormatBar.tsx';
import { useInputView, type TerminalFormat } from './input-view.ts';
import styles from './InputPane.module.css';
import { MarkedEditor, type PreviewMarks } from './MarkedEditor.tsx';

const TerminalPane = deferred(
  async () => (await import('../terminal/TerminalPane.tsx')).TerminalPane,
);

export const SOURCE_TABS = [
  { value: 'input', label: 'Input' },
  { value: 'replies', label: 'Replies' },
] as const;

interface InputPaneProps {
  /** Gives the pane a second tab, for the table of replies. */
  hasReplies?: boolean;
  preview?: PreviewMarks;
}

export function InputPane({ hasReplies = false, preview }: InputPaneProps): ReactNode {
  const input = useWork((work) => work.input);
  const source = useWork(({ view }) => (hasReplies && view.source) || 'input');
  const { views, view, terminal, showsReply } = useInputView();
  const id = useId();

  const bar = (
    <>
      {hasReplies ? (
        <TabList
          label="Source"
          panelId={id}
          tabs={SOURCE_TABS}
          value={source}
          className={styles.tabs}
          onChange={(next) => setView({ source: next })}
        />
      ) : (
        <h2>Input</h2>
      )}
      <span className={styles.name} title={input.name}>
        {input.name}
      </span>
      {source === 'input' && views.length > 1 && (
        <Segmented
          label="View"
          options={views}
          value={view}
          onChange={(next) => setView({ input: next })}
        />
      )}
      {source === 'input' && <InputActions isEmpty={input.text === ''} />}
    </>
  );
  return (
    <Pane label="Claude's output" bar={bar}>
      <div id={id} role={hasReplies ? 'tabpanel' : undefined} className={styles.panel}>
        {source === 'replies' ? (
          <Replies />
        ) : (
          <>
            <ReadingNotices />
            {terminal && <Terminal format={terminal} />}
            <MarkedEditor showsReply={showsReply} preview={preview} />
            <FormatBar />
          </>
        )}
      </div>
    </Pane>
  );
}

function clear(): void {
  startDraft({ text: '' });
  revealInInput({ start: 0, end: 0 });
}

function InputActions({ isEmpty }: { isEmpty: boolean }): ReactNode {
  const canGoBack = useTabMemory(({ earlier }) => earlier.length > 0);
  return (
    <>
      {canGoBack && (
        <IconButton
          icon={Undo2}
          size="small"
          label="Go back to your earlier text"
          onClick={() => void goBack()}
        />
      )}
      <IconButton icon={Eraser} size="small" label="Clear" disabled={isEmpty} onClick={clear} />
    </>
  );
}

function debugAs(kind: PayloadKind): void {
  readInputAs(kind);
  setView({ pane: 'chat' });
}

function ReadingNotices(): ReactNode {
  const { reading, payloadKinds } = useReading();
  const looksLike = 'looksLike' in reading ? reading.looksLike : undefined;
  const isDebugging = reading.kind === 'payload';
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
            <Button size="small" variant="primary" onClick={() => debugAs(looksLike)}>
              {isDebugging ? 'Read it as that kind' : 'Debug it as a payload'}
            </Button>
          }
        >
          This looks like {isDebugging ? 'another kind of' : 'a ready'} payload:{' '}
          {payloadKinds[looksLike]}.
        </Notice>
      )}
    </>
  );
}

function Terminal({ format }: { format: TerminalFormat }): ReactNode {
  const { text } = useReading();
  const showsLive = useShowsLive();
  const growing = useLive(({ status, cast }) => (showsLive && !status?.isOver ? cast : undefined));
  const charsPerSecond = useWork((work) => resolvedSettings(work).simulation.chars_per_second);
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
