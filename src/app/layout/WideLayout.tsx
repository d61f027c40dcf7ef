import type { ReactNode } from 'react';
import { useInputView } from '../input/input-view.ts';
import { InputPane } from '../input/InputPane.tsx';
import { useRuns } from '../state/runs.ts';
import { useSelection } from '../state/selection.ts';
import { setView, useWorkspace } from '../state/workspace.ts';
import { classNames } from '../ui/class-names.ts';
import { Pane } from '../ui/Pane.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { useMediaQuery } from '../ui/use-media-query.ts';
import { ChatsPane } from './ChatsPane.tsx';
import styles from './Layout.module.css';
import { Metrics, SIDE_TABS, SidePanel, TimelinePane } from './panes.tsx';
import { usePayloadReport } from './payload-report.ts';
import { Split } from './Split.tsx';

const TABS_WITH_INPUT = [{ value: 'input', label: 'Input' }, ...SIDE_TABS] as const;

export function WideLayout(): ReactNode {
  const areTwo = useRuns(({ runs }) => runs.length > 1);
  const isDebugging = usePayloadReport() !== undefined;
  const { view, views } = useInputView();
  // Eighty columns need the room to be legible.
  const isInputWide = view === 'terminal' || isDebugging;
  const hasTerminal = views.some(({ value }) => value === 'terminal');
  // Unlike the runs, these hold while the user types.
  const isBoth = useWorkspace((workspace) => workspace.view.chats === 'both');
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
  const { pane, side } = useWorkspace(({ view }) => view);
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
