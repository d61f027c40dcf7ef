import { MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MessageId } from '../../core/stream/transport.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { MESSAGE_CAPS } from '../../platforms/index.ts';
import { RICH_IS_MODELLED } from '../../sim/rich-text.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Bar, Facts, Listing, Section } from './parts/blocks.tsx';
import { Entities } from './parts/excerpts.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { CallList, SubjectLink } from './parts/links.tsx';
import { Routing } from './ReplyDetails.tsx';
import { BOUNDARY_NAMES } from './wording.ts';

export function MessageDetails({ run, linked, id }: DetailsProps & { id: MessageId }): ReactNode {
  const { changes, replies, platform } = run.trace;
  const history = changes.filter((change) => 'messageId' in change && change.messageId === id);
  const last = history.findLast((change) => 'content' in change);
  const reply = last && replies[last.reply];
  if (!last || !reply) return null;
  const { content } = last;
  const cap = content.cap ?? MESSAGE_CAPS[platform];
  const place = reply.messageIds.indexOf(id) + 1;
  const deletion = history.find((change) => change.kind === 'delete');
  const edits = history.filter(({ kind }) => kind === 'edit').length;
  const cutIndex = reply.cuts.findIndex(({ offset }) => offset === linked.source?.end);
  const cut = deletion ? undefined : reply.cuts[cutIndex];
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={MessageSquare}
      title={place ? `Message ${place} of ${reply.messageIds.length}` : 'Deleted message'}
      why={[
        cut?.why,
        `It was sent at ${formatDuration(linked.at)} and took ${countOf(edits, 'edit')}.`,
        deletion &&
          `${deletion.byUser ? 'A user' : 'The bot'} deleted it at ${formatDuration(deletion.at)}.`,
        content.blocks && RICH_IS_MODELLED,
      ]}
      settings={['chunk_size']}
    >
      <Bar parts={[{ share: content.length / cap, colour: 'accent' }]} />
      <Facts
        of={{
          Id: id,
          Length: `${content.length} / ${cap}`,
          'Ends at': cut && (
            <SubjectLink run={run} to={{ kind: 'cut', reply: last.reply, index: cutIndex }}>
              {BOUNDARY_NAMES[cut.boundary]}
            </SubjectLink>
          ),
        }}
      />
      <Section
        title="Last payload"
        actions={<CopyButton label="Copy payload" text={content.payload} />}
      >
        <Listing label="Last payload">{content.payload}</Listing>
      </Section>
      <Routing run={run} index={last.reply} title={`Part of reply ${last.reply + 1}`} />
      <CallList run={run} title="Calls" where={({ messageId }) => messageId === id} />
      <Entities content={content} />
    </Explanation>
  );
}
