import { Scissors } from 'lucide-react';
import { Fragment, memo, type ReactNode, type Ref } from 'react';
import { select, type Selection } from '../state/selection.ts';
import styles from './Editor.module.css';
import { segmentsOf, type Line, type Mark, type Segment } from './lines.ts';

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

/** An invisible copy of the text, wrapped as the text box wraps it, that carries what is marked. */
export function Overlay({ ref, lines, marks, cuts }: OverlayProps): ReactNode {
  return (
    <div ref={ref} className={styles.overlay}>
      {lines.map((line, index) => {
        const next = lines[index + 1]?.start ?? line.end + 1;
        const inLine = cuts.filter(({ offset }) => offset >= line.start && offset < next);
        const breaks = inLine.map(({ offset }) => offset);
        return (
          <OverlayLine
            key={index}
            text={line.text}
            segments={segmentsOf(line, marks, breaks)}
            cuts={inLine.map((cut) => ({ ...cut, offset: cut.offset - line.start }))}
          />
        );
      })}
    </div>
  );
}

interface OverlayLineProps {
  text: string;
  segments: Segment[];
  cuts: CutFlag[];
}

function markup({ segments, cuts }: OverlayLineProps): string {
  return JSON.stringify([segments, cuts]);
}

const OverlayLine = memo(
  function OverlayLine({ text, segments, cuts }: OverlayLineProps): ReactNode {
    const flags = (isHere: (offset: number) => boolean): ReactNode =>
      cuts.filter(({ offset }) => isHere(offset)).map((cut) => <Flag key={cut.label} cut={cut} />);
    return (
      <div className={styles.line}>
        <span className={styles.number} aria-hidden />
        {segments.map(({ start, end, kinds }) => (
          <Fragment key={start}>
            {flags((offset) => offset === start && offset < end)}
            {/* Drawn by CSS from the attribute, so that the browser's search finds the text once. */}
            <span
              aria-hidden
              data-at={start}
              data-text={text.slice(start, end)}
              data-marks={kinds.join(' ')}
            />
          </Fragment>
        ))}
        {flags((offset) => offset >= text.length)}
      </div>
    );
  },
  (before, after) => before.text === after.text && markup(before) === markup(after),
);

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
