import { Scissors } from 'lucide-react';
import { Fragment, memo, useMemo, type ReactNode, type Ref } from 'react';
import type { Range } from '../../core/range.ts';
import { select, type Selection } from '../state/selection.ts';
import styles from './Editor.module.css';
import { segmentsOf, type Line, type Mark } from './lines.ts';
import { shift } from './sheet.ts';

export interface CutFlag {
  offset: number;
  /** Which run's cut it is, so that two runs' flags stand side by side. */
  lane: number;
  label: string;
  why: string;
  selection: Selection;
  isSelected: boolean;
}

interface OverlayProps {
  ref: Ref<HTMLDivElement>;
  lines: readonly Line[];
  marks: readonly Mark[];
  cuts: readonly CutFlag[];
}

/** Lines are drawn in blocks, so that a mark that moves with the playhead redraws only one of them. */
const BLOCK_LINES = 16;

/** An invisible copy of the text, wrapped as the text box wraps it, that carries what is marked. */
export function Overlay({ ref, lines, marks, cuts }: OverlayProps): ReactNode {
  const blocks = useMemo(() => blocksOf(lines), [lines]);
  return (
    <div ref={ref} className={styles.overlay}>
      {blocks.map(({ start, end, ...block }) => (
        <OverlayBlock
          key={block.firstLine}
          {...block}
          marks={marks
            .filter((mark) => mark.start < end && mark.end > start)
            .map(({ kind, ...mark }) => ({
              kind,
              start: Math.max(mark.start, start) - start,
              end: Math.min(mark.end, end) - start,
            }))}
          cuts={cuts
            .filter(({ offset }) => offset >= start && offset < end)
            .map((cut) => ({ ...cut, offset: cut.offset - start }))}
        />
      ))}
    </div>
  );
}

/** Its lines' offsets count from its own start, so text typed above it leaves it as it is. */
interface Block {
  firstLine: number;
  lines: Line[];
  /** Its lines as one string, for a quick comparison. */
  signature: string;
}

function blocksOf(lines: readonly Line[]): (Block & Range)[] {
  const blocks = [];
  for (let firstLine = 0; firstLine < lines.length; firstLine += BLOCK_LINES) {
    const own = lines.slice(firstLine, firstLine + BLOCK_LINES);
    const start = own[0]?.start ?? 0;
    const end = lines[firstLine + BLOCK_LINES]?.start ?? (own.at(-1)?.end ?? 0) + 1;
    const shifted = own.map((line) => ({ text: line.text, ...shift(line, -start) }));
    blocks.push({ firstLine, start, end, lines: shifted, signature: JSON.stringify(shifted) });
  }
  return blocks;
}

type BlockProps = Block & Pick<OverlayProps, 'marks' | 'cuts'>;

const OverlayBlock = memo(
  function OverlayBlock({ firstLine, lines, marks, cuts }: BlockProps): ReactNode {
    return (
      <div className={styles.block}>
        {lines.map((line, index) => {
          const next = lines[index + 1]?.start ?? Infinity;
          const inLine = cuts.filter(({ offset }) => offset >= line.start && offset < next);
          const number = firstLine + index + 1;
          return (
            <OverlayLine key={index} number={number} line={line} marks={marks} cuts={inLine} />
          );
        })}
      </div>
    );
  },
  (before, after) =>
    before.signature === after.signature &&
    JSON.stringify([before.marks, before.cuts]) === JSON.stringify([after.marks, after.cuts]),
);

interface LineProps extends Pick<OverlayProps, 'marks' | 'cuts'> {
  number: number;
  line: Line;
}

function OverlayLine({ number, line, marks, cuts }: LineProps): ReactNode {
  const breaks = cuts.map(({ offset }) => offset);
  const flags = (isHere: (column: number) => boolean): ReactNode =>
    cuts
      .filter(({ offset }) => isHere(offset - line.start))
      .map((cut) => <Flag key={cut.label} cut={cut} />);
  return (
    <div className={styles.line}>
      <span className={styles.number} data-line={number} aria-hidden />
      {segmentsOf(line, marks, breaks).map(({ start, end, kinds }) => (
        <Fragment key={start}>
          {flags((column) => column === start && column < end)}
          {/* Drawn by CSS from the attribute, so that the browser's search finds the text once. */}
          <span
            aria-hidden
            data-at={start}
            data-text={line.text.slice(start, end)}
            data-marks={kinds.join(' ')}
          />
        </Fragment>
      ))}
      {flags((column) => column >= line.text.length)}
    </div>
  );
}

/** The element that draws a line, by the line's index. */
export function lineElement(overlay: HTMLElement | null, index: number): Element | undefined {
  return overlay?.children[Math.floor(index / BLOCK_LINES)]?.children[index % BLOCK_LINES];
}

function Flag({ cut }: { cut: CutFlag }): ReactNode {
  return (
    <>
      <span className={styles.cutPoint} />
      <span className={styles.cut}>
        <button
          type="button"
          title={cut.why}
          aria-pressed={cut.isSelected}
          style={{ marginRight: cut.lane * 136 }}
          onClick={() => select(cut.selection)}
        >
          <Scissors size={12} aria-hidden />
          {cut.label}
        </button>
      </span>
    </>
  );
}
