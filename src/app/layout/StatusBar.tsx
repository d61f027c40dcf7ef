import { X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useShowsLive } from '../state/live.ts';
import { reportTrouble, useStatus, type Work } from '../state/status.ts';
import { Button } from '../ui/Button.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Notice } from '../ui/Notice.tsx';
import styles from './Layout.module.css';

/** Work that ends sooner than this is never announced, so a slider does not make it flicker. */
const QUIET_MS = 300;

export function StatusBar(): ReactNode {
  const { work, trouble } = useStatus();
  // A live run is simulated over and over.
  const showsLive = useShowsLive();
  return (
    <>
      {trouble && (
        <Notice
          tone="danger"
          className={styles.trouble}
          actions={
            trouble.retry ? (
              <Button size="small" onClick={trouble.retry}>
                Try again
              </Button>
            ) : (
              <IconButton
                icon={X}
                size="small"
                label="Dismiss"
                onClick={() => reportTrouble(undefined)}
              />
            )
          }
        >
          {trouble.message}
        </Notice>
      )}
      {work && !showsLive && <Progress work={work} />}
    </>
  );
}

function Progress({ work: { label, progress, cancel } }: { work: Work }): ReactNode {
  const [isLong, setIsLong] = useState(false);

  useEffect(() => {
    const timer = setTimeout(() => setIsLong(true), QUIET_MS);
    return () => clearTimeout(timer);
  }, []);

  if (!isLong) return null;
  return (
    <div className={styles.progress}>
      <span role="status">{label}…</span>
      <progress aria-label={label} value={progress} />
      <Button size="small" onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}
