import { Gauge, Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration } from '../../core/units.ts';
import type { Freeze, FreezeCause, TraceCall } from '../../sim/trace/trace.ts';
import { IS_REPLAY } from '../state/host.ts';
import { setView } from '../state/open-work.ts';
import { Button } from '../ui/Button.tsx';
import type { Tone } from '../ui/tone.ts';
import { Facts } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { CallList } from './parts/links.tsx';
import styles from './parts/parts.module.css';

/** A freeze that the first release saved has no title of its own. */
const CAUSES: Record<FreezeCause, { name: string; tone: Tone }> = {
  model: { name: 'The model had nothing new', tone: 'neutral' },
  throttle: { name: "The bot's own throttle", tone: 'warning' },
  flood: { name: 'A flood wait', tone: 'danger' },
  network: { name: 'Slow or failed calls', tone: 'warning' },
  bot: { name: 'The bot held the text back', tone: 'warning' },
  unknown: { name: 'Not known', tone: 'neutral' },
};

export function FreezeDetails({
  run,
  linked,
  freeze,
}: DetailsProps & { freeze: Freeze }): ReactNode {
  const { start, end, cause, why, setting, unended, title = CAUSES[cause].name } = freeze;
  const isMeanwhile = ({ at, doneAt }: TraceCall): boolean => at <= end && doneAt >= start;
  const isTunable = setting === 'edit_rate_limit' || setting === 'chunk_size';
  const length = unended ? 'that never ends' : `of ${formatDuration(end - start)}`;
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={Snowflake}
      title={`${cause === 'unknown' ? 'Pause' : 'Freeze'} ${length}`}
      tone={CAUSES[cause].tone}
      why={[why]}
      settings={[setting]}
    >
      <Facts
        of={{ Cause: title, From: formatDuration(start), Until: !unended && formatDuration(end) }}
      />
      {isTunable && !IS_REPLAY && (
        <div className={styles.controls}>
          <Button
            icon={Gauge}
            size="small"
            onClick={() => setView({ workspace: 'tune', pane: 'plots' })}
          >
            Find the best {setting}
          </Button>
        </div>
      )}
      <CallList run={run} title="Calls in that time" where={isMeanwhile} />
    </Explanation>
  );
}
