import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DecisionKind } from '../../core/stream/events.ts';
import { formatDuration } from '../../core/units.ts';
import type { Tone } from '../ui/tone.ts';
import { CallDetails } from './CallDetails.tsx';
import { CutDetails } from './CutDetails.tsx';
import { Facts, Section } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { Related, SubjectLink } from './parts/links.tsx';
import { nameOfCall, titleOf } from './wording.ts';

const TONES: Partial<Record<DecisionKind, Tone>> = {
  flood_wait: 'danger',
  give_up: 'danger',
  back_off: 'warning',
  slow_down: 'warning',
  call_failed: 'warning',
  unknown_send: 'warning',
  plain_fallback: 'warning',
  replace: 'warning',
  draft_fallback: 'warning',
  source_error: 'warning',
  truncate: 'warning',
};

export function DecisionDetails({
  run,
  linked,
  index,
}: DetailsProps & { index: number }): ReactNode {
  const { decisions, calls } = run.trace;
  const decision = decisions[index];
  if (!decision) return null;
  if (linked.call !== undefined)
    return <CallDetails run={run} linked={linked} index={linked.call} />;
  if (decision.cut) return <CutDetails run={run} linked={linked} cut={decision.cut} />;
  const { kind, why, setting, at, until, reply } = decision;

  function callLink(callIndex: number): ReactNode {
    const call = calls[callIndex];
    return (
      call && (
        <SubjectLink run={run} to={{ kind: 'call', index: callIndex }}>
          {nameOfCall(call)} at {formatDuration(call.at)}
        </SubjectLink>
      )
    );
  }

  return (
    <Explanation
      run={run}
      linked={linked}
      icon={GitBranch}
      title={titleOf(kind)}
      tone={TONES[kind]}
      why={[why]}
      settings={[setting]}
    >
      <Facts
        of={{
          Waits:
            until !== undefined && `${formatDuration(until - at)}, until ${formatDuration(until)}`,
          'Call before': callLink(
            calls.findLastIndex((call) => call.reply === reply && call.at < at),
          ),
          'Call after': callLink(calls.findIndex((call) => call.reply === reply && call.at >= at)),
        }}
      />
      <Section title="Belongs to">
        <Related run={run} linked={linked} />
      </Section>
    </Explanation>
  );
}
