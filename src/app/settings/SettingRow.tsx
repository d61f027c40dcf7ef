import { RotateCcw } from 'lucide-react';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../core/input-error.ts';
import type { Field } from '../../core/settings/fields.ts';
import type { Section } from '../../core/settings/schema.ts';
import {
  resetSetting,
  setSetting,
  useRevealed,
  useUntilSettingsChange,
} from '../state/settings.ts';
import { IconButton } from '../ui/Button.tsx';
import styles from './Settings.module.css';

/** What a row gives the control inside it. */
interface ControlProps {
  id: string;
  describedBy: string;
  /** False where the schema refuses the value. The row then says why. */
  set: (value: unknown) => boolean;
}

export interface Setting<Value = unknown> {
  section: Section;
  field: Field & { key: string };
  value: Value;
  isChanged: boolean;
  /** Why it makes no difference to the run on show. */
  noEffect?: string;
}

interface SettingRowProps {
  setting: Setting;
  /** Goes beside the setting's name. */
  inline?: (control: ControlProps) => ReactNode;
  below?: (control: ControlProps) => ReactNode;
  /** Follows the description. */
  remark?: ReactNode;
}

export function SettingRow({ setting, inline, below, remark }: SettingRowProps): ReactNode {
  const { section, field, isChanged, noEffect } = setting;
  const id = useId();
  const row = useRef<HTMLDivElement>(null);
  const [refusal, setRefusal] = useState<string>();
  useUntilSettingsChange(refusal, () => setRefusal(undefined));
  const isRevealed = useRevealed(
    ({ setting: wanted }) => wanted?.section === section && wanted.key === field.key,
  );

  useEffect(() => {
    if (!isRevealed || !row.current) return;
    reveal(row.current, document.getElementById(id));
    useRevealed.setState({ setting: undefined });
  }, [isRevealed, id]);

  function set(next: unknown): boolean {
    try {
      setSetting(section, field.key, next);
      setRefusal(undefined);
      return true;
    } catch (error) {
      setRefusal(messageOf(error));
      return false;
    }
  }

  const control = { id, describedBy: `${id}-help`, set };
  return (
    <div ref={row} className={styles.row} data-changed={isChanged || undefined}>
      <div className={styles.head}>
        <label htmlFor={id} className={styles.key}>
          {field.key}
        </label>
        {isChanged && (
          <IconButton
            icon={RotateCcw}
            size="small"
            label={`Reset ${field.key}`}
            onClick={() => resetSetting(section, field.key)}
          />
        )}
        <div className={styles.inline}>{inline?.(control)}</div>
      </div>
      {below?.(control)}
      <p id={control.describedBy} className={styles.help}>
        {refusal ? (
          <span role="alert" className={styles.refusal}>
            {refusal}
          </span>
        ) : (
          <>
            {field.description} {remark}{' '}
            {noEffect && <em className={styles.noEffect}>{noEffect}</em>}
          </>
        )}
      </p>
    </div>
  );
}

function reveal(row: HTMLElement, control: HTMLElement | null): void {
  row.closest('details')?.setAttribute('open', '');
  row.scrollIntoView({ block: 'center' });
  (control ?? row.querySelector<HTMLElement>(':checked'))?.focus({ preventScroll: true });
  row.animate({ backgroundColor: ['var(--accent-soft)', 'transparent'] }, 1500);
}
