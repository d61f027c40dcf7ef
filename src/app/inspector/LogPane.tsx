import { Gauge } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { countOf } from '../../core/units.ts';
import { LOG_FORMAT } from '../../library/explain/log-format.ts';
import { chatKindOf } from '../../library/sweep/chats.ts';
import { SNIPPET_NOTE, snippetsFor, type Snippet } from '../../library/sweep/snippets.ts';
import type { LogExplanation } from '../../sim/trace/trace.ts';
import { ChatPane } from '../chat/ChatPane.tsx';
import layout from '../layout/Layout.module.css';
import { IS_REPLAY } from '../state/host.ts';
import { changeWork, setView, useWork } from '../state/open-work.ts';
import type { Run } from '../state/results.ts';
import { readInputAs } from '../state/work.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Select } from '../ui/Select.tsx';
import { asLog } from '../worker/source.ts';
import { headlineOf } from './headline.ts';
import { Listing, Note, Section } from './parts/blocks.tsx';
import styles from './parts/parts.module.css';

interface LogProps {
  run: Run;
  explanation: LogExplanation;
}

const VIEWS = [
  { value: 'explanation', label: 'Explanation' },
  { value: 'chat', label: 'Messages' },
] as const;

/** Takes the chat's place for a bot's log, most of which hold no text to draw. */
export function LogPane({ run, explanation }: LogProps): ReactNode {
  const [view, setShown] = useState<(typeof VIEWS)[number]['value']>('explanation');
  const hasText = run.trace.changes.some((change) => 'content' in change);
  const bar = (
    <>
      <h2 className={layout.title}>
        <span>What the log shows</span>
      </h2>
      {hasText && <Segmented label="Show" options={VIEWS} value={view} onChange={setShown} />}
    </>
  );
  return (
    <Pane label="Chats" bar={bar}>
      {hasText && view === 'chat' ? (
        <div className={layout.fill}>
          <ChatPane run={run} />
        </div>
      ) : (
        <div role="region" aria-label="Explanation" tabIndex={0} className={layout.scrolls}>
          <LogDetails run={run} explanation={explanation} />
        </div>
      )}
    </Pane>
  );
}

function Sentences({ of }: { of: readonly string[] }): ReactNode {
  return of.map((sentence) => <p key={sentence}>{sentence}</p>);
}

/** The log's settings are dropped, so that the other chat brings its own. */
function showChat(id: string): void {
  changeWork({ input: { ...useWork.getState().input, readAs: asLog(id) }, scenario: undefined });
}

function ChatChoice({ run, explanation: { chats } }: LogProps): ReactNode {
  const { origin } = run.trace;
  const shown = chats.find(({ isShown }) => isShown);
  // A saved trace has the calls of one chat only.
  if (chats.length < 2 || origin.format !== LOG_FORMAT.format || !shown) {
    return <Note>{[`${shown?.name}.`, `${origin.label}.`, ...origin.notes].join(' ')}</Note>;
  }
  const labels = new Map(
    chats.map(({ id, name, calls, floods }) => [
      id,
      `${name}: ${countOf(calls, 'call')}, ${floods} × 429`,
    ]),
  );
  return (
    <div className={styles.controls}>
      <Select
        aria-label="Chat"
        options={[...labels.keys()]}
        labelOf={(id) => labels.get(id) ?? id}
        value={shown.id}
        onChange={showChat}
      />
    </div>
  );
}

function Code({ client, code }: Snippet): ReactNode {
  return (
    <details>
      <summary className={styles.link}>Code that keeps this pace, for {client}</summary>
      <div className={styles.section}>
        <Listing label={`Code for ${client}`}>{code}</Listing>
        <div className={styles.sectionHead}>
          <Note>{SNIPPET_NOTE}</Note>
          <CopyButton text={code} />
        </div>
      </div>
    </details>
  );
}

/** The first findings and the first advice come first, so that both are in sight in a short pane. */
function LogDetails({ run, explanation }: LogProps): ReactNode {
  const { findings, advice, unknowns, cure } = explanation;
  const { platform, settings, origin, calls } = run.trace;
  const isTuning = useWork(({ view }) => view.workspace === 'tune');
  const canDebug = origin.format === LOG_FORMAT.format && calls.some((it) => it.invalidPayload);
  return (
    <div className={styles.explanation}>
      <ChatChoice run={run} explanation={explanation} />
      {isTuning && (
        <Note>
          A log does not hold the model's answer, so the plots play a made-up one in this chat.
        </Note>
      )}
      <div className={styles.why} data-tone={headlineOf(run.trace).tone}>
        <p>{findings.slice(0, 2).join(' ')}</p>
      </div>
      <Section
        title="What to change"
        actions={
          <>
            {canDebug && (
              <Button size="small" onClick={() => readInputAs('bot-log')}>
                Debug the refused text
              </Button>
            )}
            {cure && !isTuning && !IS_REPLAY && (
              <Button
                icon={Gauge}
                size="small"
                variant="primary"
                onClick={() => setView({ workspace: 'tune', pane: 'plots' })}
              >
                Try it in Tune
              </Button>
            )}
          </>
        }
      >
        <strong>{advice[0]}</strong>
        <Sentences of={advice.slice(1)} />
        {cure &&
          snippetsFor(chatKindOf(platform, settings), cure).map((snippet) => (
            <Code key={snippet.client} {...snippet} />
          ))}
      </Section>
      {findings.length > 2 && (
        <Section title="What else it shows">
          <Sentences of={findings.slice(2)} />
        </Section>
      )}
      <Section title="What the log cannot tell">
        <Sentences of={unknowns} />
      </Section>
    </div>
  );
}
