import { diffChars } from 'diff';
import type { ReactNode } from 'react';
import { blameForLimit } from '../../sim/trace/hold-ups.ts';
import type { Diff, Finding, ProblemKind, WarningKind } from '../../sim/trace/trace.ts';
import { contentOf } from '../state/linked.ts';
import { TONE_ICONS } from '../ui/tone.ts';
import { Listing, Section } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { Related } from './parts/links.tsx';
import type { SettingName } from './parts/SettingChips.tsx';
import styles from './parts/parts.module.css';
import { SourceExcerpt } from './parts/excerpts.tsx';
import { Undelivered } from './ReplyDetails.tsx';
import { FINDING_NAMES } from './wording.ts';

/** The settings with which streamscope's own bot can come to each finding. */
const SETTINGS: Partial<Record<ProblemKind | WarningKind, SettingName[]>> = {
  missing: ['final_deadline_ms', 'on_unknown_send'],
  duplicate: ['on_unknown_send'],
  truncated: ['max_chunks'],
};

/** By characters, since an alteration is often one symbol. The excerpts are short. */
function Alteration({ source, chat }: Diff): ReactNode {
  const changes = diffChars(source, chat);
  return (
    <Listing label="Source and chat">
      <span className={styles.alteration}>
        <b>Source</b>
        <span>
          {changes.map(({ added, removed, value }, index) =>
            removed ? <mark key={index}>{value}</mark> : !added && value,
          )}
        </span>
        <b>Chat</b>
        <span>
          {changes.map(({ added, removed, value }, index) =>
            added ? <mark key={index}>{value}</mark> : !removed && value,
          )}
        </span>
      </span>
    </Listing>
  );
}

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
  const { kind, why, source, shown, diffs } = finding;
  const { bot, faults } = settings.simulation;
  const reply = linked.reply === undefined ? undefined : replies[linked.reply];
  const message = messages.find(({ id }) => id === shown?.messageId);
  const responsible: SettingName[] =
    isProblem && bot === 'naive' ? ['bot'] : (SETTINGS[kind] ?? []);
  const refused = kind === 'flood' ? run.trace.calls[finding.call ?? -1] : undefined;
  const tone = isProblem ? 'danger' : 'warning';
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={TONE_ICONS[tone]}
      title={FINDING_NAMES[kind]}
      tone={tone}
      why={[why]}
      settings={
        refused ? [blameForLimit(refused).setting] : [...responsible, faults.length > 0 && 'faults']
      }
    >
      {diffs && (
        <Section title="What changed">
          {diffs.map((diff, index) => (
            <Alteration key={index} {...diff} />
          ))}
        </Section>
      )}
      {shown && message && <SourceExcerpt title="In the chat" text={message.text} range={shown} />}
      {source && reply && (
        <SourceExcerpt title="In the source" text={contentOf(reply)} range={source} />
      )}
      {kind === 'missing' && <Undelivered run={run} reply={linked.reply} />}
      <Section title="Related">
        <Related run={run} linked={linked} />
      </Section>
    </Explanation>
  );
}
