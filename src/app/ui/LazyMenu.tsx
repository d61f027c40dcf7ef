import { useState, type ReactNode } from 'react';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { Menu, type MenuProps } from './Menu.tsx';

/** A menu whose content is loaded when it first opens, and is made afresh each time. */
export function LazyMenu({ children, ...menu }: MenuProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <Menu {...menu} onToggle={setOpen}>
      {isOpen && <ErrorBoundary name={menu.label}>{children}</ErrorBoundary>}
    </Menu>
  );
}
