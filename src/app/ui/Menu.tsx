import { ChevronDown, type LucideIcon } from 'lucide-react';
import { useId, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from 'react';
import { Button } from './Button.tsx';
import { classNames } from './class-names.ts';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import styles from './Menu.module.css';

interface MenuProps {
  label: string;
  icon: LucideIcon;
  /** For the panel that drops down. */
  className?: string;
  hasChevron?: boolean;
  /** `MenuItem`s, or anything else. */
  children: ReactNode;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  event.stopPropagation();
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
  const current = items.findIndex((item) => item === event.target);
  items.at((current + step) % items.length)?.focus();
}

/** A button with a native popover under it, whose content is made afresh each time that it opens. */
export function Menu({
  label,
  icon,
  className,
  hasChevron = true,
  children,
}: MenuProps): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  return (
    <div role="presentation" className={styles.menu} onKeyDown={moveFocus}>
      <Button popoverTarget={id} icon={icon}>
        {label}
        {hasChevron && <ChevronDown size={14} aria-hidden />}
      </Button>
      <div
        id={id}
        popover="auto"
        role="group"
        aria-label={label}
        className={classNames(styles.panel, className)}
        // The content is there before the popover shows, and stays until the focus has left it.
        onBeforeToggle={({ newState }) => newState === 'open' && setOpen(true)}
        onToggle={({ newState }) => setOpen(newState === 'open')}
      >
        {isOpen && <ErrorBoundary name={label}>{children}</ErrorBoundary>}
      </div>
    </div>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  /** A second, quieter line. */
  description?: ReactNode;
  current?: boolean;
  children: ReactNode;
}

export function MenuItem({ onSelect, description, current, children }: MenuItemProps): ReactNode {
  function choose(event: SyntheticEvent): void {
    event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
    onSelect();
  }

  return (
    <button type="button" aria-current={current} className={styles.item} onClick={choose}>
      <span className={styles.title}>{children}</span>
      {description && <span className={styles.description}>{description}</span>}
    </button>
  );
}
