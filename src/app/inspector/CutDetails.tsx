import { Scissors } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Budget, Cut } from '../../core/chunk/chunk.ts';
import { contentOf } from '../state/linked.ts';
import { Bar, Facts, Note, Section } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { Related } from './parts/links.tsx';
import type { SettingName } from './parts/SettingChips.tsx';
import { SourceExcerpt } from './parts/SourceExcerpt.tsx';
import { BOUNDARY_NAMES } from './wording.ts';

/** A budget without a setting is the platform's own. */
const BUDGETS: Record<Budget, { counts: string; setting?: SettingName }> = {
  chunk_size: { counts: 'characters', setting: 'chunk_size' },
  last_chunk_size: { counts: 'characters', setting: 'last_chunk_size' },
  entities: { counts: 'entities' },
  link_targets: { counts: 'in link targets' },
  payload_bytes: { counts: 'bytes of payload' },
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
    `at ${at}, only ${percent(fill)} full`,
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
      <Section title="Better boundaries passed over">
        {better.length > 0 ? (
          <Facts of={Object.fromEntries(better)} />
        ) : (
          <Note>None: this is the best kind of boundary that the message had.</Note>
        )}
      </Section>
      <Section title="Belongs to">
        <Related run={run} linked={linked} />
      </Section>
    </Explanation>
  );
}
