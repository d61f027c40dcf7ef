import type { ReactNode } from 'react';
import { useInputView } from '../input/input-view.ts';
import { InputPane, SOURCE_TABS } from '../input/InputPane.tsx';
import { ChatsPane } from '../layout/ChatsPane.tsx';
import styles from '../layout/Layout.module.css';
import { Metrics, PlayBar, SidePanel, TimelinePane } from '../layout/panes.tsx';
import { usePayloadReport, useRuns } from '../state/results.ts';
import { Split } from '../layout/Split.tsx';
import { Replies } from '../replies/RepliesTable.tsx';
import { useSelection } from '../state/selection.ts';
import { setView, useWork, type View } from '../state/open-work.ts';
import { classNames } from '../ui/class-names.ts';
import { Pane } from '../ui/Pane.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { useMediaQuery } from '../ui/use-media-query.ts';

const SIDE_TABS = [
  { value: 'settings', label: 'Settings' },
  { value: 'inspector', label: 'Inspector' },
] as const;
const TABS_WITH_INPUT = [...SOURCE_TABS, ...SIDE_TABS];
const PHONE_TABS = [...SOURCE_TABS, { value: 'chat', label: 'Chat' } as const, ...SIDE_TABS];

type Tab = (typeof PHONE_TABS)[number]['value'];

function viewOf(tab: Tab): Partial<View> {
  if (tab === 'chat') return { pane: tab };
  return tab === 'input' || tab === 'replies'
    ? { pane: 'input', source: tab }
    : { pane: 'side', side: tab };
}

const SOURCES = { input: <InputPane />, replies: <Replies /> };

/** The input, the chat at the playhead, the settings and the inspector, over the timeline. */
export function ReplayWorkspace({ isWide }: { isWide: boolean }): ReactNode {
  return isWide ? <WideLayout /> : <PhoneLayout />;
}

function WideLayout(): ReactNode {
  const areTwo = useRuns(({ runs }) => runs.length > 1);
  const isDebugging = usePayloadReport() !== undefined;
  const { view, views } = useInputView();
  // Eighty columns need the room to be legible.
  const isInputWide = view === 'terminal' || isDebugging;
  const hasTerminal = views.some(({ value }) => value === 'terminal');
  // Unlike the runs, these hold while the user types.
  const isBoth = useWork((work) => work.view.chats === 'both');
  const isPinned = useRuns(({ pinned }) => pinned !== undefined);
  const isNarrow = useMediaQuery('(width < 1120px)');
  // Three panes leave no room for two chats or a terminal, so the input joins the tabs.
  const isFolded = isNarrow && !isDebugging && (isBoth || isPinned || hasTerminal);
  const sidePercent = isFolded && hasTerminal ? 51 : areTwo ? 29 : 34;
  return (
    <div className={styles.wide}>
      <Split
        edge="bottom"
        pane={!isDebugging && <TimelinePane />}
        defaultPercent={areTwo ? 37 : 31}
        least={[44, 260]}
      >
        <Split
          edge="left"
          pane={!isFolded && <InputPane hasReplies={!isDebugging} />}
          defaultPercent={isInputWide ? 40 : areTwo ? 22 : 28}
          least={[270, 620]}
        >
          <Split
            edge="right"
            pane={!isDebugging && <SidePane holdsInput={isFolded} prefersInput={hasTerminal} />}
            defaultPercent={sidePercent}
            least={[320, 290]}
          >
            <ChatsPane />
          </Split>
        </Split>
      </Split>
    </div>
  );
}

interface SidePaneProps {
  holdsInput: boolean;
  /** The input's tab is in front until the user chooses another. */
  prefersInput: boolean;
}

function SidePane({ holdsInput, prefersInput }: SidePaneProps): ReactNode {
  const { pane, source = 'input', side } = useWork(({ view }) => view);
  const showsInput = holdsInput && (pane === 'input' || (pane === 'chat' && prefersInput));
  const hidesSelection = useSelection(({ selection }) => showsInput && selection !== undefined);
  return (
    <Pane label="Tools">
      <Tabs<Tab>
        label="Tools"
        tabs={holdsInput ? TABS_WITH_INPUT : SIDE_TABS}
        value={showsInput ? source : side}
        className={classNames(styles.tabs, hidesSelection && styles.hidesSelection)}
        onChange={(tab) => setView({ ...viewOf(tab), ...(!holdsInput && { pane }) })}
      >
        {showsInput ? SOURCES[source] : <SidePanel side={side} />}
      </Tabs>
      {!showsInput && <Metrics />}
    </Pane>
  );
}

function PhoneLayout(): ReactNode {
  const { pane: wanted, source = 'input', side } = useWork(({ view }) => view);
  const pane = wanted === 'input' || wanted === 'side' ? wanted : 'chat';
  const { selection } = useSelection();
  const isDebugging = usePayloadReport() !== undefined;
  return (
    <div
      className={classNames(styles.phone, selection && pane !== 'side' && styles.hidesSelection)}
    >
      <Tabs<Tab>
        label="Panes"
        tabs={PHONE_TABS}
        value={{ input: source, chat: 'chat' as const, side }[pane]}
        className={styles.tabs}
        onChange={(tab) => setView(viewOf(tab))}
      >
        {pane === 'input' && SOURCES[source]}
        {pane === 'chat' && (
          <div className={isDebugging ? undefined : styles.chatOverTimeline}>
            <ChatsPane />
            {!isDebugging && <TimelinePane />}
          </div>
        )}
        {pane === 'side' && <SidePanel side={side} />}
      </Tabs>
      {pane === 'input' && !isDebugging && <PlayBar />}
      {pane === 'side' && <Metrics />}
    </div>
  );
}
