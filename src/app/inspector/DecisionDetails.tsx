import { GitBranch, Scissors } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Budget, Cut } from '../../core/chunk/chunk.ts';
import type { DecisionKind } from '../../core/stream/events.ts';
import { formatDuration } from '../../core/units.ts';
import { contentOf } from '../state/linked.ts';
import type { Tone } from '../ui/tone.ts';
import { CallDetails } from './CallDetails.tsx';
import { Bar, Facts, Note, Section } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { Related, SubjectLink } from './parts/links.tsx';
import type { SettingName } from './parts/SettingChips.tsx';
import { SourceExcerpt } from './parts/excerpts.tsx';
import { BOUNDARY_NAMES, nameOfCall, titleOf } from './wording.ts';

const TONES: Partial<Record<DecisionKind, Tone>> = {
  flood_wait: 'danger',
  give_up: 'danger',
  back_off: 'warning',
  slow_down: 'warning',
  call_failed: 'warning',
  unknown_send: 'warning',
  plain_fallback: 'warning',
  format_fallback: 'warning',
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
      <Section title="Related">
        <Related run={run} linked={linked} />
      </Section>
    </Explanation>
  );
}

/** A budget without a setting is the platform's own. */
const BUDGETS: Record<Budget, { counts: string; setting?: SettingName }> = {
  chunk_size: { counts: 'characters', setting: 'chunk_size' },
  last_chunk_size: { counts: 'characters', setting: 'last_chunk_size' },
  entities: { counts: 'entities' },
  link_targets: { counts: 'in link targets' },
  payload_bytes: { counts: 'bytes of payload' },
  rich_chunk_size: { counts: 'characters', setting: 'rich_chunk_size' },
  blocks: { counts: 'blocks' },
};

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function CutDetails({ run, linked, cut }: DetailsProps & { cut: Cut }): ReactNode {
  const { offset, boundary, budget, used, limit, passedOver } = cut;
  const { counts, setting } = BUDGETS[budget];
  const reply = linked.reply === undefined ? undefined : run.trace.replies[linked.reply];
  const better = passedOver.map(({ boundary: kind, offset: at, fill }) => [
    BOUNDARY_NAMES[kind],
    `at character ${at}, with the message only ${percent(fill)} full`,
  ]);
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={Scissors}
      title="Cut"
      why={[cut.why]}
      settings={[setting]}
    >
      <Bar parts={[{ share: used / limit, colour: 'cut' }]} />
      <Facts
        of={{
          Boundary: BOUNDARY_NAMES[boundary],
          'Forced by': <code>{budget}</code>,
          Used: `${used} of ${limit} ${counts} (${percent(used / limit)})`,
        }}
      />
      {reply && (
        <SourceExcerpt
          title="In the source"
          text={contentOf(reply)}
          range={{ start: offset, end: offset }}
        />
      )}
      <Section title="Better places to cut that came too early">
        {better.length > 0 ? (
          <Facts of={Object.fromEntries(better)} />
        ) : (
          <Note>None. The message had no better place to cut.</Note>
        )}
      </Section>
      <Section title="Related">
        <Related run={run} linked={linked} />
      </Section>
    </Explanation>
  );
}
