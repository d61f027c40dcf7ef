import type { ComponentProps, ReactNode } from 'react';
import styles from './Badge.module.css';
import type { Tone } from './tone.ts';

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={styles.badge} data-tone={tone}>
      {children}
    </span>
  );
}

type ChipProps = Pick<ComponentProps<'button'>, 'title' | 'onClick' | 'children'>;

/** A few words in a pill. With `onClick` it is a button. */
export function Chip(props: ChipProps): ReactNode {
  if (!props.onClick) return <span className={styles.chip} {...props} />;
  return <button type="button" className={styles.chip} {...props} />;
}
