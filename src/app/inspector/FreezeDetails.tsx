import { Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration } from '../../core/units.ts';
import type { Freeze, FreezeCause } from '../../sim/trace/trace.ts';
import { Facts } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { CallList } from './parts/links.tsx';
import type { SettingName } from './parts/SettingChips.tsx';
import type { Tone } from './wording.ts';

const CAUSES: Record<FreezeCause, { name: string; tone: Tone; settings: SettingName[] }> = {
  model: { name: 'The model had nothing new', tone: 'neutral', settings: [] },
  throttle: { name: "The bot's own throttle", tone: 'warning', settings: ['edit_rate_limit'] },
  flood: { name: 'A flood wait', tone: 'danger', settings: ['edit_rate_limit', 'limits'] },
  network: { name: 'Slow or failed calls', tone: 'warning', settings: ['latency_ms', 'faults'] },
  bot: { name: 'The bot held the text back', tone: 'warning', settings: ['strategy', 'bot'] },
};

export function FreezeDetails({
  run,
  linked,
  freeze,
}: DetailsProps & { freeze: Freeze }): ReactNode {
  const { start, end, why } = freeze;
  const { name, tone, settings } = CAUSES[freeze.cause];
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={Snowflake}
      title={`Freeze of ${formatDuration(end - start)}`}
      tone={tone}
      why={[why]}
      settings={settings}
    >
      <Facts of={{ Cause: name, From: formatDuration(start), Until: formatDuration(end) }} />
      <CallList
        run={run}
        title="Calls meanwhile"
        where={({ at, doneAt }) => at <= end && doneAt >= start}
      />
    </Explanation>
  );
}
