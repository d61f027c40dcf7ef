import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { InputPane } from '../input/InputPane.tsx';
import { setView, useWorkspace } from '../state/workspace.ts';
import { Pane } from '../ui/Pane.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { ChatsPane } from './ChatsPane.tsx';
import styles from './Layout.module.css';
import { Metrics, SIDE_TABS, SidePanel, TimelinePane } from './panes.tsx';

export function WideLayout(): ReactNode {
  return (
    <Group orientation="vertical" className={styles.wide}>
      <Panel minSize={240}>
        <Group>
          <Panel defaultSize="29%" minSize={260}>
            <InputPane />
          </Panel>
          <Separator aria-label="Resize the left pane" className={styles.separator} />
          <Panel minSize={300}>
            <ChatsPane />
          </Panel>
          <Separator aria-label="Resize the right pane" className={styles.separator} />
          <Panel defaultSize={340} minSize={300}>
            <SidePane />
          </Panel>
        </Group>
      </Panel>
      <Separator aria-label="Resize the bottom pane" className={styles.separator} />
      <Panel defaultSize="31%" minSize={48}>
        <TimelinePane />
      </Panel>
    </Group>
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
