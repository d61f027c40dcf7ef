import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { classNames } from './class-names.ts';
import styles from './Tabs.module.css';

interface TabsProps<Value> {
  /** The tab list's accessible name. */
  label: string;
  tabs: readonly { value: Value; label: ReactNode }[];
  value: Value;
  onChange: (value: Value) => void;
  /** Shown at the far end of the row of tabs. */
  actions?: ReactNode;
  className?: string;
  /** The chosen tab's panel. */
  children: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  tabs,
  value,
  onChange,
  actions,
  className,
  children,
}: TabsProps<Value>): ReactNode {
  const id = useId();

  function moveByKey(event: KeyboardEvent, from: number): void {
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to % tabs.length);
    if (!tab) return;
    event.preventDefault();
    event.stopPropagation();
    onChange(tab.value);
    document.getElementById(id + tab.value)?.focus();
  }

  return (
    <div className={classNames(styles.tabs, className)}>
      <div className={styles.bar}>
        <div role="tablist" aria-label={label} className={styles.list}>
          {tabs.map((tab, index) => (
            <button
              key={tab.value}
              id={id + tab.value}
              type="button"
              role="tab"
              aria-selected={tab.value === value}
              aria-controls={id}
              tabIndex={tab.value === value ? 0 : -1}
              className={styles.tab}
              onClick={() => onChange(tab.value)}
              onKeyDown={(event) => moveByKey(event, index)}
            >
              {tab.label}
            </button>
          ))}
        </div>
        {actions}
      </div>
      <div
        id={id}
        key={value}
        role="tabpanel"
        aria-labelledby={id + value}
        tabIndex={0}
        className={styles.panel}
      >
        {children}
      </div>
    </div>
  );
}
