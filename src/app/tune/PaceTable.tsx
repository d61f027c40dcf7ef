import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf, formatDuration } from '../../core/units.ts';
import type { PacedTuning } from '../../library/sweep/chats.ts';
import type { Paces } from '../../library/sweep/paces.ts';
import { Button } from '../ui/Button.tsx';
import { spreadOf, type Series } from './plots.ts';
import { applyTuning, presentTuning, type Question } from './question.ts';
import styles from './Tune.module.css';

const PACES = [
  ['now', 'Now'],
  ['safe', 'Safe fixed'],
  ['adaptive', 'Adaptive'],
] as const;

const COLUMNS: [string, Series['figure'], (value: number) => string][] = [
  ['Lag p50', 'lagMedianMs', formatDuration],
  ['Lag p95', 'lagP95Ms', formatDuration],
  ['Freeze', 'longestFreezeMs', formatDuration],
  ['Slowed', 'slowed', String],
  ['429s', 'floods', String],
];

const SLOWED =
  "Calls that were stalled, or that the bot held back for the platform's limit headers.";

function describe({ pace, edit_rate_limit: rate, chunk_size: size }: PacedTuning): string {
  const gap = pace === 'fixed' ? `${countOf(rate, 'edit')} a second` : 'adaptive';
  return `${gap} · size\u00a0${size}`;
}

/** The present pace beside the two that are safe, each with the worst figures of its seeds. */
export function PaceTable({ paces, question }: { paces?: Paces; question: Question }): ReactNode {
  const present = describe(presentTuning(question));
  return (
    <table aria-label="Paces" className={styles.paces}>
      <thead>
        <tr>
          <th scope="col">Pace</th>
          {COLUMNS.map(([title]) => (
            <th key={title} scope="col" title={title === 'Slowed' ? SLOWED : undefined}>
              {title}
            </th>
          ))}
          <th scope="col">
            <span className="visually-hidden">Apply</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {PACES.map(([key, name]) => {
          const trial = paces?.[key];
          const isInUse = trial && describe(trial.tuning) === present;
          return (
            <tr key={key}>
              <th scope="row">
                {name}{' '}
                <small>{trial ? describe(trial.tuning).replace(`${key} · `, '') : '…'}</small>
              </th>
              {COLUMNS.map(([title, figure, format]) => {
                const worst = trial && spreadOf(trial, { figure }).high;
                return (
                  <td key={title} data-alarming={format === String && Boolean(worst)}>
                    {worst !== undefined && format(worst)}
                  </td>
                );
              })}
              <td>
                {trial && key !== 'now' && (
                  <Button
                    size="small"
                    variant={isInUse ? 'quiet' : 'outline'}
                    aria-label={`${isInUse ? 'In use:' : 'Apply'} the ${name.toLowerCase()} pace`}
                    onClick={() => applyTuning(question.chat, trial.tuning)}
                  >
                    {isInUse ? <Check size={14} aria-hidden /> : 'Apply'}
                  </Button>
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
