import type { ReactNode } from 'react';
import { countOf } from '../../core/units.ts';
import type { BudgetTrack, Trace } from '../../sim/trace/trace.ts';
import { IS_REPLAY } from '../state/host.ts';
import { lacksSource } from '../state/linked.ts';
import type { Run } from '../state/results.ts';
import { Badge } from '../ui/Badge.tsx';
import { TONE_ICONS } from '../ui/tone.ts';
import { headlineOf } from './headline.ts';
import { Bar, List, Note, Section } from './parts/blocks.tsx';
import { Explanation } from './parts/Explanation.tsx';
import { SubjectRow } from './parts/links.tsx';
import styles from './parts/parts.module.css';
import { SettingChips } from './parts/SettingChips.tsx';
import { Undelivered } from './ReplyDetails.tsx';
import { CONFIDENCE_TONES, FINDING_NAMES, titleOf } from './wording.ts';

function Findings({ run, kind }: { run: Run; kind: 'problem' | 'warning' }): ReactNode {
  const findings = [...run.trace.verdict[`${kind}s`].entries()];
  if (findings.length === 0) return null;
  return (
    <Section title={countOf(findings.length, kind)}>
      <List items={findings}>
        {([index, { kind: found, at, why }]) => (
          <SubjectRow run={run} to={{ kind, index }} at={at} why={why}>
            <Badge tone={kind === 'problem' ? 'danger' : 'warning'}>{FINDING_NAMES[found]}</Badge>
          </SubjectRow>
        )}
      </List>
    </Section>
  );
}

function FloodLimit({ budget }: { budget: BudgetTrack }): ReactNode {
  const { label, confidence, source, capacity, used } = budget;
  const peak = used.reduce((most, { value }) => Math.max(most, value), 0);
  return (
    <div className={styles.limit}>
      <div className={styles.rowHead}>
        {label} <Badge tone={CONFIDENCE_TONES[confidence]}>{confidence}</Badge>
      </div>
      <div className={styles.peak}>
        <Bar
          parts={[{ share: peak / capacity, colour: peak < capacity ? 'network' : 'throttle' }]}
        />
        <span className={styles.when}>
          peak {Number(peak.toFixed(1))} of {capacity}
        </span>
      </div>
      <Note>{source}</Note>
    </div>
  );
}

function sentenceOf(trace: Trace): string {
  const { verdict, openUntil, explanation } = trace;
  if (explanation) {
    return 'A log has only the calls. To find lost, altered, doubled or reordered text, run the bot under streamscope check.';
  }
  if (lacksSource(trace)) {
    return "The model's text is not known, so only payloads, waits and leftovers are judged. To find lost, altered, doubled or reordered text, run the bot under streamscope check.";
  }
  if (!verdict.ok) {
    return `The chat was compared with the source's own text, and ${countOf(verdict.problems.length, 'problem')} came up.`;
  }
  if (openUntil !== undefined) return 'The run goes on. Each reply is judged when it ends.';
  return 'No text was silently lost, altered, doubled or reordered. No placeholder or stale preview was left, every payload was valid, and the bot waited out every 429.';
}

export function VerdictDetails({ run }: { run: Run }): ReactNode {
  const { trace } = run;
  const { words, tone } = headlineOf(trace);
  // An exported replay has no other pane for what a log shows.
  const { findings = [], advice = [] } = trace.explanation ?? {};
  return (
    <Explanation
      run={run}
      icon={TONE_ICONS[tone]}
      title={titleOf(words)}
      tone={tone}
      why={[...(IS_REPLAY ? [...findings, ...advice] : []), sentenceOf(trace)]}
    >
      <Findings run={run} kind="problem" />
      <Findings run={run} kind="warning" />
      <Undelivered run={run} />
      <Section
        title="Flood limits in force"
        actions={!trace.explanation && <SettingChips trace={trace} names={['limits']} />}
      >
        {trace.budgets.length === 0 && (
          <Note>
            {trace.explanation
              ? 'The log has too few details to compare with the flood limits.'
              : 'None: the mock takes calls at any pace.'}
          </Note>
        )}
        {trace.budgets.map((budget, index) => (
          <FloodLimit key={index} budget={budget} />
        ))}
      </Section>
    </Explanation>
  );
}
