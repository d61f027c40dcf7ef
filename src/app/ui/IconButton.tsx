import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Button.module.css';
import { Button, type ButtonProps } from './Button.tsx';
import { classNames } from './class-names.ts';

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
}

export function IconButton({ label, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Button
      variant="quiet"
      aria-label={label}
      title={label}
      className={classNames(styles.square, className)}
      {...rest}
    />
  );
}
