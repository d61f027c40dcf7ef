import { useId, type ReactNode } from 'react';
import { classNames } from './class-names.ts';
import styles from './Segmented.module.css';

interface SegmentedProps<Value> {
  /** The group's accessible name. */
  label: string;
  options: readonly { value: Value; label: ReactNode; title?: string }[];
  value: Value | undefined;
  onChange: (value: Value) => void;
  className?: string;
}

/** One choice among a few: native radio buttons, drawn as a strip. */
export function Segmented<Value extends string | number>({
  label,
  options,
  value,
  onChange,
  className,
}: SegmentedProps<Value>): ReactNode {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className={classNames(styles.strip, className)}>
      {options.map((option) => (
        <label key={option.value} className={styles.option} title={option.title}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
