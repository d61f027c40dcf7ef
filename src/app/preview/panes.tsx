import { useShallow } from 'zustand/shallow';
import { dialectOf, type Platform, type PlatformRow } from '../../core/platform.ts';
import { fieldsOf } from '../../library/settings/sections.ts';
import { useTabMemory } from '../state/work.ts';
import { Scissors } from 'lucide-react';
import { Fragment, memo, type ReactNode } from 'react';
import { shorten } from '../../core/text.ts';
import { CLIENTS } from '../../platforms/clients.ts';
import { MESSAGE_CAPS, PLATFORM_NAMES, PLATFORM_ROWS, PLATFORMS } from '../../platforms/index.ts';
import { RICH_IS_MODELLED } from '../../sim/rich-text.ts';
import chat from '../chat/ChatPane.module.css';
import { textOnPage } from '../chat/text/entity-tree.ts';
import { RichTextView } from '../chat/text/RichTextView.tsx';
import { NoChat, SourceBars } from '../layout/ChatsPane.tsx';
import { firstPlatform, setView, useWork } from '../state/open-work.ts';
import { seek, usePlayback } from '../state/playback.ts';
import { useIsRunFixed, useRuns } from '../state/results.ts';
import { changedSettings, resolvedSettings, setSetting } from '../state/settings.ts';
import { Button } from '../ui/Button.tsx';
import { classNames } from '../ui/class-names.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { alignCopy, type Match } from './align.ts';
import { MessageList } from './MessageList.tsx';
import { partsOf } from './payload.ts';
import styles from './Preview.module.css';
import { readMessage, type Preview } from './preview.ts';

const Coloured = memo(function Coloured(props: { payload: string; matches: Match[] }): ReactNode {
  const { payload, matches } = props;
  return partsOf(payload, matches).map(({ kind, start, end }, index) => {
    const text = payload.slice(start, end);
    if (kind === 'text') return text;
    return (
      <span key={index} className={styles[kind]}>
        {text}
      </span>
    );
  });
});

/** What the bot sends: each message's payload, and the reason for each cut. */
export function PayloadPane({ preview }: { preview: Preview }): ReactNode {
  const { platform, messages } = preview;
  const showsBot = useRuns(({ watched }) => watched !== undefined);
  const isNaive = useWork((work) => changedSettings(work).simulation?.bot === 'naive');
  const own = useWork(useShallow((work) => resolvedSettings(work)[platform]));
  const row: PlatformRow = PLATFORM_ROWS[platform];
  const dialect = showsBot || isNaive ? row.dialect : dialectOf(row, own);
  const isAtEnd = usePlayback(({ position }) => position === 'end');
  const whose = showsBot ? ', from your bot' : isNaive ? ', from the naive bot' : '';
  const bar = (
    <>
      <h2 className={styles.title}>
        <span>
          {dialect.name}
          {whose}
        </span>
      </h2>
      {!whose && <FormatChoice platform={platform} own={own} />}
      <PlatformChoice />
      <YoursChoice />
    </>
  );
  return (
    <Pane label="Payload" bar={bar}>
      {dialect !== row.dialect && <p className={styles.modelled}>{RICH_IS_MODELLED}</p>}
      {!isAtEnd && (
        <Notice
          actions={
            <Button size="small" onClick={() => seek(Infinity)}>
              Go to the end
            </Button>
          }
        >
          This is the unfinished text at the playhead.
        </Notice>
      )}
      {messages.length === 0 ? (
        <p className={styles.empty}>What the bot sends will show here, message by message.</p>
      ) : (
        <MessageList
          pane="payload"
          preview={preview}
          matchesOf={(message) => readMessage(platform, message).matches}
        >
          {(message, index) => (
            <Fragment key={index}>
              <div>
                <div className={styles.caption}>
                  <h3>
                    {message.reply
                      ? `Reply ${message.reply.index + 1} · message ${index + 1}`
                      : `Message ${index + 1} of ${messages.length}`}
                  </h3>
                  <span>
                    {message.length} / {message.cap ?? MESSAGE_CAPS[platform]}
                  </span>
                  <CopyButton text={message.payload} aria-label={`Copy message ${index + 1}`} />
                </div>
                <pre data-message={index} className={styles.payload}>
                  <Coloured
                    payload={message.payload}
                    matches={readMessage(platform, message).matches}
                  />
                </pre>
              </div>
              {message.cut && (
                <p className={styles.cut}>
                  <Scissors size={13} aria-hidden />
                  {message.cut.why}
                </p>
              )}
            </Fragment>
          )}
        </MessageList>
      )}
    </Pane>
  );
}

