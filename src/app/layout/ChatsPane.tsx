import { CircleAlert, ClipboardPaste } from 'lucide-react';
import { type ReactNode } from 'react';
import { PLATFORM_NAMES, PLATFORMS } from '../../platforms/index.ts';
import { BotBar } from '../bots/BotBar.tsx';
import { ChatPane } from '../chat/ChatPane.tsx';
import { CompareBar, PinButton } from '../compare/CompareBar.tsx';
import { LiveBar } from '../live/LiveBar.tsx';
import { openSample } from '../samples/open-sample.ts';
import { OPENING_SAMPLE } from '../samples/samples.ts';
import { ScenarioBar } from '../samples/SamplesMenu.tsx';
import { revealInInput } from '../state/caret.ts';
import { isServed } from '../state/host.ts';
import { useShowsLive } from '../state/live.ts';
import { useIsRunFixed, usePayloadReport, useReading, useRuns } from '../state/results.ts';
import { useStatus } from '../state/status.ts';
import { readInputAs } from '../state/work.ts';
import { isBlank, setView, useWork, type View } from '../state/open-work.ts';
import { Button } from '../ui/Button.tsx';
import { deferred } from '../ui/deferred.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import styles from './Layout.module.css';

const DebuggerPane = deferred(
  async () => (await import('../debugger/DebuggerPane.tsx')).DebuggerPane,
);
const LogPane = deferred(async () => (await import('../inspector/LogPane.tsx')).LogPane);

const CHATS: { value: View['chats']; label: string }[] = [
  ...PLATFORMS.map((value) => ({ value, label: PLATFORM_NAMES[value] })),
  { value: 'both', label: 'Both' },
];

/** The middle of the screen: the chats, or the debugger where the input is a ready payload. */
export function ChatsPane(): ReactNode {
  const report = usePayloadReport();
  const chats = useWork(({ view }) => view.chats);
  const isComparing = useRuns(({ pinned }) => pinned !== undefined);
  const showsBot = useRuns(({ watched }) => watched !== undefined);
  const isFixed = useIsRunFixed();
  const log = useRuns(({ runs }) => runs.find(({ trace }) => trace.explanation));

  if (report) {
    const bar = (
      <>
        <h2 className={styles.title}>Payload debugger</h2>
        <Button size="small" onClick={() => readInputAs(undefined)}>
          Back to the chats
        </Button>
      </>
    );
    return (
      <Pane label="Chats" bar={bar}>
        <div className={styles.fill}>
          <ErrorBoundary name="The debugger" resetKey={report}>
            <DebuggerPane report={report} onReveal={revealInInput} onReadAs={readInputAs} />
          </ErrorBoundary>
        </div>
      </Pane>
    );
  }

  if (log?.trace.explanation && !isComparing) {
    return <LogPane run={log} explanation={log.trace.explanation} />;
  }

  const bar = (
    <>
      <h2 className={styles.title}>
        <span>What the reader sees</span>
      </h2>
      <PinButton />
      {!isFixed && (
        <Segmented
          label="Platform"
          options={CHATS}
          value={chats}
          onChange={(next) => setView({ chats: next })}
        />
      )}
    </>
  );
  return (
    <Pane label="Chats" bar={bar}>
      {!showsBot && <ScenarioBar />}
      {isComparing && <CompareBar />}
      <Chats />
      <SourceBars />
    </Pane>
  );
}

/** Goes under a chat: the state of a live source or a watched bot, and the box for writing to it. */
export function SourceBars(): ReactNode {
  return (
    <>
      <LiveBar />
      {isServed && <BotBar />}
    </>
  );
}

function Chats(): ReactNode {
  const { runs } = useRuns();
  if (runs.length === 0) return <NoChat />;
  return (
    <div className={styles.chats}>
      {runs.map((run) => (
        <ErrorBoundary key={run.key} name="The chat" resetKey={run}>
          <ChatPane run={run} />
        </ErrorBoundary>
      ))}
    </div>
  );
}

export function NoChat(): ReactNode {
  const { reading } = useReading();
  const isEmpty = useWork(({ input }) => isBlank(input));
  const isLoading = useStatus(({ loading }) => loading !== undefined);
  const showsLive = useShowsLive();
  if (reading.kind === 'unreadable') {
    return (
      <EmptyState
        icon={CircleAlert}
        title="This input cannot be read"
        actions={
          <Button
            className={styles.phoneOnly}
            onClick={() => setView({ pane: 'input', source: 'input' })}
          >
            Show me where
          </Button>
        }
      >
        The Input pane gives the cause. Your text is still there.
      </EmptyState>
    );
  }
  if (!isEmpty || isLoading || showsLive) return null;
  return (
    <EmptyState
      icon={ClipboardPaste}
      title="Paste a reply, or drop a recording"
      actions={<Button onClick={() => void openSample(OPENING_SAMPLE)}>Open a sample</Button>}
    >
      Markdown, Claude Code's stream-json or transcripts, a Messages API stream, a terminal
      recording, a bot's log, or a payload that Telegram refused. The format is detected.
    </EmptyState>
  );
}
