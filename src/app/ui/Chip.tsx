import type { ComponentProps, ReactNode } from 'react';
import styles from './Chip.module.css';

type ChipProps = Pick<ComponentProps<'button'>, 'title' | 'onClick' | 'children'>;

/** A few words in a pill. With `onClick` it is a button. */
export function Chip(props: ChipProps): ReactNode {
  if (!props.onClick) return <span className={styles.chip} {...props} />;
  return <button type="button" className={styles.chip} {...props} />;
}
