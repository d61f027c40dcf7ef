import { RotateCcw } from 'lucide-react';
import { useId, useMemo, type ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Platform, PresetName } from '../../core/platform.ts';
import type { Section, Settings, SettingsInput } from '../../core/settings/schema.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { PRESETS, fieldsOf, PRESET_NAMES } from '../../library/settings/sections.ts';
import { whyNoEffect } from '../../library/settings/no-effect.ts';
import { MESSAGE_CAPS, PLATFORM_NAMES } from '../../platforms/index.ts';
import {
  changedSettings,
  choosePreset,
  isChanged,
  resetAllSettings,
  valueIn,
} from '../state/settings.ts';
import { platformsOf, useWork } from '../state/open-work.ts';
import { useIsRunFixed, useReading, useRuns } from '../state/results.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Select } from '../ui/Select.tsx';
import type { FloodRates } from '../worker/engine.ts';
import { FaultsSetting, LimitsSetting } from './lists.tsx';
import { SettingControl } from './SettingControl.tsx';
import type { Setting } from './SettingRow.tsx';
import styles from './Settings.module.css';
import type { SliderLimit } from './Slider.tsx';

const SECTION_TITLES: Record<Section, string> = {
  ...PLATFORM_NAMES,
  simulation: 'Simulated world',
};

export function SettingsPane(): ReactNode {
  const layers = useWork(
    useShallow(({ origin, settings, overrides, scenario }) => ({
      origin,
      settings,
      overrides,
      scenario,
    })),
  );
  const isFixed = useIsRunFixed();
  const showsBot = useRuns(({ watched }) => watched !== undefined);
  const chats = useWork(({ view }) => view.chats);
  const changed = useMemo(() => changedSettings(layers), [layers]);
  const resolved = useMemo(() => resolveSettings(changed), [changed]);
  const sections: Section[] = [...platformsOf(chats), 'simulation'];

  return (
    <div className={styles.pane}>
      {isFixed && (
        <Notice>
          {showsBot
            ? "These settings and the input do not apply to your bot. Its flood limits and faults come from streamscope's command line."
            : "These settings do not change this run. It is a bot's own, and without the model's text it cannot be simulated again."}
        </Notice>
      )}
      <PresetRow preset={changed.preset} />
      {sections.map((section) => (
        <SettingsSection key={section} section={section} changed={changed} resolved={resolved} />
      ))}
      <div className={styles.row}>
        <Button icon={RotateCcw} size="small" onClick={resetAllSettings}>
          Reset all settings
        </Button>
      </div>
    </div>
  );
}

function PresetRow({ preset }: { preset: PresetName | undefined }): ReactNode {
  const id = useId();
  return (
    <div className={styles.row} data-changed={preset}>
      <div className={styles.head}>
        <label htmlFor={id} className={styles.key}>
          preset
        </label>
        <div className={styles.inline}>
          <Select
            id={id}
            options={['none', ...PRESET_NAMES]}
            value={preset ?? 'none'}
            onChange={(name) => choosePreset(name === 'none' ? undefined : name)}
          />
        </div>
      </div>
      {preset && <p className={styles.help}>{PRESETS[preset].shows}</p>}
    </div>
  );
}

interface SettingsSectionProps {
  section: Section;
  changed: SettingsInput;
  resolved: Settings;
}

/** The settings that few need. They fold away under Advanced. */
const ADVANCED = new Set([
  'last_chunk_size',
  'tail_window',
  'send_delay_ms',
  'thinking_min_ms',
  'tool_output_scope',
  'on_unknown_send',
  'call_timeout_ms',
  'final_deadline_ms',
  'idle_timeout_ms',
  'calls_per_second',
  'rich_chunk_size',
  'jitter_ms',
  'seed',
]);

/** Tune shows only what it is about, and folds the rest. */
const TUNED = new Set([
  'chat',
  'pace',
  'edit_rate_limit',
  'chunk_size',
  'concurrent_replies',
  'faults',
]);

/** The platform's own limit on a setting, where it has one. */
function platformLimit(
  platform: Platform,
  key: string,
  rates: FloodRates,
): SliderLimit | undefined {
  const flood = rates[platform];
  if (key === 'edit_rate_limit' && flood) {
    const { rate, limit } = flood;
    return {
      value: rate,
      label: `Flood limit: ${Number(rate.toPrecision(2))} (${limit.confidence})`,
    };
  }
  if (key !== 'chunk_size' && key !== 'last_chunk_size') return undefined;
  const value = MESSAGE_CAPS[platform];
  return { value, label: `${PLATFORM_NAMES[platform]}'s cap: ${value}` };
}

function SettingsSection({ section, changed, resolved }: SettingsSectionProps): ReactNode {
  const titleId = useId();
  const { faults, limits } = resolved.simulation;
  const trace = useRuns(({ simulated }) => simulated[0]?.trace);
  const floodRates = useReading((state) => state.floodRates);
  const settings = fieldsOf(section).map((field): Setting => ({
    section,
    field,
    value: valueIn(resolved, section, field.key),
    isChanged: isChanged(changed, section, field.key),
    noEffect: whyNoEffect(section, field.key, resolved, trace),
  }));
  const isTuning = useWork(({ view }) => view.workspace === 'tune');
  const advanced = settings.filter(({ field: { key } }) =>
    isTuning ? !TUNED.has(key) : ADVANCED.has(key),
  );
  const changedCount = advanced.filter((setting) => setting.isChanged).length;

  function control(setting: Setting): ReactNode {
    const { key } = setting.field;
    if (key === 'faults')
      return <FaultsSetting key={key} setting={{ ...setting, value: faults }} />;
    if (key === 'limits')
      return <LimitsSetting key={key} setting={{ ...setting, value: limits }} />;
    const limit = section === 'simulation' ? undefined : platformLimit(section, key, floodRates);
    return <SettingControl key={key} setting={setting} limit={limit} />;
  }

  return (
    <div role="group" aria-labelledby={titleId}>
      <h3 id={titleId} className={styles.title}>
        {SECTION_TITLES[section]}
      </h3>
      {settings.filter((setting) => !advanced.includes(setting)).map(control)}
      <details className={styles.advanced}>
        <summary>
          {isTuning ? 'Other settings' : 'Advanced'}
          {changedCount > 0 && <span> · {changedCount} changed</span>}
        </summary>
        {advanced.map(control)}
      </details>
    </div>
  );
}
