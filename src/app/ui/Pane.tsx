import type { ReactNode } from 'react';
import styles from './Pane.module.css';

interface PaneProps {
  /** Makes it a region of that name. */
  label?: string;
  bar?: ReactNode;
  children: ReactNode;
}

export function Pane({ label, bar, children }: PaneProps): ReactNode {
  return (
    <section aria-label={label} className={styles.pane}>
      {bar && <div className={styles.bar}>{bar}</div>}
      {children}
    </section>
  );
}
