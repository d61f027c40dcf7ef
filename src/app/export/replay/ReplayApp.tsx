import type { ReactNode } from 'react';
import logo from '../../../../public/logo.svg';
import { ChatPane } from '../../chat/ChatPane.tsx';
import header from '../../header/Header.module.css';
import { ThemeSwitch } from '../../header/ThemeSwitch.tsx';
import { Inspector } from '../../inspector/Inspector.tsx';
import layout from '../../layout/Layout.module.css';
import { Split } from '../../layout/Split.tsx';
import { useRuns } from '../../state/results.ts';
import { useSelection } from '../../state/selection.ts';
import { setView, useWork } from '../../state/open-work.ts';
import { MetricsPanel } from '../../summary/MetricsPanel.tsx';
import { VerdictSummary } from '../../summary/VerdictSummary.tsx';
import { Timeline } from '../../timeline/Timeline.tsx';
import { classNames } from '../../ui/class-names.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { Pane } from '../../ui/Pane.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { useMediaQuery } from '../../ui/use-media-query.ts';
import styles from './ReplayApp.module.css';

const PHONE_TABS = [
  { value: 'chat', label: 'Chat' },
  { value: 'side', label: 'Inspector' },
] as const;

/** The app's panes that need only a trace. */
export function ReplayApp({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  const isWide = useMediaQuery('(width >= 900px)');
  return (
    <div className={layout.app}>
      <ErrorBoundary name="The replay">
        <header className={header.header}>
          <div className={header.brand}>
            <img src={logo} alt="" width={30} height={30} />
            <h1>streamscope</h1>
            <p>A replay of {title}</p>
          </div>
          <div className={header.verdict}>
            <VerdictSummary />
          </div>
          <ThemeSwitch />
        </header>
        {children}
        <main>{isWide ? <WideReplay /> : <PhoneReplay />}</main>
      </ErrorBoundary>
    </div>
  );
}

function WideReplay(): ReactNode {
  return (
    <div className={layout.wide}>
      <Split edge="bottom" pane={<TimelinePane />} defaultPercent={33} least={[44, 260]}>
        <Split edge="right" pane={<InspectorPane />} defaultPercent={34} least={[320, 290]}>
          <Chats />
        </Split>
      </Split>
    </div>
  );
}

function PhoneReplay(): ReactNode {
  const pane = useWork(({ view }) => view.pane);
  const { selection } = useSelection();
  return (
    <div
      className={classNames(layout.phone, selection && pane !== 'side' && layout.hidesSelection)}
    >
      <Tabs
        label="Panes"
        tabs={PHONE_TABS}
        value={pane}
        className={layout.tabs}
        onChange={(next) => setView({ pane: next })}
      >
        {pane === 'side' ? (
          <InspectorPane />
        ) : (
          <div className={layout.chatOverTimeline}>
            <Chats />
            <TimelinePane />
          </div>
        )}
      </Tabs>
    </div>
  );
}

function Chats(): ReactNode {
  const { runs } = useRuns();
  return (
    <Pane label="Chats">
      <div className={layout.chats}>
        {runs.map((run) => (
          <ChatPane key={run.key} run={run} />
        ))}
      </div>
    </Pane>
  );
}

function InspectorPane(): ReactNode {
  return (
    <Pane label="Tools">
      <div role="region" aria-label="Details" tabIndex={0} className={styles.inspector}>
        <Inspector />
      </div>
      <div className={layout.metrics}>
        <MetricsPanel />
      </div>
    </Pane>
  );
}

function TimelinePane(): ReactNode {
  return (
    <Pane>
      <div className={layout.fill}>
        <Timeline />
      </div>
    </Pane>
  );
}
