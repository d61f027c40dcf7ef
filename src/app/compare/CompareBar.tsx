import { Pin, PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRuns } from '../state/results.ts';
import { revealSetting } from '../state/settings.ts';
import { useWork } from '../state/open-work.ts';
import { pin, unpin } from '../storage/pinned-run.ts';
import { Button } from '../ui/Button.tsx';
import { Chip } from '../ui/Badge.tsx';
import { useMediaQuery } from '../ui/use-media-query.ts';
import styles from './CompareBar.module.css';
import { differencesOf, type Difference } from './differences.ts';

export function PinButton(): ReactNode {
  const isPinned = useWork(({ pinned }) => pinned !== undefined);
  const run = useRuns(({ runs }) => runs[0]);
  const hasRoom = useMediaQuery('(width >= 1200px)');
  return (
    <Button
      size="small"
      icon={isPinned ? PinOff : Pin}
      title={
        isPinned
          ? 'Stop comparing'
          : `Keep this ${run?.label ?? ''} run on show, to compare it with the next one`
      }
      disabled={!run && !isPinned}
      onClick={() => void (isPinned ? unpin() : run && pin(run))}
    >
      <span className={hasRoom ? undefined : 'visually-hidden'}>{isPinned ? 'Unpin' : 'Pin'}</span>
    </Button>
  );
}

function DifferenceChip({ name, before, after, section }: Difference): ReactNode {
  const words = `${name}: ${before} → ${after}`;
  return (
    <Chip title={words} onClick={section && (() => revealSetting(section, name))}>
      {words}
    </Chip>
  );
}

/** Says what differs between the pinned run and the present one. */
export function CompareBar(): ReactNode {
  const { pinned, runs } = useRuns();
  const present = runs[0] === pinned ? runs[1] : undefined;
  const differences = pinned && present ? differencesOf(pinned.trace, present.trace) : [];
  const hint =
    runs[0] === pinned
      ? 'Pinned. Change a setting or the input to compare.'
      : 'Choose one platform to see it beside the pinned run.';
  return (
    <div role="group" aria-label="Differences" className={styles.bar}>
      <p>{differences.length > 0 ? 'Changed since pinning:' : hint}</p>
      {differences.map((difference) => (
        <DifferenceChip key={difference.name} {...difference} />
      ))}
    </div>
  );
}
