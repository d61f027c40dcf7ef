import type { ReactNode } from 'react';
import styles from '../layout/Layout.module.css';
import { setView, useWork, type View } from '../state/open-work.ts';
import { deferred } from '../ui/deferred.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { TabList } from '../ui/Tabs.tsx';
import { useMediaQuery } from '../ui/use-media-query.ts';
import { ReplayWorkspace } from './ReplayWorkspace.tsx';

const PreviewWorkspace = deferred(
  async () => (await import('./PreviewWorkspace.tsx')).PreviewWorkspace,
);
const TuneWorkspace = deferred(async () => (await import('./TuneWorkspace.tsx')).TuneWorkspace);

const PANEL_ID = 'workspace';

/** `pane` is the one that a phone shows first. */
const WORKSPACES = {
  preview: { label: 'Preview', pane: 'input', Content: PreviewWorkspace },
  replay: { label: 'Replay', pane: 'chat', Content: ReplayWorkspace },
  tune: { label: 'Tune', pane: 'plots', Content: TuneWorkspace },
} as const satisfies Record<View['workspace'], unknown>;

const TABS = (['preview', 'replay', 'tune'] as const).map((value) => ({
  ...WORKSPACES[value],
  value,
}));

export function WorkspaceTabs({ className }: { className?: string }): ReactNode {
  const value = useWork(({ view }) => view.workspace);
  return (
    <TabList
      label="Workspaces"
      panelId={PANEL_ID}
      tabs={TABS}
      value={value}
      className={className}
      onChange={(workspace) => setView({ workspace, pane: WORKSPACES[workspace].pane })}
    />
  );
}

export function CurrentWorkspace(): ReactNode {
  const value = useWork(({ view }) => view.workspace);
  const isWide = useMediaQuery('(width >= 900px)');
  const { label, Content } = WORKSPACES[value];
  return (
    <div
      id={PANEL_ID}
      role="tabpanel"
      aria-labelledby={PANEL_ID + value}
      className={styles.workspace}
    >
      <ErrorBoundary name={label} resetKey={value}>
        <Content isWide={isWide} />
      </ErrorBoundary>
    </div>
  );
}
