import type { ReactNode } from 'react';
import type { Platform } from '../../core/platform.ts';
import { CLIENTS } from '../../platforms/clients.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { BotName, CLAUDE } from '../../platforms/ui/client.ts';
import type { RichText } from '../../sim/rich-text.ts';
import { chatAt } from '../../sim/trace/chat-at.ts';
import { usePlayhead } from '../state/playback.ts';
import type { Run } from '../state/results.ts';
import { classNames } from '../ui/class-names.ts';
import { ChatLog } from './ChatLog.tsx';
import styles from './ChatPane.module.css';
import { RichTextView } from './text/RichTextView.tsx';

/** A run's chat as its client would have drawn it at the playhead. */
export function ChatPane({ run }: { run: Run }): ReactNode {
  const { platform } = run.trace;
  const { theme, Header, Footer } = CLIENTS[platform];
  const time = usePlayhead();
  const chat = chatAt(run.trace, time);
  const name = `${PLATFORM_NAMES[platform]} chat`;
  const isModelUnknown = run.trace.replies[0]?.sourceUnknown;
  return (
    <BotName value={isModelUnknown ? 'Bot' : CLAUDE}>
      <div className={classNames(styles.pane, theme)} data-client={platform}>
        <Header typing={chat.typing}>
          <span className={styles.label}>{run.label}</span>
        </Header>
        <ChatLog
          run={run}
          name={run.label === PLATFORM_NAMES[platform] ? name : `${name} (${run.label})`}
          chat={chat}
          time={time}
        />
        {Footer && <Footer typing={chat.typing} />}
      </div>
    </BotName>
  );
}

interface StaticMessageProps {
  platform: Platform;
  content: RichText;
}

/** One message of the bot's on its client's backdrop, outside any run. */
export function StaticMessage({ platform, content }: StaticMessageProps): ReactNode {
  const { theme, Message } = CLIENTS[platform];
  return (
    <div className={classNames(styles.single, theme)} data-client={platform}>
      <Message author="bot">
        <RichTextView content={content} />
      </Message>
    </div>
  );
}
