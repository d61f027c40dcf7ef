import type { ReactNode } from 'react';
import { formatDuration } from '../../../core/units.ts';
import type { TraceCall } from '../../../sim/trace/trace.ts';
import { linkedTo, type Linked } from '../../state/linked.ts';
import { currentPlayhead, seek } from '../../state/playback.ts';
import type { Run } from '../../state/results.ts';
import { select, type Subject } from '../../state/selection.ts';
import { Badge } from '../../ui/Badge.tsx';
import { nameOfCall, outcomeOf } from '../wording.ts';
import { Facts, List, Section } from './blocks.tsx';
import styles from './parts.module.css';

/** Selects it, and moves the playhead to where the chat shows it. */
export function goTo(run: Run, subject: Subject): void {
  const selection = { ...subject, run: run.key };
  const linked = linkedTo(run.trace, selection);
  // A message stays in the chat, so any later time shows it too.
  const stays = subject.kind === 'message' || subject.kind === 'reply';
  if (linked && !(stays && currentPlayhead() >= linked.at)) seek(linked.until);
  select(selection);
}

interface LinkProps {
  run: Run;
  to: Subject;
  children: ReactNode;
}

export function SubjectLink({ run, to, children }: LinkProps): ReactNode {
  return (
    <button type="button" className={styles.link} onClick={() => goTo(run, to)}>
      {children}
    </button>
  );
}

interface SubjectRowProps extends LinkProps {
  at?: number;
  why?: string;
}

/** A list's line that leads to its subject. */
export function SubjectRow({ run, to, at, why, children }: SubjectRowProps): ReactNode {
  return (
    <button type="button" className={styles.row} onClick={() => goTo(run, to)}>
      <span className={styles.rowHead}>
        {children} {at !== undefined && <span className={styles.when}>{formatDuration(at)}</span>}
      </span>
      {why && <span className={styles.quiet}>{why}</span>}
    </button>
  );
}

interface CallListProps {
  run: Run;
  title: string;
  where: (call: TraceCall) => boolean;
}

export function CallList({ run, title, where }: CallListProps): ReactNode {
  const calls = [...run.trace.calls.entries()].filter(([, call]) => where(call));
  if (calls.length === 0) return null;
  return (
    <Section title={`${title} (${calls.length})`}>
      <List items={calls}>
        {([index, call]) => (
          <SubjectRow run={run} to={{ kind: 'call', index }} at={call.at}>
            {nameOfCall(call)} <Badge tone={outcomeOf(call).tone}>{outcomeOf(call).words}</Badge>
          </SubjectRow>
        )}
      </List>
    </Section>
  );
}

function CallLink({ run, index }: { run: Run; index: number }): ReactNode {
  const call = run.trace.calls[index];
  return (
    call && (
      <SubjectLink run={run} to={{ kind: 'call', index }}>
        {nameOfCall(call)}
      </SubjectLink>
    )
  );
}

/** The call, the message and the reply that a selection concerns. */
export function Related({ run, linked }: { run: Run; linked: Linked }): ReactNode {
  const { call, messageId: id, reply } = linked;
  return (
    <Facts
      of={{
        Call: call !== undefined && <CallLink run={run} index={call} />,
        Message: id !== undefined && (
          <SubjectLink run={run} to={{ kind: 'message', id }}>
            id {id}
          </SubjectLink>
        ),
        Reply: reply !== undefined && (
          <SubjectLink run={run} to={{ kind: 'reply', index: reply }}>
            Reply {reply + 1}
          </SubjectLink>
        ),
      }}
    />
  );
}
