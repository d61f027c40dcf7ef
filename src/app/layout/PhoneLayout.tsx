import type { ReactNode } from 'react';
import { InputPane } from '../input/InputPane.tsx';
import { useSelection } from '../state/selection.ts';
import { setView, useWorkspace } from '../state/workspace.ts';
import { classNames } from '../ui/class-names.ts';
import { Tabs } from '../ui/Tabs.tsx';
import { ChatsPane } from './ChatsPane.tsx';
import styles from './Layout.module.css';
import { Metrics, SIDE_TABS, SidePanel, TimelinePane } from './panes.tsx';
import { usePayloadReport } from './payload-report.ts';

const TABS = [
  { value: 'input', label: 'Input' },
  { value: 'chat', label: 'Chat' },
  ...SIDE_TABS,
] as const;

export function PhoneLayout(): ReactNode {
  const { pane, side } = useWorkspace(({ view }) => view);
  const { selection } = useSelection();
  const isDebugging = usePayloadReport() !== undefined;
  return (
    <div
      className={classNames(styles.phone, selection && pane !== 'side' && styles.hidesSelection)}
    >
      <Tabs
        label="Panes"
        tabs={TABS}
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
