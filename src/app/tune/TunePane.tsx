import { ChartSpline } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { ruleOf } from '../../core/stream/strategies.ts';
import { CHAT_KINDS, CHATS } from '../../library/sweep/chats.ts';
import { useReading } from '../state/results.ts';
import { useTune } from '../state/tune.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Select } from '../ui/Select.tsx';
import { Advice } from './Advice.tsx';
import { PaceTable } from './PaceTable.tsx';
import {
  isFresh,
  pacesBasis,
  showChat,
  sweepBasis,
  useQuestion,
  type Question,
} from './question.ts';
import { startTuning, stopTuning } from './results.ts';
import { SweepChart } from './SweepChart.tsx';
import styles from './Tune.module.css';

const KEYS = [
  { value: 'edit_rate_limit', label: 'Edit rate' },
  { value: 'chunk_size', label: 'Chunk size' },
] as const;

export function TunePane(): ReactNode {
  const hasRecording = useReading(({ reading }) => reading.kind === 'recording');
  if (hasRecording) return <Tuner />;
  return (
    <EmptyState icon={ChartSpline} title="Nothing to tune yet">
      Open a reply or a recording. Tune plays it at many settings and recommends some.
    </EmptyState>
  );
}

/** A slider that is being dragged starts no sweep. */
const SETTLE_MS = 300;

function Tuner(): ReactNode {
  const question = useQuestion();
  const { chat, given, settings, source } = question;
  const { key, sweeps, compared } = useTune();
  const swept = sweeps[`${chat} ${key}`];
  const isSweepStale = !isFresh(swept, sweepBasis(question, key));
  const arePacesStale = !isFresh(compared, pacesBasis(question));
  const ofThisChat = compared?.recommendation.chat === chat ? compared : undefined;
  const note = ofThisChat?.paces.now.outcomes[0]?.note;

  const start = useEffectEvent(() => void startTuning(question));
  // A live run would begin the sweep anew with each word, so there the user asks for it.
  const text = source.live ? undefined : source.text;
  const changed = JSON.stringify([given, source.readAs]);
  useEffect(() => {
    const timer = setTimeout(start, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [chat, key, text, changed]);
  useEffect(() => stopTuning, []);

  return (
    <section aria-label="Tune" className={styles.tune}>
      <div className={styles.controls}>
        <Select
          aria-label="Chat to sweep"
          options={CHAT_KINDS}
          value={chat}
          labelOf={(kind) => CHATS[kind].name}
          onChange={showChat}
        />
        <Status
          isOutdated={isSweepStale || arePacesStale}
          onStart={() => void startTuning(question)}
        />
        <Segmented
          label="Setting to sweep"
          options={KEYS}
          value={key}
          onChange={(next) => useTune.setState({ key: next })}
        />
      </div>
      <Remarks question={question} note={note} />
      <div data-stale={arePacesStale}>
        <PaceTable paces={ofThisChat?.paces} question={question} />
        <Advice recommendation={ofThisChat?.recommendation} />
      </div>
      {swept && (
        <div data-stale={isSweepStale} className={styles.sweep}>
          <SweepChart
            key={chat + key}
            points={swept.points}
            {...{ chat, settings }}
            setting={key}
          />
        </div>
      )}
    </section>
  );
}

/** Says why these figures may differ from those of the run on show. */
function Remarks({ question, note }: { question: Question; note?: string }): ReactNode {
  const { simulation } = question.given;
  const { strategy } = question.settings[CHATS[question.chat].platform];
  const { failure } = useTune();
  const remarks = [
    Boolean(simulation?.faults?.length) &&
      'These figures leave out the injected faults, so the run on show can have more 429s.',
    simulation?.bot === 'naive' &&
      "These are the figures of streamscope's bot, not the naive one's.",
    !ruleOf(strategy).preview &&
      `Under the strategy ${strategy} nothing shows until the reply is finished, so no pace shortens the freeze. Choose rollover to stream.`,
    note,
  ].filter(Boolean);
  if (failure) return <Notice tone="danger">{failure}</Notice>;
  return remarks.length > 0 && <p className={styles.remarks}>{remarks.join(' ')}</p>;
}

function Status({ isOutdated, onStart }: { isOutdated: boolean; onStart: () => void }): ReactNode {
  const { progress } = useTune();
  if (!progress && !isOutdated) return null;
  return (
    <div className={styles.status}>
      <span role="status">{progress ? 'Sweeping' : 'Out of date'}</span>
      {progress && <progress aria-label="Sweep" value={progress.done} max={progress.total} />}
      <Button size="small" onClick={progress ? stopTuning : onStart}>
        {progress ? 'Cancel' : 'Sweep again'}
      </Button>
    </div>
  );
}
