import { Scissors } from 'lucide-react';
import { Fragment, memo, useMemo, type ReactNode, type Ref } from 'react';
import { select } from '../state/selection.ts';
import { BLOCK_LINES, blocksOf, marksWithin, type Block, type CutFlag } from './blocks.ts';
import styles from './Editor.module.css';
import { segmentsOf, type Line, type SourceMark } from './lines.ts';

export interface Annotations {
  marks: readonly SourceMark[];
  cuts: readonly CutFlag[];
  /** Apart from the other marks, as only these move with the playhead. */
  pending: readonly SourceMark[];
}

interface OverlayProps extends Annotations {
  ref: Ref<HTMLDivElement>;
  lines: readonly Line[];
}

/** An invisible copy of the text, wrapped as the text box wraps it, that carries what is marked. */
export function Overlay({ ref, lines, marks, cuts, pending }: OverlayProps): ReactNode {
  const blocks = useMemo(() => blocksOf(lines, marks, cuts), [lines, marks, cuts]);
  return (
    <div ref={ref} className={styles.overlay}>
      {blocks.map((block) => (
        <OverlayBlock key={block.firstLine} block={block} pending={marksWithin(block, pending)} />
      ))}
    </div>
  );
}

const OverlayBlock = memo(
  function OverlayBlock({ block, pending }: { block: Block; pending: SourceMark[] }): ReactNode {
    const { firstLine, lines, cuts } = block;
    const marks = [...block.marks, ...pending];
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
    before.block.signature === after.block.signature &&
    before.pending.length === after.pending.length &&
    before.pending.every(
      ({ start, end }, index) =>
        start === after.pending[index]?.start && end === after.pending[index].end,
    ),
);

interface LineProps extends Pick<Block, 'marks' | 'cuts'> {
  number: number;
  line: Line;
}

function OverlayLine({ number, line, marks, cuts }: LineProps): ReactNode {
  const breaks = cuts.map(({ offset }) => offset);
  const flags = (isHere: (column: number) => boolean): ReactNode =>
    cuts
      .filter(({ offset }) => isHere(offset - line.start))
      .map((cut) => <Flag key={cut.label} cut={cut} />);
  const segments = segmentsOf(line, marks, breaks);
  const isBare = cuts.length === 0 && segments.every(({ kinds }) => kinds.length === 0);
  // Text is drawn by CSS from an attribute, so that the browser's search finds it once.
  if (isBare) return <div className={styles.line} data-line={number} data-text={line.text} />;
  return (
    <div className={styles.line} data-line={number}>
      {segments.map(({ start, end, kinds }) => (
        <Fragment key={start}>
          {flags((column) => column === start && column < end)}
          <span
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
