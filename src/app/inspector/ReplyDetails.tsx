import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf, formatDuration } from '../../core/units.ts';
import { contentOf } from '../state/linked.ts';
import type { Run } from '../state/results.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { endsOf, startOf } from './excerpt.ts';
import { Facts, List, Listing, Note, Section } from './parts/blocks.tsx';
import { Explanation, type DetailsProps } from './parts/Explanation.tsx';
import { CallList, SubjectRow } from './parts/links.tsx';

/** Laying out a whole reply of 1 MB would take seconds. Copying always gives all of it. */
const LONGEST_END = 15_000;

/** What a bot is given when a reply finishes: the ids of its messages, and its unsplit text. */
export function Routing({
  run,
  index,
  title,
}: {
  run: Run;
  index: number;
  title: string;
}): ReactNode {
  const reply = run.trace.replies[index];
  if (!reply) return null;
  const text = contentOf(reply);
  return (
    <Section title={title} actions={<CopyButton label="Copy whole text" text={text} />}>
      <Note>
        When a reply ends, the library gives the bot these message ids and the whole text. With
        them, the bot can tell which reply a user is answering.
      </Note>
      <List items={reply.messageIds}>
        {(id, place) => (
          <SubjectRow run={run} to={{ kind: 'message', id }}>
            Message {place + 1} <code>id {id}</code>
          </SubjectRow>
        )}
      </List>
      {text && <Listing label="Whole text">{endsOf(text, LONGEST_END)}</Listing>}
    </Section>
  );
}

export function Undelivered({ run, reply }: { run: Run; reply?: number }): ReactNode {
  const replies =
    reply === undefined ? run.trace.replies : run.trace.replies.slice(reply, reply + 1);
  const losses = replies.flatMap(({ undelivered }) => undelivered);
  if (losses.length === 0) return null;
  return (
    <Section title="Reported by the bot as undelivered">
      <List items={losses}>
        {({ chunk, why, text }, place) => (
          <>
            <p>
              Message {chunk + 1}: {why}
            </p>
            <Listing label={`Undelivered text ${place + 1}`}>{endsOf(text, LONGEST_END)}</Listing>
          </>
        )}
      </List>
    </Section>
  );
}

export function ReplyDetails({ run, linked, index }: DetailsProps & { index: number }): ReactNode {
  const reply = run.trace.replies[index];
  if (!reply) return null;
  const length = countOf(contentOf(reply).length, 'character');
  const messages = countOf(reply.messageIds.length, 'message');
  return (
    <Explanation
      run={run}
      linked={linked}
      icon={MessagesSquare}
      title={`Reply ${index + 1} of ${run.trace.replies.length}`}
      why={[`Its ${length} became ${messages} in ${formatDuration(linked.until - linked.at)}.`]}
      settings={['strategy', 'chunk_size']}
    >
      {reply.prompt && <Facts of={{ Prompt: startOf(reply.prompt, 400) }} />}
      <Undelivered run={run} reply={index} />
      <Routing run={run} index={index} title="Messages and text" />
      <CallList run={run} title="Calls" where={(call) => call.reply === index} />
    </Explanation>
  );
}
