import { Clock, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RecordingOrigin } from '../../core/recording/recording.ts';
import { countOf } from '../../core/units.ts';
import { LOG_FORMAT } from '../../library/explain/log-format.ts';
import { useShowsLive } from '../state/live.ts';
import { useReading } from '../state/results.ts';
import { readInputAs } from '../state/work.ts';
import { useWork } from '../state/open-work.ts';
import { ANY_PAYLOAD, asLog, logOptionsIn } from '../worker/source.ts';
import styles from './InputPane.module.css';

const TIMINGS: Record<RecordingOrigin['timing'], { label: string; means: string }> = {
  recorded: { label: 'Recorded times', means: 'Every time comes from the input.' },
  spread: {
    label: 'Partly timed',
    means: 'The text is spread evenly between the times that the input has.',
  },
  paced: {
    label: 'Invented times',
    means: 'The input has no times, so it plays at chars_per_second.',
  },
};

/** Says what the input was read as, and lets the user overrule it. */
export function FormatBar(): ReactNode {
  const { readAs } = useWork(({ input }) => input);
  const { reading, formats, payloadKinds } = useReading();
  const showsLive = useShowsLive();
  const origin = reading.kind === 'recording' ? reading.origin : undefined;
  return (
    <div className={styles.foot}>
      <label className={styles.readAs}>
        Read as
        <select
          value={logOptionsIn(readAs) ? asLog() : (readAs ?? '')}
          disabled={showsLive}
          onChange={({ target }) => readInputAs(target.value || undefined)}
        >
          <option value="">{origin && !readAs ? `Auto: ${origin.label}` : 'Auto'}</option>
          <optgroup label="Claude's output">
            {formats.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </optgroup>
          <option value={asLog()}>{LOG_FORMAT.label}, to explain its freezes</option>
          <optgroup label="A ready payload, to debug">
            <option value={ANY_PAYLOAD}>Any payload: detect its kind</option>
            {Object.entries(payloadKinds).map(([id, label]) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </optgroup>
        </select>
      </label>
      {origin && origin.format !== LOG_FORMAT.format && <Timing origin={origin} />}
      <p className={styles.fact}>
        <Lock size={12} aria-hidden />
        Paste or drop your own. It stays local.
      </p>
    </div>
  );
}

function Timing({ origin: { timing, notes } }: { origin: RecordingOrigin }): ReactNode {
  const { label, means } = TIMINGS[timing];
  return (
    <details className={styles.notes}>
      <summary className={styles.fact}>
        <Clock size={12} aria-hidden />
        <span>
          {label}
          {notes.length > 0 && ` · ${countOf(notes.length, 'note')}`}
        </span>
      </summary>
      <ul>
        {[means, ...notes].map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </details>
  );
}
