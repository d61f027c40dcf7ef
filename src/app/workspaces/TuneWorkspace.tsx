import type { ReactNode } from 'react';
import { ChatsPane } from '../layout/ChatsPane.tsx';
import styles from '../layout/Layout.module.css';
import { Metrics, PhonePanes, PlayBar, SidePanel } from '../layout/panes.tsx';
import { Split } from '../layout/Split.tsx';
import { TunePane } from '../tune/TunePane.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Pane } from '../ui/Pane.tsx';

/** The settings, a sweep over them, and the chat that they give. */
export function TuneWorkspace({ isWide }: { isWide: boolean }): ReactNode {
  const settings = (
    <Pane label="Settings" bar={isWide && <h2>Settings</h2>}>
      <div className={styles.scrolls}>
        <SidePanel side="settings" />
      </div>
      <Metrics />
    </Pane>
  );
  const plots = (
    <Pane>
      <div className={styles.scrolls}>
        <ErrorBoundary name="Tune">
          <TunePane />
        </ErrorBoundary>
      </div>
    </Pane>
  );
  if (isWide) {
    return (
      <div className={styles.wide}>
        <Split edge="left" pane={settings} defaultPercent={24} least={[300, 580]}>
          <Split edge="right" pane={<ChatsPane />} defaultPercent={39} least={[270, 300]}>
            {plots}
          </Split>
        </Split>
        <PlayBar />
      </div>
    );
  }
  return (
    <PhonePanes
      usual="plots"
      panes={[
        { value: 'side', label: 'Settings', pane: settings },
        { value: 'plots', label: 'Plots', pane: plots },
        { value: 'chat', label: 'Chat', pane: <ChatsPane /> },
      ]}
    >
      <PlayBar />
    </PhonePanes>
  );
}
