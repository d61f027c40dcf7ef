import type { ReactNode } from 'react';
import type { Range } from '../../../core/range.ts';
import styles from './RichText.module.css';

/** `flagged`: the verdict found fault with it. `fresh`: a draft has just gained it. */
export interface TextMark extends Range {
  kind: 'flagged' | 'fresh';
  title?: string;
}

export interface Passage {
  /** The whole message's text, which `range` and `marks` point into. */
  text: string;
  range: Range;
  /** In order of `start`. */
  marks: readonly TextMark[];
}

/** No component, as a block of code has hundreds of these and nearly all are one plain string. */
export function markedText({ text, range, marks }: Passage): ReactNode {
  const pieces: ReactNode[] = [];
  let position = range.start;
  for (const { kind, title, ...mark } of marks) {
    const start = Math.max(mark.start, position);
    const end = Math.min(mark.end, range.end);
    if (start >= end) continue;
    const Tag = kind === 'flagged' ? 'mark' : 'span';
    pieces.push(
      text.slice(position, start),
      <Tag key={start} className={styles[kind]} title={title}>
        {text.slice(start, end)}
      </Tag>,
    );
    position = end;
  }
  const rest = text.slice(position, range.end);
  return pieces.length > 0 ? [...pieces, rest] : rest;
}

export function isFlagged(marks: readonly TextMark[], { start, end }: Range): boolean {
  return marks.some((mark) => mark.kind === 'flagged' && mark.start < end && start < mark.end);
}
