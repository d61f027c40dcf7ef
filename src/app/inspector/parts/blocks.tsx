import { useState, type ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import styles from './parts.module.css';

interface SectionProps {
  title: string;
  /** Shown at the far end of the title's line. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, actions, children }: SectionProps): ReactNode {
  return (
    <div className={styles.section}>
      <div className={styles.sectionHead}>
        <h3>{title}</h3>
        {actions}
      </div>
      {children}
    </div>
  );
}

/** Names and values. A value that is undefined or false leaves its line out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(of).filter(([, value]) => value !== undefined && value !== false);
  return (
    <dl className={styles.facts}>
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Listing({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <pre role="region" aria-label={label} tabIndex={0} className={styles.listing}>
      {children}
    </pre>
  );
}

export function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.quiet}>{children}</p>;
}

/** Shares, each from 0 to 1, laid end to end. It repeats figures that stand beside it. */
export function Bar({ parts }: { parts: { share: number; colour: string }[] }): ReactNode {
  return (
    <div className={styles.bar} aria-hidden>
      {parts.map(({ share, colour }, index) => (
        <span key={index} style={{ width: `${100 * share}%`, background: `var(--${colour})` }} />
      ))}
    </div>
  );
}

const FIRST_PAGE = 8;
const LATER_PAGE = 200;

interface ListProps<Item> {
  items: readonly Item[];
  children: (item: Item, index: number) => ReactNode;
}

/** A run can have thousands of anything, so a list starts short. */
export function List<Item>({ items, children }: ListProps<Item>): ReactNode {
  const [shown, setShown] = useState(FIRST_PAGE);
  const hidden = items.length - shown;
  return (
    <>
      <ul className={styles.list}>
        {items.slice(0, shown).map((item, index) => (
          <li key={index}>{children(item, index)}</li>
        ))}
      </ul>
      {hidden > 0 && (
        <Button size="small" variant="quiet" onClick={() => setShown(shown + LATER_PAGE)}>
          Show {Math.min(hidden, LATER_PAGE)} more{hidden > LATER_PAGE && ` of ${hidden}`}
        </Button>
      )}
    </>
  );
}
