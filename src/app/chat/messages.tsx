import { Code, FileText } from 'lucide-react';
import { memo, useCallback, useMemo, useState, type MouseEvent, type ReactNode } from 'react';
import type { Platform } from '../../core/platform.ts';
import { commonPrefixLength } from '../../core/recording/snapshot.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import { shorten } from '../../core/text.ts';
import { countOf } from '../../core/units.ts';
import { CLIENTS } from '../../platforms/clients.ts';
import { MESSAGE_CAPS } from '../../platforms/index.ts';
import { RICH_IS_MODELLED } from '../../sim/rich-text.ts';
import type { MessageContent, Trace } from '../../sim/trace/trace.ts';
import { PressButton } from '../../platforms/ui/client.ts';
import { RUN_KEY, useBots } from '../state/bots.ts';
import { select, type Selection } from '../state/selection.ts';
import { IconButton } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import styles from './MessageTag.module.css';
import type { TextMark } from './text/marked-text.tsx';
import { RichTextView } from './text/RichTextView.tsx';

interface MessageTagProps {
  platform: Platform;
  content: MessageContent;
  /** Such as `3 edits`. */
  note: string;
  /** Tells its payload from others on the page, such as `message 12`. */
  name: string;
  selected: boolean;
  onSelect: () => void;
}

/** Our own label under a message, in the app's look so that nobody takes it for the client's. */
function MessageTag(props: MessageTagProps): ReactNode {
  const { platform, content, note, name, selected, onSelect } = props;
  const [showsPayload, setShowsPayload] = useState(false);
  const cap = content.cap ?? MESSAGE_CAPS[platform];
  return (
    <div className={styles.annotation}>
      <div className={styles.tag} data-selected={selected}>
        <button type="button" className={styles.facts} aria-pressed={selected} onClick={onSelect}>
          <span className="visually-hidden">Inspect message: </span>
          <span className={styles.gauge} aria-hidden>
            <span style={{ width: `${(100 * content.length) / cap}%` }} />
          </span>
          {content.length} / {cap} · {note}
          {content.blocks && <span title={RICH_IS_MODELLED}>· rich, modelled</span>}
        </button>
        <IconButton
          icon={Code}
          size="small"
          label="View payload"
          aria-expanded={showsPayload}
          onClick={() => setShowsPayload(!showsPayload)}
        />
        <CopyButton iconOnly label="Copy payload" text={content.payload} />
      </div>
      {showsPayload && (
        <pre
          ref={bringIntoSight}
          role="region"
          aria-label={`Payload of ${name}`}
          tabIndex={0}
          className={styles.payload}
        >
          {content.payload}
        </pre>
      )}
    </div>
  );
}

