import type { ReactNode } from 'react';
import type { Range } from '../../../core/range.ts';
import type { RichText } from '../../../sim/rich-text.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { endOf, endsOf, startOf } from '../excerpt.ts';
import { List, Listing, Note, Section } from './blocks.tsx';
import styles from './parts.module.css';

export function Entities({ content: { text, entities } }: { content: RichText }): ReactNode {
  const copy = (
    <CopyButton
      iconOnly
      label="Copy entities as JSON"
      text={() => JSON.stringify(entities, null, 2)}
    />
  );
  return (
    <Section title={`Entities (${entities.length})`} actions={entities.length > 0 && copy}>
      {entities.length === 0 ? (
        <Note>The text has no formatting.</Note>
      ) : (
        <List items={entities}>
          {({ type, offset, length, url, language }) => (
            <div className={styles.entity}>
              <code>{type}</code>
              <span>
                {startOf(text.slice(offset, offset + length), 80)}
                {(url ?? language) && <span className={styles.quiet}>{url ?? language}</span>}
              </span>
              <span className={styles.when} title="Offset + length, in UTF-16 units">
                {offset}+{length}
              </span>
            </div>
          )}
        </List>
      )}
    </Section>
  );
}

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
