import { Download, Radio, SendHorizontal, Square } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { LiveStatus } from '../../sources/live/protocol.ts';
import { useLive, useShowsLive } from '../state/live.ts';
import { seek } from '../state/playback.ts';
import { useTabMemory } from '../state/work.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Notice } from '../ui/Notice.tsx';
import { saveRun, sendDraft, showLiveRun, stopAnswer } from './feed.ts';
import styles from './Live.module.css';

/** Goes under the chats: how the live source is doing, and the box for prompts. */
export function LiveBar(): ReactNode {
  const status = useLive((live) => live.status);
  const refusal = useLive((live) => live.refusal);
  const isEmpty = useLive(({ recording }) => !recording?.replies.length);
  const showsLive = useShowsLive();
  if (!status) return null;
  const { hint, problem, prompts } = status;
  return (
    <>
      {showsLive && isEmpty && <NothingYet status={status} />}
      <section aria-label="Live run" className={styles.bar}>
        {showsLive && hint && <Notice>{hint}</Notice>}
        {(refusal ?? problem) && <Notice tone="danger">{refusal ?? problem}</Notice>}
        <div className={styles.state}>
          <p role="status" data-over={status.isOver}>
            <strong>{status.isOver ? 'Ended' : 'Live'}</strong> {status.ending ?? status.source}
          </p>
          {showsLive ? (
            <Button size="small" icon={Download} disabled={isEmpty} onClick={saveRun}>
              Save
            </Button>
          ) : (
            <Button size="small" onClick={showLiveRun}>
              Back to the live run
            </Button>
          )}
        </div>
        {showsLive && prompts && <PromptBox {...prompts} />}
      </section>
    </>
  );
}

function NothingYet({ status: { source, prompts, isOver } }: { status: LiveStatus }): ReactNode {
  const title = prompts ? 'Type a prompt below' : `Waiting for a reply from ${source}`;
  return (
    <EmptyState icon={Radio} title={isOver ? 'No reply came' : title}>
      {isOver
        ? 'The source ended first.'
        : 'The reply will stream into this chat as it is written.'}
    </EmptyState>
  );
}

function PromptBox({ to, isAnswering }: { to: string; isAnswering: boolean }): ReactNode {
  const text = useTabMemory(({ prompt }) => prompt);
  const canSend = !isAnswering && text.trim() !== '';

  function submit(): void {
    if (!canSend) return;
    sendDraft();
    seek(Infinity);
  }

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  }

  return (
    <div className={styles.prompt}>
      <textarea
        aria-label="Prompt"
        placeholder={`Ask ${to}`}
        rows={1}
        value={text}
        onChange={({ target }) => useTabMemory.setState({ prompt: target.value })}
        onKeyDown={sendOnEnter}
      />
      {isAnswering ? (
        <Button icon={Square} onClick={stopAnswer}>
          Stop
        </Button>
      ) : (
        <Button icon={SendHorizontal} variant="primary" disabled={!canSend} onClick={submit}>
          Send
        </Button>
      )}
    </div>
  );
}