function bringIntoSight(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** A click selects, unless it was meant for a control or ended a drag over the text. */
function Selectable({ as, children }: { as: Selection; children: ReactNode }): ReactNode {
  function onClick({ target, currentTarget }: MouseEvent): void {
    const control = target instanceof Element && target.closest('a, button, summary, [role]');
    if (control === currentTarget && getSelection()?.type !== 'Range') select(as);
  }
  return (
    <div role="presentation" onClick={onClick}>
      {children}
    </div>
  );
}

interface PressableProps {
  run: string;
  /** Absent for a draft. */
  messageId?: MessageId;
  children: ReactNode;
}

/** A message's buttons can be pressed in the chat of a bot that is connected. */
function Pressable({ run, messageId, children }: PressableProps): ReactNode {
  const isHeard = useBots(
    ({ watching, connected }) =>
      run === RUN_KEY && watching !== undefined && connected.includes(watching.platform),
  );
  const onPress = useCallback(
    (label: string) => useBots.getState().press?.(label, messageId),
    [messageId],
  );
  return <PressButton value={isHeard ? onPress : undefined}>{children}</PressButton>;
}

function Documents({ documents }: Pick<MessageContent, 'documents'>): ReactNode {
  return documents?.map(({ name, bytes }, index) => (
    <div key={index} className={styles.document}>
      <FileText size={28} aria-hidden />
      <div>
        <strong>{name}</strong>
        {bytes > 0 && <small>{countOf(bytes, 'byte')}</small>}
      </div>
    </div>
  ));
}

interface RowProps {
  run: string;
  platform: Platform;
  time: string;
  continues: boolean;
  selected: boolean;
}

interface PromptProps extends RowProps {
  reply: number;
  text: string;
}

/** No client would take a longer prompt, and one pasted from a terminal can be huge. */
const LONGEST_PROMPT = 4096;

export const Prompt = memo(function Prompt(props: PromptProps): ReactNode {
  const { run, platform, reply, text, ...frame } = props;
  const { Message } = CLIENTS[platform];
  return (
    <Selectable as={{ run, kind: 'reply', index: reply }}>
      <Message author="user" {...frame}>
        {shorten(text, LONGEST_PROMPT)}
      </Message>
    </Selectable>
  );
});

interface BotMessageProps extends RowProps {
  id: MessageId;
  content: MessageContent;
  edits: number;
  /** Given where replies overlap, as their messages are then mixed. */
  reply: number | undefined;
  marks: readonly TextMark[] | undefined;
}

export const BotMessage = memo(function BotMessage(props: BotMessageProps): ReactNode {
  const { run, platform, id, content, edits, reply, marks, ...frame } = props;
  const { Message } = CLIENTS[platform];
  const selection: Selection = { run, kind: 'message', id };
  const tag = (
    <MessageTag
      platform={platform}
      content={content}
      note={countOf(edits, 'edit') + (reply === undefined ? '' : ` · reply ${reply + 1}`)}
      name={`message ${id}`}
      selected={frame.selected}
      onSelect={() => select(selection)}
    />
  );
  return (
    <Selectable as={selection}>
      <Pressable run={run} messageId={id}>
        <Message
          author="bot"
          edited={edits > 0}
          buttons={content.buttons}
          annotation={tag}
          {...frame}
        >
          <Documents documents={content.documents} />
          <RichTextView content={content} marks={marks} />
        </Message>
      </Pressable>
    </Selectable>
  );
});

interface DraftProps {
  run: string;
  trace: Trace;
  content: MessageContent;
  secondsLeft: number;
  selectedCall: number | undefined;
}

/** The call that made a draft, and the text that it added to the draft before. */
function originOfDraft(
  { changes }: Trace,
  content: MessageContent,
): { call: number; marks: TextMark[] } {
  const drafts = changes.filter((change) => change.kind === 'draft');
  const index = drafts.findIndex((draft) => draft.content === content);
  const start = commonPrefixLength(drafts[index - 1]?.content.text ?? '', content.text);
  const marks: TextMark[] = [{ kind: 'fresh', start, end: content.text.length }];
  return { call: drafts[index]?.call ?? 0, marks };
}

export const Draft = memo(function Draft(props: DraftProps): ReactNode {
  const { run, trace, content, secondsLeft, selectedCall } = props;
  const { Message } = CLIENTS[trace.platform];
  const { call, marks } = useMemo(() => originOfDraft(trace, content), [trace, content]);
  const selection: Selection = { run, kind: 'call', index: call };
  const selected = call === selectedCall;
  const tag = (
    <MessageTag
      platform={trace.platform}
      content={content}
      note={`draft, ${secondsLeft} s left`}
      name="the draft"
      selected={selected}
      onSelect={() => select(selection)}
    />
  );
  return (
    <Selectable as={selection}>
      <Pressable run={run}>
        <Message
          author="bot"
          writing
          buttons={content.buttons}
          selected={selected}
          annotation={tag}
        >
          {content.text ? <RichTextView content={content} marks={marks} /> : 'Thinking…'}
        </Message>
      </Pressable>
    </Selectable>
  );
});
