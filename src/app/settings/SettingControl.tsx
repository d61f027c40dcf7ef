import type { ReactNode } from 'react';
import { Segmented } from '../ui/Segmented.tsx';
import { DraftField } from './DraftField.tsx';
import { SettingRow, type Setting } from './SettingRow.tsx';
import styles from './Settings.module.css';
import { Slider, type SliderLimit } from './Slider.tsx';
import type { Scale } from './scale.ts';

interface SettingControlProps {
  setting: Setting;
  limit?: SliderLimit;
}

/** The control that the schema asks for. Lists have editors of their own. */
export function SettingControl({ setting, limit }: SettingControlProps): ReactNode {
  const { field, value } = setting;
  switch (field.control) {
    case 'number':
      return <NumberSetting setting={setting} scale={field} unit={field.unit} limit={limit} />;
    case 'choice':
      return (
        <SettingRow
          setting={setting}
          inline={({ set }) => (
            <Segmented
              label={field.key}
              options={field.options.map((option) => ({ value: option, label: option }))}
              value={String(value)}
              onChange={set}
            />
          )}
        />
      );
    case 'switch':
      return (
        <SettingRow
          setting={setting}
          inline={({ id, describedBy, set }) => (
            <input
              id={id}
              type="checkbox"
              aria-describedby={describedBy}
              className={styles.switch}
              checked={value === true}
              onChange={({ target }) => set(target.checked)}
            />
          )}
        />
      );
    default:
      return (
        <SettingRow
          setting={setting}
          below={({ id, describedBy, set }) => (
            <DraftField
              id={id}
              type="text"
              aria-describedby={describedBy}
              className={styles.text}
              placeholder="none"
              value={String(value)}
              onType={set}
            />
          )}
        />
      );
  }
}

interface NumberSettingProps extends SettingControlProps {
  scale: Scale;
  unit: string;
}

function NumberSetting({ setting, scale, unit, limit }: NumberSettingProps): ReactNode {
  const value = Number(setting.value);
  return (
    <SettingRow
      setting={setting}
      remark={limit && <span className={styles.limit}>{limit.label}</span>}
      inline={({ describedBy, set }) => (
        <>
          <span className={styles.unit}>{unit}</span>
          <DraftField
            type="number"
            aria-label={`${setting.field.key} value`}
            aria-describedby={describedBy}
            className={styles.number}
            min={scale.min}
            max={scale.max}
            step={scale.step}
            value={value}
            onType={(text) => set(text === '' ? text : Number(text))}
          />
        </>
      )}
      below={({ id, describedBy, set }) => (
        <Slider
          id={id}
          describedBy={describedBy}
          scale={scale}
          value={value}
          limit={limit}
          onChange={set}
        />
      )}
    />
  );
}
