import { Pin, PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { pinRun, unpinRun, useRuns } from '../state/runs.ts';
import { select, useSelection } from '../state/selection.ts';
import { Button } from '../ui/Button.tsx';
import { useMediaQuery } from '../ui/use-media-query.ts';

async function unpin(): Promise<void> {
  if (useSelection.getState().selection?.run === useRuns.getState().pinned?.key) select(undefined);
  unpinRun();
  await (await import('../storage/pinned-run.ts')).forgetPinnedRun();
}

async function pinFirstRun(): Promise<void> {
  const [run] = useRuns.getState().runs;
  if (!run) return;
  pinRun(run.label, run.trace);
  await (await import('../storage/pinned-run.ts')).storePinnedRun(run);
}

export function PinButton(): ReactNode {
  const isPinned = useRuns(({ pinned }) => pinned !== undefined);
  const label = useRuns(({ runs }) => runs[0]?.label);
  const hasRoom = useMediaQuery('(width >= 1200px)');
  return (
    <Button
      size="small"
      icon={isPinned ? PinOff : Pin}
      title={isPinned ? 'Stop comparing' : `Keep this ${label ?? ''} run, to compare the next with`}
      disabled={label === undefined}
      onClick={() => void (isPinned ? unpin() : pinFirstRun())}
    >
      <span className={hasRoom ? undefined : 'visually-hidden'}>{isPinned ? 'Unpin' : 'Pin'}</span>
    </Button>
  );
}
