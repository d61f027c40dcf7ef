import { useVirtualizer, defaultRangeExtractor } from '@tanstack/react-virtual';
import { useDeferredValue, useEffect, useId, useMemo, useRef, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { clamp } from '../../../core/range.ts';
import { countOf, formatDuration } from '../../../core/units.ts';
import { useRuns, type Run } from '../../state/results.ts';
import type { Subject } from '../../state/selection.ts';
import { Segmented } from '../../ui/Segmented.tsx';
import { Swatch } from '../chart/Swatch.tsx';
import { choose, useChosen, useTracks } from '../chosen.ts';
import { formatPosition } from '../geometry/view.ts';
import { spotsOf, type Spot, type Track } from '../lanes/lanes.ts';
import styles from './EventTable.module.css';

export const LISTS = {
  calls: { label: 'Calls', noun: 'call', kinds: ['call'] },
  decisions: { label: 'Decisions', noun: 'decision', kinds: ['decision'] },
  freezes: { label: 'Freezes', noun: 'freeze', kinds: ['freeze'] },
  findings: { label: 'Findings', noun: 'finding', kinds: ['problem', 'warning'] },
} satisfies Record<string, { label: string; noun: string; kinds: Subject['kind'][] }>;

type List = (typeof LISTS)[keyof typeof LISTS];

/** The marks of one list, in order of time, that hold every word of `query`. */
export function rowsOf(tracks: readonly Track[], { kinds }: List, query: string): Spot[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ track, mark }: Spot): boolean => {
    const text = [track.run.label, mark.title, mark.detail, mark.why].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const listed = spotsOf(tracks).filter(
    ({ mark }) => !mark.isPart && kinds.some((kind) => kind === mark.target?.kind),
  );
  return words.length > 0 ? listed.filter(matches) : listed;
}

export function EventTable(): ReactNode {
  const tracks = useTracks();
  const [list, setList] = useState<List>(LISTS.calls);
  const [query, setQuery] = useState('');
  const settledQuery = useDeferredValue(query);
  const rows = useMemo(() => rowsOf(tracks, list, settledQuery), [tracks, list, settledQuery]);
  const lists = Object.values(LISTS);
  return (
    <div className={styles.table}>
      <div className={styles.filters}>
        <Segmented
          label="List"
          options={lists.map(({ label }) => ({ value: label, label }))}
          value={list.label}
          onChange={(value) => setList(lists.find(({ label }) => label === value) ?? list)}
        />
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter, such as 429 or edit"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <span role="status">{countOf(rows.length, list.noun)}</span>
      </div>
      {rows.length > 0 ? (
        <Grid label={list.label} rows={rows} />
      ) : (
        <p className={styles.none}>
          {settledQuery ? `No ${list.noun} matches the filter.` : `This run has no ${list.noun}s.`}
        </p>
      )}
    </div>
  );
}

const ROW_PX = 24;
const PAGE_ROWS = 10;

interface Column {
  id: string;
  title: string;
  isShown?(runs: readonly Run[]): boolean;
  cell(spot: Spot): ReactNode;
}

const COLUMNS: Column[] = [
  {
    id: 'time',
    title: 'Time',
    cell: ({ mark, track }) => formatPosition(mark.startMs, 2, track.run.trace.durationMs),
  },
  {
    id: 'run',
    title: 'Run',
    isShown: (runs) => runs.length > 1,
    cell: ({ track }) => track.run.label,
  },
  {
    id: 'reply',
    title: 'Reply',
    isShown: (runs) => runs.some(({ trace }) => trace.replies.length > 1),
    cell: ({ mark }) => mark.reply !== undefined && mark.reply + 1,
  },
  {
    id: 'event',
    title: 'Event',
    cell: ({ mark }) => (
      <>
        <Swatch look={mark.look} /> {mark.title}
      </>
    ),
  },
  {
    id: 'lasted',
    title: 'Lasted',
    cell: ({ mark }) => mark.endMs > mark.startMs && formatDuration(mark.endMs - mark.startMs),
  },
  { id: 'detail', title: 'Detail', cell: ({ mark }) => mark.detail },
  { id: 'why', title: 'Why', cell: ({ mark }) => mark.why },
];

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -PAGE_ROWS,
  PageDown: PAGE_ROWS,
  Home: -Infinity,
  End: Infinity,
};

function Grid({ label, rows }: { label: string; rows: readonly Spot[] }): ReactNode {
  const runs = useRuns((state) => state.runs);
  const columns = COLUMNS.filter((column) => column.isShown?.(runs) ?? true);
  const target = useChosen()?.mark.target;
  const chosenIndex = rows.findIndex(({ mark }) => mark.target === target);
  const chosenId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    // The header takes the place of one row, and stays over the others.
    scrollMargin: ROW_PX,
    scrollPaddingStart: ROW_PX,
    // A screen reader must find the chosen row even when it is scrolled away.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), chosenIndex])]
        .filter((index) => index >= 0)
        .sort((a, b) => a - b),
  });

  useEffect(() => {
    if (chosenIndex >= 0) virtualizer.scrollToIndex(chosenIndex);
  }, [virtualizer, chosenIndex]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    const row = step && rows[clamp(chosenIndex + step, 0, rows.length - 1)];
    if (!row) return;
    event.preventDefault();
    choose(row);
  }

  return (
    <div
      ref={scroller}
      role="grid"
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={chosenIndex >= 0 ? chosenId : undefined}
      tabIndex={0}
      className={styles.grid}
      onKeyDown={onKeyDown}
    >
      <div role="row" aria-rowindex={1} className={styles.head} style={{ height: ROW_PX }}>
        {columns.map(({ id, title }) => (
          <div key={id} role="columnheader" data-column={id}>
            {title}
          </div>
        ))}
      </div>
      <div role="rowgroup" className={styles.body} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index }) => {
          const spot = rows[index];
          if (!spot) return null;
          return (
            // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the grid has the focus and the keys
            <div
              key={index}
              id={index === chosenIndex ? chosenId : undefined}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === chosenIndex}
              title={spot.mark.why}
              className={styles.row}
              style={{ top: index * ROW_PX, height: ROW_PX }}
              onClick={() => choose(spot)}
            >
              {columns.map((column) => (
                <div key={column.id} role="gridcell" data-column={column.id}>
                  {column.cell(spot)}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
