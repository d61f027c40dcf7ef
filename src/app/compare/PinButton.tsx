import { Pin, PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { setPinnedRun, useRuns } from '../state/runs.ts';
import { select, useSelection } from '../state/selection.ts';
import { Button } from '../ui/Button.tsx';
import { useMediaQuery } from '../ui/use-media-query.ts';

const PINNED_KEY = 'pinned';

function unpin(): void {
  if (useSelection.getState().selection?.run === PINNED_KEY) select(undefined);
  setPinnedRun(undefined);
}

function pinFirstRun(): void {
  const [run] = useRuns.getState().runs;
  if (run) setPinnedRun({ key: PINNED_KEY, label: `Pinned · ${run.label}`, trace: run.trace });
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
      onClick={isPinned ? unpin : pinFirstRun}
    >
      <span className={hasRoom ? undefined : 'visually-hidden'}>{isPinned ? 'Unpin' : 'Pin'}</span>
    </Button>
  );
}
