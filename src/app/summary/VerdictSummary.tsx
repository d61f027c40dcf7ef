import type { ReactNode } from 'react';
import { gravestProblem, headlineOf } from '../inspector/headline.ts';
import { goTo } from '../inspector/parts/links.tsx';
import { useRuns, type Run } from '../state/results.ts';
import { select } from '../state/selection.ts';
import { setView } from '../state/open-work.ts';
import { TONE_ICONS } from '../ui/tone.ts';
import { describeCounts } from './figures.ts';
import styles from './VerdictSummary.module.css';

function openVerdict(run: Run): void {
  if (run.trace.verdict.ok) select(undefined);
  else goTo(run, { kind: 'problem', index: gravestProblem(run.trace.verdict) });
  setView({ workspace: 'replay', side: 'inspector', pane: 'side' });
}

function RunVerdict({ run, name }: { run: Run; name: string | undefined }): ReactNode {
  const { metrics, verdict } = run.trace;
  const { words, tone } = headlineOf(run.trace);
  const { floods, stalls } = metrics;
  const Icon = TONE_ICONS[tone];
  return (
    <button
      type="button"
      className={styles.verdict}
      data-tone={tone}
      title={verdict.ok ? 'Show the verdict' : 'Show this problem'}
      onClick={() => openVerdict(run)}
    >
      <Icon size={15} aria-hidden />
      <span className={styles.line}>
        {name && <span>{name}: </span>}
        <strong>{words}</strong>
        <span className={styles.counts}> · {describeCounts(run.trace)}</span>
        <span className={floods > 0 ? undefined : styles.calm}>
          {' · '}
          {floods > 0 ? <b className={styles.floods}>{floods} × 429</b> : 'no 429'}
        </span>
        {stalls !== null && stalls > 0 && (
          <span className={styles.counts}>
            {' · '}
            <b className={styles.stalls}>{stalls} stalled</b>
          </span>
        )}
      </span>
    </button>
  );
}

interface VerdictSummaryProps {
  isStale?: boolean;
  /** Says whose a single run is, where another verdict is on the screen too. */
  name?: string;
}

/** The header's line on how each run went. It is grey while it is of an earlier text. */
export function VerdictSummary({ isStale, name }: VerdictSummaryProps): ReactNode {
  const { runs } = useRuns();
  return (
    <div
      role="status"
      aria-label="Verdict"
      className={styles.summary}
      aria-busy={isStale}
      data-runs={runs.length}
    >
      {runs.map((run) => (
        <RunVerdict key={run.key} run={run} name={runs.length > 1 ? run.label : name} />
      ))}
    </div>
  );
}
