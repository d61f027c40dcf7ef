import type { ReactNode } from 'react';
import { useInputView } from '../input/input-view.ts';
import { InputPane } from '../input/InputPane.tsx';
import { ChatsPane } from '../layout/ChatsPane.tsx';
import styles from '../layout/Layout.module.css';
import { Metrics, SidePanel, TimelinePane } from '../layout/panes.tsx';
import { usePayloadReport, useRuns } from '../state/results.ts';
import { Split } from '../layout/Split.tsx';
import { useSelection } from '../state/selection.ts';
import { setView, useWork } from '../state/open-work.ts';
import { classNames } from '../ui/class-names.ts';
import { Pane } from '../ui/Pane.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { useMediaQuery } from '../ui/use-media-query.ts';

const SIDE_TABS = [
  { value: 'settings', label: 'Settings' },
  { value: 'inspector', label: 'Inspector' },
] as const;
const TABS_WITH_INPUT = [{ value: 'input', label: 'Input' }, ...SIDE_TABS] as const;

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
  const isBoth = useWork((workspace) => workspace.view.chats === 'both');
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
          pane={!isFolded && <InputPane />}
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
  const { pane, side } = useWork(({ view }) => view);
  const showsInput = holdsInput && (pane === 'input' || (pane === 'chat' && prefersInput));
  const hidesSelection = useSelection(({ selection }) => showsInput && selection !== undefined);
  return (
    <Pane label="Tools">
      <Tabs
        label="Tools"
        tabs={holdsInput ? TABS_WITH_INPUT : SIDE_TABS}
        value={showsInput ? 'input' : side}
        className={classNames(styles.tabs, hidesSelection && styles.hidesSelection)}
        onChange={(tab) =>
          setView(
            tab === 'input' ? { pane: tab } : { side: tab, ...(holdsInput && { pane: 'side' }) },
          )
        }
      >
        {showsInput ? <InputPane /> : <SidePanel side={side} />}
      </Tabs>
      {!showsInput && <Metrics />}
    </Pane>
  );
}

const PHONE_TABS = [
  { value: 'input', label: 'Input' },
  { value: 'chat', label: 'Chat' },
  ...SIDE_TABS,
] as const;

function PhoneLayout(): ReactNode {
  const { pane: wanted, side } = useWork(({ view }) => view);
  const pane = wanted === 'input' || wanted === 'side' ? wanted : 'chat';
  const { selection } = useSelection();
  const isDebugging = usePayloadReport() !== undefined;
  return (
    <div
      className={classNames(styles.phone, selection && pane !== 'side' && styles.hidesSelection)}
    >
      <Tabs
        label="Panes"
        tabs={PHONE_TABS}
        value={pane === 'side' ? side : pane}
        className={styles.tabs}
        onChange={(tab) =>
          setView(tab === 'input' || tab === 'chat' ? { pane: tab } : { pane: 'side', side: tab })
        }
      >
        {pane === 'input' && <InputPane />}
        {pane === 'chat' && (
          <div className={isDebugging ? undefined : styles.chatOverTimeline}>
            <ChatsPane />
            {!isDebugging && <TimelinePane />}
          </div>
        )}
        {pane === 'side' && <SidePanel side={side} />}
      </Tabs>
      {pane === 'side' && <Metrics />}
    </div>
  );
}
