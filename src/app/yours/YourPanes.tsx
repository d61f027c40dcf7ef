import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf } from '../../core/units.ts';
import type { Judgement } from '../../library/judge-output.ts';
import { CLIENTS } from '../../platforms/clients.ts';
import { PAYLOAD_KINDS, type PayloadKind } from '../../platforms/debugger/detect.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { flaggedText } from '../chat/chat-rows.ts';
import chat from '../chat/ChatPane.module.css';
import { RichTextView } from '../chat/text/RichTextView.tsx';
import { headlineOf } from '../inspector/headline.ts';
import { FINDING_NAMES } from '../inspector/wording.ts';
import { revealInInput } from '../state/caret.ts';
import { firstPlatform, useWork } from '../state/open-work.ts';
import { useFormatted } from '../state/results.ts';
import { useTabMemory } from '../state/work.ts';
import { useYours } from '../state/yours.ts';
import { IconButton } from '../ui/Button.tsx';
import { classNames } from '../ui/class-names.ts';
import { Notice } from '../ui/Notice.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Select } from '../ui/Select.tsx';
import { TONE_ICONS } from '../ui/tone.ts';
import styles from './Yours.module.css';

/** More are judged, but not drawn. */
const MOST_DRAWN = 20;
const MOST_LISTED = 8;

/** The output of the user's own formatter: pasted, or printed by the command of `--formatter`. */
export function YourPayload(): ReactNode {
  const { formatter, printed, judgement } = useYours();
  const { yourPayload = '', yourDialect } = useTabMemory();
  const platform = useWork(({ view }) => firstPlatform(view.chats));
  const kinds = MOCKS[platform].debugger.dialects.map(([kind]) => kind);
  const detected = judgement && !yourDialect ? `: ${PAYLOAD_KINDS[judgement.target.kind]}` : '';
  const bar = (
    <>
      <h2>Yours</h2>
      <code className={styles.command} title={formatter?.command}>
        {formatter?.command}
      </code>
      <Select<PayloadKind | 'auto'>
        aria-label="Your dialect"
        className={styles.dialect}
        options={['auto', ...new Set([...kinds, ...(yourDialect ? [yourDialect] : [])])]}
        value={yourDialect ?? 'auto'}
        labelOf={(kind) => (kind === 'auto' ? `Auto${detected}` : PAYLOAD_KINDS[kind])}
        onChange={(kind) =>
          useTabMemory.setState({ yourDialect: kind === 'auto' ? undefined : kind })
        }
      />
    </>
  );
  return (
    <Pane label="Your formatter" bar={bar}>
      <textarea
        aria-label="Your payload"
        className={styles.payload}
        spellCheck={false}
        readOnly={formatter !== undefined}
        placeholder={
          formatter
            ? 'What your formatter prints will show here.'
            : "Paste what your formatter made of the input: one payload, a JSON array of them, or a request's body.\n\nTo have it run at each change, start the app with --formatter 'COMMAND'."
        }
        value={formatter ? (printed ?? '') : yourPayload}
        onChange={({ target }) => useTabMemory.setState({ yourPayload: target.value })}
      />
    </Pane>
  );
}

/** What the reader gets of the user's payloads, and where that differs from the input. */
export function YourMessage(): ReactNode {
  const { judgement, failure, isStale } = useYours();
  const headline = judgement && headlineOf(judgement.trace);
  const Icon = TONE_ICONS[headline?.tone ?? 'neutral'];
  const bar = (
    <>
      <h2>Yours</h2>
      <p
        role="status"
        aria-label="Your verdict"
        aria-busy={isStale}
        className={styles.verdict}
        data-tone={isStale ? 'neutral' : headline?.tone}
      >
        {headline && <Icon size={15} aria-hidden />}
        {headline?.words}
      </p>
    </>
  );
  return (
    <Pane label="Your message" bar={bar}>
      {failure && <Notice tone="danger">{failure}</Notice>}
      {judgement ? (
        <div role="region" aria-label="Your result" tabIndex={0} className={styles.result}>
          <Findings {...judgement} />
          <Messages {...judgement} />
        </div>
      ) : (
        !failure && <p className={styles.empty}>Your message will show here, with its verdict.</p>
      )}
    </Pane>
  );
}

function Findings({ target, trace, causes }: Judgement): ReactNode {
  // Only a Markdown input has the judged text at the same offsets.
  const canReveal = useFormatted(({ formatted }) => formatted !== undefined);
  const refusals = trace.calls.flatMap(({ error }, index) => {
    if (!error) return [];
    const which = trace.calls.length > 1 ? `message ${index + 1}` : 'this message';
    const places = (causes[index] ?? [])
      .slice(0, 3)
      .map(({ why, line, column }) => (line ? `At ${line}:${column}: ${why}` : why));
    const name = `${PLATFORM_NAMES[target.platform]} refuses ${which}`;
    return { name, why: [`“${error}”`, ...places].join(' '), source: undefined, tone: 'danger' };
  });
  const { problems, warnings } = trace.verdict;
  const others = [...problems, ...warnings]
    .filter(({ kind }) => kind !== 'invalid_payload')
    .map(({ kind, why, source }) => {
      const tone = problems.some((problem) => problem.kind === kind) ? 'danger' : 'warning';
      return { name: FINDING_NAMES[kind], why, source, tone };
    });
  const all = [...refusals, ...others];
  if (all.length === 0) return null;
  return (
    <ul aria-label="Findings" className={styles.findings}>
      {all.slice(0, MOST_LISTED).map(({ name, why, source, tone }, index) => (
        <li key={index} data-tone={tone}>
          <p>
            <b>{name}.</b> {why}
          </p>
          {source && canReveal && (
            <IconButton
              icon={Crosshair}
              size="small"
              label="Show it in the input"
              onClick={() => revealInInput(source)}
            />
          )}
        </li>
      ))}
      {all.length > MOST_LISTED && <li>{countOf(all.length - MOST_LISTED, 'more finding')}</li>}
    </ul>
  );
}

function Messages({ target: { platform }, trace }: Judgement): ReactNode {
  const { theme, Message } = CLIENTS[platform];
  const flagged = flaggedText(trace);
  const sent = trace.changes.filter((change) => change.kind === 'send');
  if (sent.length === 0) return null;
  return (
    <div className={classNames(chat.single, styles.messages, theme)} data-client={platform}>
      {sent.slice(0, MOST_DRAWN).map(({ messageId, content }, index) => (
        <Message key={messageId} author="bot" continues={index > 0}>
          <RichTextView content={content} marks={flagged.get(messageId)?.marks} />
        </Message>
      ))}
      {sent.length > MOST_DRAWN && (
        <p className={chat.gap}>{countOf(sent.length - MOST_DRAWN, 'more message')}</p>
      )}
    </div>
  );
}
