import type { ReactNode } from 'react';
import { CLIENTS } from '../../platforms/clients.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { shorten } from '../../core/text.ts';
import chat from '../chat/ChatPane.module.css';
import { RichTextView } from '../chat/text/RichTextView.tsx';
import { NoChat, SourceBars } from '../layout/ChatsPane.tsx';
import { setView, useWork } from '../state/open-work.ts';
import { classNames } from '../ui/class-names.ts';
import { Notice } from '../ui/Notice.tsx';
import { Pane } from '../ui/Pane.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { alignCopy } from './align.ts';
import { MessageList } from './MessageList.tsx';
import { PlatformChoice } from './PlatformChoice.tsx';
import styles from './Preview.module.css';
import { readMessage, type Preview } from './preview.ts';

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
              alignCopy(readMessage(platform, message).content.text, drawn)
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
