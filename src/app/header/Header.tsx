import { Download, History, Radio, Share2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { OpenButton } from '../input/take.tsx';
import { LivePanel } from '../live/LivePanel.tsx';
import { RecentList } from '../recent/RecentList.tsx';
import { SamplesMenu } from '../samples/SamplesMenu.tsx';
import { useShowsLive } from '../state/live.ts';
import { useReading } from '../state/results.ts';
import { useStatus } from '../state/status.ts';
import { useWork } from '../state/open-work.ts';
import { useTabMemory } from '../state/work.ts';
import { VerdictSummary } from '../summary/VerdictSummary.tsx';
import { Button } from '../ui/Button.tsx';
import { deferred } from '../ui/deferred.tsx';
import { Menu } from '../ui/Menu.tsx';
import { WorkspaceTabs } from '../workspaces/Workspaces.tsx';
import styles from './Header.module.css';
import { ThemeSwitch } from './ThemeSwitch.tsx';

const SharePanel = deferred(async () => (await import('../share/SharePanel.tsx')).SharePanel);
const ExportItems = deferred(async () => (await import('../export/ExportItems.tsx')).ExportItems);

export function Header(): ReactNode {
  return (
    <header className={styles.header}>
      <div className={styles.brand}>
        <img src="logo.svg" alt="" width={30} height={30} />
        <h1>streamscope</h1>
        <p>See a Claude reply stream into a chat, before your bot sends it</p>
      </div>
      <WorkspaceTabs className={styles.workspaces} />
      <div className={styles.actions}>
        <SamplesMenu />
        <OpenButton />
        <Menu label="Recent" icon={History}>
          <RecentList />
        </Menu>
        <Menu label="Live" icon={Radio}>
          <LivePanel />
        </Menu>
      </div>
      <div className={styles.verdict}>
        <Outcome />
      </div>
      <div className={styles.tools}>
        <Menu label="Share" icon={Share2} hasChevron={false}>
          <SharePanel />
        </Menu>
        <Menu label="Export" icon={Download}>
          <ExportItems />
        </Menu>
        <ThemeSwitch />
      </div>
    </header>
  );
}

/** A task that ends sooner than this is never announced, so a slider does not make it flicker. */
const QUIET_MS = 500;

/** The verdict. A long task's progress takes its place, since the old verdict no longer holds. */
function Outcome(): ReactNode {
  const task = useStatus((status) => status.task);
  // A live run is simulated over and over.
  const showsLive = useShowsLive();
  const isBusy = !showsLive && task !== undefined;
  const readText = useReading(({ text }) => text);
  const isStale = useWork(({ input }) => !showsLive && input.text !== readText);
  const [isLong, setIsLong] = useState(false);

  useEffect(() => {
    if (!isBusy) return undefined;
    const timer = setTimeout(() => setIsLong(true), QUIET_MS);
    return () => {
      clearTimeout(timer);
      setIsLong(false);
    };
  }, [isBusy]);

  const isPreview = useWork(({ view }) => view.workspace === 'preview');
  const name = useTabMemory(({ showsYours }) => (showsYours && isPreview ? 'Ours' : undefined));
  if (!task || !isLong) return <VerdictSummary isStale={isStale} name={name} />;
  return (
    <div className={styles.progress}>
      <span role="status">{task.label}…</span>
      <progress aria-label={task.label} value={task.progress} />
      <Button size="small" onClick={task.cancel}>
        Cancel
      </Button>
    </div>
  );
}
