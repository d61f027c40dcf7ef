import { ArrowLeftRight, Zap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FAULT_ACTIONS, type Fault } from '../../core/settings/world.ts';
import { formatDuration } from '../../core/units.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { blameForLimit } from '../../sim/trace/hold-ups.ts';
import type { ChatChange, MessageContent, Trace, TraceCall } from '../../sim/trace/trace.ts';
import { IS_REPLAY } from '../state/host.ts';
import type { Run } from '../state/results.ts';
import { addFault } from '../state/settings.ts';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/Select.tsx';
import { Change, Exchange } from './Exchange.tsx';
import { Bar, Facts, List, Section } from './parts/blocks.tsx';
import { Entities } from './parts/excerpts.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { Related, SubjectRow } from './parts/links.tsx';
import styles from './parts/parts.module.css';
import { FAULT_EFFECTS, nameOfCall, outcomeOf, titleOf } from './wording.ts';

/** What the call's message, or the draft, held when the call was made. */
function contentBefore(
  { changes }: Trace,
  call: TraceCall,
  index: number,
): MessageContent | undefined {
  const isOfSameTarget = (change: ChatChange): boolean =>
    call.kind === 'draft'
      ? change.kind === 'draft' && change.reply === call.reply
      : 'messageId' in change && change.messageId === call.messageId;
  const before = changes.findLast((change) => change.call < index && isOfSameTarget(change));
  return before && 'content' in before ? before.content : undefined;
}

function Timing({ at, doneAt, stalled, retryAfter, status }: TraceCall): ReactNode {
  const totalMs = doneAt - at;
  const stalledMs = stalled ? Math.min(stalled.end, doneAt) - stalled.start : 0;
  const outMs = (stalled?.start ?? doneAt) - at;
  const parts = [
    { share: outMs / totalMs, colour: 'network' },
    { share: stalledMs / totalMs, colour: 'flood' },
    { share: 1 - (outMs + stalledMs) / totalMs, colour: 'network' },
  ];
  return (
    <Section title={`Took ${formatDuration(totalMs)}`}>
      {totalMs > 0 && <Bar parts={parts} />}
      <Facts
        of={{
          [status === 0 ? 'Unanswered' : 'Network']: formatDuration(totalMs - stalledMs),
          Stalled:
            stalled &&
            `${formatDuration(stalledMs)}. The platform delayed the call, rather than refuse it with a 429.`,
          'Told to wait': retryAfter !== undefined && formatDuration(retryAfter * 1000),
        }}
      />
    </Section>
  );
}

/** What the bot decided on seeing that the call had failed. */
function Reaction({ run, call }: { run: Run; call: TraceCall }): ReactNode {
  const decisions = [...run.trace.decisions.entries()].filter(
    ([, { at, reply }]) => at === call.doneAt && reply === call.reply,
  );
  if (decisions.length === 0) return null;
  return (
    <Section title="What the bot did next">
      <List items={decisions}>
        {([index, { kind, at, why }]) => (
          <SubjectRow run={run} to={{ kind: 'decision', index }} at={at} why={why}>
            {titleOf(kind)}
          </SubjectRow>
        )}
      </List>
    </Section>
  );
}

export function CallDetails({ run, linked, index }: DetailsProps & { index: number }): ReactNode {
  const { trace } = run;
  const call = trace.calls[index];
  if (!call) return null;
  const { fault, limitHit, error } = call;
  const decision = call.decision === undefined ? undefined : trace.decisions[call.decision];
  const outcome = outcomeOf(call);
  const applied = trace.changes.find((change) => change.call === index);
  const before =
    call.kind === 'edit' || call.kind === 'draft' ? contentBefore(trace, call, index) : undefined;
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={ArrowLeftRight}
      title={`${nameOfCall(call)} · ${outcome.words}`}
      tone={outcome.tone === 'ok' ? 'neutral' : outcome.tone}
      why={[
        fault && `A fault was injected: this call ${FAULT_EFFECTS[fault]}.`,
        limitHit,
        error && `${PLATFORM_NAMES[trace.platform]} answered “${error}”.`,
        decision?.why ?? 'This bot does not say why it makes a call.',
      ]}
      settings={[
        fault && 'faults',
        decision?.setting,
        limitHit !== undefined && blameForLimit(call).setting,
        limitHit !== undefined && 'limits',
      ]}
    >
      <Related run={run} linked={{ ...linked, call: undefined }} />
      {outcome.tone === 'danger' && <Reaction run={run} call={call} />}
      <Timing {...call} />
      {before && <Change before={before.payload} after={call.payload} />}
      {!fault && !IS_REPLAY && <AddFault call={call} />}
      <Exchange trace={trace} call={call} />
      {applied && 'content' in applied && <Entities content={applied.content} />}
    </Explanation>
  );
}

/** Faults that only some calls can meet. Discord refuses no markup: its clients read it. */
const CAN_MEET: Partial<Record<Fault['do'], (call: TraceCall) => boolean>> = {
  parse_error: ({ request: { body } }) => 'parse_mode' in body || 'entities' in body,
  too_old: ({ kind }) => kind === 'edit',
  deleted: ({ kind }) => kind === 'edit' || kind === 'delete',
  migrated: ({ request: { body } }) => Number(body.chat_id) < 0,
  bad_buttons: ({ kind }) => kind === 'send' || kind === 'edit',
  no_history: ({ kind, nth, request: { body } }) => kind === 'send' && nth === 1 && 'nonce' in body,
};

function AddFault({ call }: { call: TraceCall }): ReactNode {
  const { kind, nth } = call;
  const [action, setAction] = useState<Fault['do']>('flood');
  const actions = FAULT_ACTIONS.filter((option) => CAN_MEET[option]?.(call) ?? true);
  return (
    <Section title="What if this call…">
      <div className={styles.controls}>
        <Select
          aria-label="Kind of fault"
          options={actions}
          labelOf={(option) => FAULT_EFFECTS[option]}
          value={action}
          onChange={setAction}
        />
        <Button icon={Zap} size="small" onClick={() => addFault({ on: kind, nth, do: action })}>
          Add a fault here
        </Button>
      </div>
    </Section>
  );
}
