import type { ReactNode } from 'react';
import type { Finding, ProblemKind, WarningKind } from '../../sim/trace/trace.ts';
import { contentOf } from '../state/linked.ts';
import { TONE_ICONS } from '../ui/tone.ts';
import { Section } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { Related } from './parts/links.tsx';
import type { SettingName } from './parts/SettingChips.tsx';
import { SourceExcerpt } from './parts/SourceExcerpt.tsx';
import { Undelivered } from './ReplyDetails.tsx';
import { FINDING_NAMES } from './wording.ts';

/** The settings with which streamscope's own bot can come to each finding. */
const SETTINGS: Partial<Record<ProblemKind | WarningKind, SettingName[]>> = {
  missing: ['final_deadline_ms', 'on_unknown_send'],
  duplicate: ['on_unknown_send'],
  flood: ['edit_rate_limit', 'limits'],
  truncated: ['max_chunks'],
};

interface FindingDetailsProps extends DetailsProps {
  finding: Finding<ProblemKind | WarningKind>;
  isProblem: boolean;
}

export function FindingDetails({
  run,
  linked,
  finding,
  isProblem,
}: FindingDetailsProps): ReactNode {
  const { replies, messages, settings } = run.trace;
  const { kind, why, source, shown } = finding;
  const { bot, faults } = settings.simulation;
  const reply = linked.reply === undefined ? undefined : replies[linked.reply];
  const message = messages.find(({ id }) => id === shown?.messageId);
  const responsible: SettingName[] =
    isProblem && bot === 'naive' ? ['bot'] : (SETTINGS[kind] ?? []);
  const tone = isProblem ? 'danger' : 'warning';
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={TONE_ICONS[tone]}
      title={FINDING_NAMES[kind]}
      tone={tone}
      why={[why]}
      settings={[...responsible, faults.length > 0 && 'faults']}
    >
      {shown && message && <SourceExcerpt title="In the chat" text={message.text} range={shown} />}
      {source && reply && (
        <SourceExcerpt title="In the source" text={contentOf(reply)} range={source} />
      )}
      {kind === 'missing' && <Undelivered run={run} reply={linked.reply} />}
      <Section title="Belongs to">
        <Related run={run} linked={linked} />
      </Section>
    </Explanation>
  );
}
