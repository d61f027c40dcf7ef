import { useEffect, useLayoutEffect, useSyncExternalStore, type ReactNode } from 'react';
import logo from '../../../../public/logo.svg';
import { shorten } from '../../../core/text.ts';
import { countOf, formatDuration } from '../../../core/units.ts';
import {
  findingsOf,
  gridOf,
  markOf,
  MARKS,
  remarkOn,
  tallyOf,
} from '../../../library/replay-page.ts';
import type { AuditReport, Mark, ScenarioResult } from '../../../library/replay-page.ts';
import header from '../../header/Header.module.css';
import { ThemeSwitch } from '../../header/ThemeSwitch.tsx';
import { usePlayback } from '../../state/playback.ts';
import { useRuns } from '../../state/results.ts';
import { select } from '../../state/selection.ts';
import { fit } from '../../timeline/view-state.ts';
import type { Tone } from '../../ui/tone.ts';
import styles from './AuditApp.module.css';
import { ReplayApp } from './ReplayApp.tsx';

const TONES: Record<Mark, Tone> = {
  pass: 'ok',
  flawed: 'warning',
  unmet: 'neutral',
  fail: 'danger',
  unjudged: 'neutral',
};

const MOST_QUOTED = 800;

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** An audit's report. The address names the open scenario, so Back returns to the grid. */
export function AuditApp({ report }: { report: AuditReport }): ReactNode {
  const id = useSyncExternalStore(onHashChange, () => location.hash.slice(1));
  const scenario = report.scenarios.find((each) => each.id === id);
  const trace = scenario?.trace;
  const shownKey = useRuns(({ runs }) => runs[0]?.key);

  useLayoutEffect(() => {
    if (!trace) return;
    select(undefined);
    fit();
    useRuns.setState({ runs: [{ key: id, label: report.target, trace }] });
    usePlayback.setState({ position: 'end' });
  }, [id, report, trace]);

  if (!scenario || !trace) return <Overview report={report} />;
  if (shownKey !== id) return undefined;
  return (
    <ReplayApp key={id} title={id}>
      <div className={styles.bar}>
        <a href="#grid">← All scenarios</a>
        <p>
          {scenario.why} {scenario.remedy ? <b>{scenario.remedy}</b> : scenario.unmet}
        </p>
      </div>
    </ReplayApp>
  );
}

function Overview({ report }: { report: AuditReport }): ReactNode {
  const { subject, target, scenarios, durationMs } = report;
  const findings = findingsOf(scenarios);
  // The browser looks for the address's element before this page has drawn it.
  useEffect(
    () => document.getElementById(location.hash.slice(1))?.scrollIntoView({ block: 'nearest' }),
    [],
  );
  return (
    <div className={styles.page}>
      <header className={header.header}>
        <div className={header.brand}>
          <img src={logo} alt="" width={30} height={30} />
          <h1>streamscope audit</h1>
          <p>
            {target} · {countOf(scenarios.length, 'scenario')} in {formatDuration(durationMs)}
          </p>
        </div>
        <code className={styles.subject} title={subject}>
          {subject}
        </code>
        <ThemeSwitch />
      </header>
      <main>
        <section aria-label="Grid" className={styles.card}>
          <ul className={styles.tally}>
            {tallyOf(scenarios).map(([mark, count]) => (
              <li key={mark}>
                <Sign mark={mark} /> {count} {MARKS[mark].words}
              </li>
            ))}
          </ul>
          <Grid scenarios={scenarios} />
          <p className={styles.hint}>
            Rows are answers and columns are conditions. Each cell opens its replay.
          </p>
        </section>
        <section aria-label="Findings" className={styles.findings}>
          {findings.map((group) => (
            <Finding key={group[0].id} group={group} />
          ))}
          {findings.length === 0 && (
            <p className={styles.card}>The reader got the right text in every scenario.</p>
          )}
        </section>
      </main>
    </div>
  );
}

function Sign({ mark }: { mark: Mark }): ReactNode {
  return (
    <span aria-hidden className={styles.sign} data-tone={TONES[mark]}>
      {MARKS[mark].sign}
    </span>
  );
}

function Grid({ scenarios }: { scenarios: readonly ScenarioResult[] }): ReactNode {
  const { conditions, rows } = gridOf(scenarios);
  return (
    <div className={styles.scroller}>
      <table aria-label="Scenarios" className={styles.grid}>
        <thead>
          <tr>
            <th scope="col">
              <span className="visually-hidden">Answer</span>
            </th>
            {conditions.map((condition) => (
              <th key={condition} scope="col">
                {condition.replace('-', ' ')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ answer, cells }) => (
            <tr key={answer}>
              <th scope="row">{answer}</th>
              {cells.map((cell, column) => (
                <td key={conditions[column]}>
                  {cell && (
                    <a
                      href={`#${cell.id}`}
                      aria-label={`${cell.id} ${MARKS[markOf(cell)].words}`}
                      title={cell.cause ?? cell.why}
                    >
                      <Sign mark={markOf(cell)} />
                    </a>
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Finding({ group }: { group: [ScenarioResult, ...ScenarioResult[]] }): ReactNode {
  const [first] = group;
  const { remedy, output, reduced } = first;
  const quotes = [
    ['The command printed', output],
    ['Reduced input', reduced?.input],
    ['Its output', reduced?.payloads.join('\n')],
  ];
  return (
    <article className={styles.card}>
      <h2>
        <Sign mark={markOf(first)} />
        {group.map(({ id, trace }) => (
          <a key={id} id={id} href={trace && `#${id}`}>
            {id}
          </a>
        ))}
      </h2>
      <p>{remarkOn(first)}</p>
      {quotes.map(
        ([label, text]) =>
          text && (
            <figure key={label}>
              <figcaption>{label}</figcaption>
              <pre>{shorten(text, MOST_QUOTED)}</pre>
            </figure>
          ),
      )}
      {remedy && (
        <p className={styles.remedy}>
          <b>Remedy:</b> {remedy}
        </p>
      )}
    </article>
  );
}
