import { SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PlatformSettingName, SimulationSettings } from '../../../core/settings/schema.ts';
import type { Trace } from '../../../sim/trace/trace.ts';
import { IS_REPLAY } from '../../state/host.ts';
import { revealSetting, valueIn } from '../../state/settings.ts';
import styles from './parts.module.css';

/** One of the simulation's settings, or of the run's platform. No name is in both. */
export type SettingName = PlatformSettingName | keyof SimulationSettings;

function wordValue(value: unknown): string {
  return Array.isArray(value) ? `${value.length} listed` : String(value);
}

export function SettingChips({ trace, names }: { trace: Trace; names: SettingName[] }): ReactNode {
  if (names.length === 0) return null;
  return (
    <div className={styles.chips}>
      {[...new Set(names)].map((name) => {
        const section = name in trace.settings.simulation ? 'simulation' : trace.platform;
        return (
          <button
            key={name}
            type="button"
            className={styles.chip}
            disabled={IS_REPLAY}
            title={IS_REPLAY ? undefined : 'Show this setting'}
            onClick={() => revealSetting(section, name)}
          >
            <SlidersHorizontal size={12} aria-hidden />
            {name}: {wordValue(valueIn(trace.settings, section, name))}
          </button>
        );
      })}
    </div>
  );
}
