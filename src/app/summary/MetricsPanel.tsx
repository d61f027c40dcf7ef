import { Info } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Metrics } from '../../sim/trace/trace.ts';
import { useRuns } from '../state/runs.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { FIGURES, type Figure } from './figures.ts';
import styles from './MetricsPanel.module.css';

function Value({
  figure,
  metrics,
  label,
}: {
  figure: Figure;
  metrics: Metrics;
  label?: string;
}): ReactNode {
  const value = figure.of(metrics);
  return (
    <dd className={styles.value} data-alarming={figure.alarms && value !== 0}>
      {label && <span className="visually-hidden">{label}: </span>}
      {value === null ? '–' : figure.format(value)}
    </dd>
  );
}

/** The metrics of each run on show, one above the other. */
export function MetricsPanel(): ReactNode {
  const { runs } = useRuns();
  const [explains, setExplains] = useState(false);
  if (runs.length === 0) return null;
  const areTwo = runs.length > 1;
  return (
    <div role="group" aria-label="Metrics" className={styles.panel} data-explains={explains}>
      {areTwo && !explains && (
        <div className={styles.labels} aria-hidden>
          {runs.map(({ key, label }) => (
            <div key={key}>{label}</div>
          ))}
        </div>
      )}
      <dl className={styles.figures}>
        {FIGURES.map((figure) => (
          <div key={figure.name} title={figure.explanation}>
            <dt>{figure.name}</dt>
            {runs.map(({ key, label, trace }) => (
              <Value
                key={key}
                figure={figure}
                metrics={trace.metrics}
                label={areTwo ? label : undefined}
              />
            ))}
            {explains && <dd className={styles.explanation}>{figure.explanation}</dd>}
          </div>
        ))}
      </dl>
      <IconButton
        icon={Info}
        size="small"
        label="Explain the metrics"
        aria-pressed={explains}
        onClick={() => setExplains(!explains)}
      />
    </div>
  );
}
