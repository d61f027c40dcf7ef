import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp, MessagesSquare } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { shorten } from '../../core/text.ts';
import { formatDuration } from '../../core/units.ts';
import { linkedTo } from '../state/linked.ts';
import { pause, seek } from '../state/playback.ts';
import { setView } from '../state/open-work.ts';
import { useRuns, type Run } from '../state/results.ts';
import { select, useSelection } from '../state/selection.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { TONE_ICONS, type Tone } from '../ui/tone.ts';
import styles from './Replies.module.css';
import { replyRowsOf, type ReplyRow } from './reply-rows.ts';

const ROW_PX = 28;
const GRAVITY: Tone[] = ['ok', 'neutral', 'warning', 'danger'];

interface Column {
  title: string;
  /** The title in full, where the heading has no room for it. */
  name?: string;
  rank: (row: ReplyRow) => number;
  cell: (row: ReplyRow) => ReactNode;
}

function Verdict({ verdict: { words, tone } }: ReplyRow): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <span className={styles.verdict} data-tone={tone} title={words}>
      <Icon size={14} aria-hidden />
      {words}
    </span>
  );
}

const BY_REPLY: Column = {
  title: 'Reply',
  rank: ({ index }) => index,
  // The row takes the click. The button brings it to the keyboard.
  cell: ({ index, prompt }) => (
    <button type="button" aria-label={`Go to reply ${index + 1}`} title={shorten(prompt, 300)}>
      <b>{index + 1}</b> {shorten(prompt)}
    </button>
  ),
};

const COLUMNS: Column[] = [
  BY_REPLY,
  {
    title: 'Size',
    name: 'Size of the answer, in characters, without thinking and tools',
    rank: ({ size }) => size,
    cell: ({ size }) => size.toLocaleString('en-US'),
  },
  { title: 'Messages', rank: ({ messages }) => messages, cell: ({ messages }) => messages },
  {
    title: 'Freeze',
    name: 'Longest freeze',
    rank: ({ longestFreezeMs }) => Math.min(longestFreezeMs, Number.MAX_VALUE),
    cell: ({ longestFreezeMs: ms }) => (ms === Infinity ? 'no end' : ms ? formatDuration(ms) : '–'),
  },
  {
    title: 'Verdict',
    rank: ({ verdict }) => GRAVITY.indexOf(verdict.tone),
    cell: (row) => <Verdict {...row} />,
  },
];

/** The replies of the run on show. Of two runs, the user chooses one. */
export function Replies(): ReactNode {
  const { runs } = useRuns();
  const [key, setKey] = useState<string>();
  const run = runs.find((each) => each.key === key) ?? runs.find((each) => each.key !== 'pinned');
  if (!run) {
    return (
      <EmptyState icon={MessagesSquare} title="No replies yet">
        Each reply of the input will have a row here.
      </EmptyState>
    );
  }
  const options = runs.map((each) => ({ value: each.key, label: each.label }));
  return (
    <div className={styles.replies}>
      {runs.length > 1 && (
        <Segmented label="Run" options={options} value={run.key} onChange={setKey} />
      )}
      <Table run={run} />
    </div>
  );
}

function jumpTo(run: Run, index: number): void {
  const selection = { run: run.key, kind: 'reply', index } as const;
  pause();
  seek(linkedTo(run.trace, selection)?.until ?? 0);
  select(selection);
  // A phone shows one pane at a time.
  if (matchMedia('(width < 900px)').matches) {
    setView({ pane: 'chat' });
  }
}

function Table({ run }: { run: Run }): ReactNode {
  const [{ by, sign }, setOrder] = useState({ by: BY_REPLY, sign: 1 });
  const rows = useMemo(() => replyRowsOf(run.trace), [run.trace]);
  const sorted = useMemo(
    () => rows.toSorted((a, b) => sign * (by.rank(a) - by.rank(b))),
    [rows, by, sign],
  );
  const selected = useSelection(
    ({ selection }) => selection?.kind === 'reply' && selection.run === run.key && selection.index,
  );
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 30,
  });
  const items = list.getVirtualItems();
  const padding = { paddingTop: items[0]?.start, height: list.getTotalSize() + ROW_PX };
  const Arrow = sign > 0 ? ArrowUp : ArrowDown;

  /** A figure sorts the largest first, since that is the one to look at. */
  function sortBy(column: Column): void {
    setOrder({ by: column, sign: column === by ? -sign : column === BY_REPLY ? 1 : -1 });
    scroller.current?.scrollTo(0, 0);
  }

  return (
    <div ref={scroller} className={styles.scroller}>
      <div style={padding}>
        <table aria-label="Replies" aria-rowcount={rows.length + 1}>
          <thead>
            <tr style={{ height: ROW_PX }}>
              {COLUMNS.map((column) => (
                <th
                  key={column.title}
                  scope="col"
                  aria-sort={column === by ? (sign > 0 ? 'ascending' : 'descending') : undefined}
                >
                  <button
                    type="button"
                    aria-label={column.name}
                    title={column.name}
                    onClick={() => sortBy(column)}
                  >
                    {column.title}
                    {column === by && <Arrow size={11} aria-hidden />}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted.slice(items[0]?.index, (items.at(-1)?.index ?? -1) + 1).map((row, offset) => (
              <tr
                key={row.index}
                aria-rowindex={(items[0]?.index ?? 0) + offset + 2}
                aria-current={row.index === selected}
                style={{ height: ROW_PX }}
                onClick={() => jumpTo(run, row.index)}
              >
                {COLUMNS.map((column) => (
                  <td key={column.title}>{column.cell(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
