import { Info } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useRuns, type Run } from '../state/results.ts';
import { IconButton } from '../ui/Button.tsx';
import { describeFigure, FIGURE_GROUPS, type Figure } from './figures.ts';
import styles from './MetricsPanel.module.css';

function Value({ figure, run }: { figure: Figure; run: Run }): ReactNode {
  if (run.trace.metrics.unfinished && figure.ifUnfinished) {
    return <td data-alarming>{figure.ifUnfinished}</td>;
  }
  const isAlarming = figure.alarms && Boolean(figure.of(run.trace));
  return <td data-alarming={isAlarming}>{describeFigure(figure, run.trace)}</td>;
}

/** Of every figure, less is better. */
function Change({ figure, runs }: { figure: Figure; runs: readonly Run[] }): ReactNode {
  const [before, after] = runs.map(({ trace }) =>
    figure.isLowerBound?.(trace) ? null : figure.of(trace),
  );
  if (typeof before !== 'number' || typeof after !== 'number') return <td>–</td>;
  if (after === before) return <td data-change="none">same</td>;
  // A reply that never finished makes fewer calls, which is no gain.
  const isComparable = runs.every(({ trace }) => !trace.metrics.unfinished);
  return (
    <td data-change={isComparable ? (after < before ? 'better' : 'worse') : 'none'}>
      {after < before ? '−' : '+'}
      {figure.format(Math.abs(after - before))}
    </td>
  );
}

function FigureTable({ figures }: { figures: Figure[] }): ReactNode {
  const { runs } = useRuns();
  const pinned = runs.find(({ key }) => key === 'pinned');
  const areTwo = runs.length > 1;
  const nameOf = (run: Run): string => (pinned ? (run === pinned ? 'Pinned' : 'Now') : run.label);
  return (
    <table className={styles.figures}>
      <thead>
        <tr>
          {areTwo && (
            <th scope="col">
              <span className="visually-hidden">Run</span>
            </th>
          )}
          {figures.map(({ name, explanation }) => (
            <th key={name} scope="col" title={explanation}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.key}>
            {areTwo && (
              <th scope="row" title={run.label}>
                {nameOf(run)}
              </th>
            )}
            {figures.map((figure) => (
              <Value key={figure.name} figure={figure} run={run} />
            ))}
          </tr>
        ))}
        {pinned && areTwo && (
          <tr>
            <th scope="row">Change</th>
            {figures.map((figure) => (
              <Change key={figure.name} figure={figure} runs={runs} />
            ))}
          </tr>
        )}
      </tbody>
    </table>
  );
}

/** The metrics of each run on show, one above the other, and how they differ from a pinned run's. */
export function MetricsPanel(): ReactNode {
  const [explains, setExplains] = useState(false);
  return (
    <div role="group" aria-label="Metrics" className={styles.panel}>
      {FIGURE_GROUPS.map((figures, index) => (
        <FigureTable key={index} figures={figures} />
      ))}
      <IconButton
        icon={Info}
        size="small"
        label="Explain the metrics"
        className={styles.explain}
        aria-expanded={explains}
        onClick={() => setExplains(!explains)}
      />
      {explains && (
        <dl className={styles.explanations}>
          {FIGURE_GROUPS.flat().map(({ name, explanation }) => (
            <div key={name}>
              <dt>{name}</dt> <dd>{explanation}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
