import { Info } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useRuns, type Run } from '../state/runs.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { FIGURE_GROUPS, type Figure } from './figures.ts';
import styles from './MetricsPanel.module.css';

function Value({ figure, run }: { figure: Figure; run: Run }): ReactNode {
  const value = figure.of(run.trace.metrics);
  return (
    <td data-alarming={figure.alarms && value !== 0}>
      {value === null ? '–' : figure.format(value)}
    </td>
  );
}

function FigureTable({ figures, runs }: { figures: Figure[]; runs: readonly Run[] }): ReactNode {
  const areTwo = runs.length > 1;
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
                {run.label}
              </th>
            )}
            {figures.map((figure) => (
              <Value key={figure.name} figure={figure} run={run} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The metrics of each run on show, one above the other. */
export function MetricsPanel(): ReactNode {
  const { runs } = useRuns();
  const [explains, setExplains] = useState(false);
  return (
    <div role="group" aria-label="Metrics" className={styles.panel}>
      {FIGURE_GROUPS.map((figures, index) => (
        <FigureTable key={index} figures={figures} runs={runs} />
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
