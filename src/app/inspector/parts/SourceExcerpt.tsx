import type { ReactNode } from 'react';
import type { Range } from '../../../core/range.ts';
import { endOf, endsOf, startOf } from '../excerpt.ts';
import { Listing, Section } from './blocks.tsx';
import styles from './parts.module.css';

const CONTEXT = 90;
const LONGEST_END = 1000;

interface SourceExcerptProps {
  title: string;
  text: string;
  /** An empty range is drawn as a cut. */
  range: Range;
}

export function SourceExcerpt({
  title,
  text,
  range: { start, end },
}: SourceExcerptProps): ReactNode {
  return (
    <Section title={title}>
      <Listing label={title}>
        {endOf(text.slice(0, start), CONTEXT)}
        {start === end ? (
          <span className={styles.cut}>cut at {start}</span>
        ) : (
          <mark>{endsOf(text.slice(start, end), LONGEST_END)}</mark>
        )}
        {startOf(text.slice(end), CONTEXT)}
      </Listing>
    </Section>
  );
}