const WIDTHS = [
  { value: 'phone', label: 'Phone' },
  { value: 'desktop', label: 'Desktop' },
] as const;

/** Enough to tell which question a reply answers. */
const LONGEST_PROMPT = 200;

interface MessagePaneProps {
  preview: Preview;
  /** On a phone, the message has the phone's own width, and the payload's pane is out of sight. */
  hasWidths: boolean;
}

/** What the reader sees of the payloads, as the platform's client draws it. */
export function MessagePane({ preview, hasWidths }: MessagePaneProps): ReactNode {
  const { platform, messages } = preview;
  const { theme, Message } = CLIENTS[platform];
  const width = useWork(({ view }) => view.width);
  const bar = (
    <>
      <h2 className={styles.title}>What the reader sees</h2>
      {hasWidths ? (
        <Segmented
          label="Width"
          options={WIDTHS}
          value={width}
          onChange={(next) => setView({ width: next })}
        />
      ) : (
        <PlatformChoice />
      )}
    </>
  );
  return (
    <Pane label="Message" bar={bar}>
      {messages.length === 0 ? (
        <NoChat />
      ) : (
        <div className={classNames(chat.pane, theme)} data-client={platform}>
          <MessageList
            pane="message"
            preview={preview}
            label={`${PLATFORM_NAMES[platform]} chat`}
            className={chat.column}
            matchesOf={(message, drawn) =>
              alignCopy(textOnPage(readMessage(platform, message).content), drawn)
            }
          >
            {(message, index) => {
              const { content, refusal } = readMessage(platform, message);
              const continues =
                index > 0 && message.reply?.index === messages[index - 1]?.reply?.index;
              const prompt = continues ? '' : message.reply?.prompt;
              return (
                <div
                  key={index}
                  data-kind="message"
                  className={continues ? styles.afterCut : undefined}
                >
                  {prompt && <Message author="user">{shorten(prompt, LONGEST_PROMPT)}</Message>}
                  {refusal ? (
                    <Notice tone="danger">
                      {PLATFORM_NAMES[platform]} refuses this message: {refusal}
                    </Notice>
                  ) : (
                    <Message author="bot" continues={continues}>
                      <div data-message={index}>
                        <RichTextView content={content} />
                      </div>
                    </Message>
                  )}
                </div>
              );
            }}
          </MessageList>
        </div>
      )}
      <SourceBars />
    </Pane>
  );
}

const OPTIONS = PLATFORMS.map((value) => ({ value, label: PLATFORM_NAMES[value] }));

/** A watched bot has its own platform, so there is then nothing to choose. */
function PlatformChoice(): ReactNode {
  // The user's choice, not the messages' platform, which follows a moment later.
  const platform = useWork(({ view }) => firstPlatform(view.chats));
  if (useIsRunFixed()) return null;
  return (
    <Segmented
      label="Platform"
      options={OPTIONS}
      value={platform}
      onChange={(chats) => setView({ chats })}
    />
  );
}

/** Present where the platform has a `format` setting. */
function FormatChoice({ platform, own }: { platform: Platform; own: object }): ReactNode {
  const field = fieldsOf(platform).find(({ key }) => key === 'format');
  if (field?.control !== 'choice') return null;
  return (
    <Segmented
      label="Format"
      options={field.options.map((value) => ({ value, label: value, title: field.description }))}
      value={String(Reflect.get(own, field.key))}
      onChange={(format) => setSetting(platform, field.key, format)}
    />
  );
}

const FORMATTERS = [
  { value: 'ours', label: 'ours' },
  { value: 'yours', label: 'yours', title: "Your own formatter's output, beside ours" },
] as const;

function YoursChoice(): ReactNode {
  const showsYours = useTabMemory((memory) => memory.showsYours);
  return (
    <Segmented
      label="Formatter"
      options={FORMATTERS}
      value={showsYours ? 'yours' : 'ours'}
      onChange={(whose) => useTabMemory.setState({ showsYours: whose === 'yours' })}
    />
  );
}
