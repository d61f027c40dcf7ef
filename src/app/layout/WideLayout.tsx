import type { ReactNode } from 'react';
import { useInputView } from '../input/input-view.ts';
import { InputPane } from '../input/InputPane.tsx';
import { useRuns } from '../state/runs.ts';
import { setView, useWorkspace } from '../state/workspace.ts';
import { Pane } from '../ui/Pane.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { ChatsPane } from './ChatsPane.tsx';
import styles from './Layout.module.css';
import { Metrics, SIDE_TABS, SidePanel, TimelinePane } from './panes.tsx';
import { usePayloadReport } from './payload-report.ts';
import { Split } from './Split.tsx';

export function WideLayout(): ReactNode {
  const areTwo = useRuns(({ runs }) => runs.length > 1);
  const isDebugging = usePayloadReport() !== undefined;
  // Eighty columns need the room to be legible.
  const isInputWide = useInputView().view === 'terminal' || isDebugging;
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
          pane={<InputPane />}
          defaultPercent={isInputWide ? 40 : areTwo ? 22 : 28}
          least={[270, 620]}
        >
          <Split
            edge="right"
            pane={!isDebugging && <SidePane />}
            defaultPercent={areTwo ? 29 : 34}
            least={[320, 290]}
          >
            <ChatsPane />
          </Split>
        </Split>
      </Split>
    </div>
  );
}

function SidePane(): ReactNode {
  const side = useWorkspace(({ view }) => view.side);
  return (
    <Pane label="Tools">
      <Tabs
        label="Tools"
        tabs={SIDE_TABS}
        value={side}
        className={styles.tabs}
        onChange={(next) => setView({ side: next })}
      >
        <SidePanel side={side} />
      </Tabs>
      <Metrics />
    </Pane>
  );
}
