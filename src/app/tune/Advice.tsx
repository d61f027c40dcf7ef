import { useState, type ReactNode } from 'react';
import { CHATS } from '../../library/sweep/chats.ts';
import { recommendedTuning, type Recommendation } from '../../library/sweep/recommend.ts';
import {
  ASSUMPTIONS,
  describePace,
  SNIPPET_NOTE,
  snippetsFor,
} from '../../library/sweep/snippets.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import styles from './Tune.module.css';

function summaryOf({ holds, advice }: Recommendation): string {
  return holds
    ? `${describePace(advice.edit_rate_limit.value)} Cut messages at ${advice.chunk_size.value} characters.`
    : 'No fixed rate keeps this input within the limits.';
}

/** The safe fixed pace in words, for a bot that does not use the library. */
export function Advice({ recommendation }: { recommendation?: Recommendation }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div className={styles.advice}>
      <p>
        {recommendation && <b>{summaryOf(recommendation)}</b>} {ASSUMPTIONS}
      </p>
      <Button size="small" disabled={!recommendation} onClick={() => setIsOpen(true)}>
        Reasons and code
      </Button>
      {isOpen && recommendation && (
        <Dialog
          title={`The safe fixed pace: ${CHATS[recommendation.chat].name}`}
          onClose={() => setIsOpen(false)}
        >
          <Reasons recommendation={recommendation} />
        </Dialog>
      )}
    </div>
  );
}

function Reasons({ recommendation }: { recommendation: Recommendation }): ReactNode {
  const { chat, advice, findings } = recommendation;
  const snippets = snippetsFor(chat, recommendedTuning(recommendation));
  const [client, setClient] = useState<string>();
  const snippet = snippets.find((each) => each.client === client) ?? snippets[0];
  return (
    <div className={styles.reasons}>
      {Object.entries(advice).map(([setting, { value, reason, limit }]) => (
        <p key={setting}>
          <code>
            {setting}: {value}
          </code>{' '}
          {reason}{' '}
          {limit && (
            <span>
              Confidence: {limit.confidence}. {limit.source}
            </span>
          )}
        </p>
      ))}
      <p>{findings.join(' ')}</p>
      {snippet && (
        <>
          <div className={styles.snippetBar}>
            <Segmented
              label="Client"
              options={snippets.map((each) => ({ value: each.client, label: each.client }))}
              value={snippet.client}
              onChange={setClient}
            />
            <CopyButton text={snippet.code} label="Copy the snippet" />
          </div>
          <span>{SNIPPET_NOTE}</span>
          <pre role="region" aria-label={`Snippet for ${snippet.client}`} tabIndex={0}>
            {snippet.code}
          </pre>
        </>
      )}
    </div>
  );
}
