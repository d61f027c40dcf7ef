import { useState, type ReactNode } from 'react';
import styles from './RichText.module.css';

export function Spoiler({ children }: { children: ReactNode }): ReactNode {
  const [isRevealed, setRevealed] = useState(false);
  if (isRevealed) return <span className={styles.revealed}>{children}</span>;
  // A real button cannot wrap from line to line with its text.
  return (
    <span
      role="button"
      tabIndex={0}
      aria-label="Reveal spoiler"
      className={styles.spoiler}
      onClick={() => setRevealed(true)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        setRevealed(true);
      }}
    >
      <span>{children}</span>
    </span>
  );
}
