import { use, type ReactNode } from 'react';
import { CheckCheck } from 'lucide-react';
import { BotName, type Client, type HeaderProps, type MessageProps } from '../ui/client.ts';
import { Avatar, Dots, Keyboard } from '../ui/parts.tsx';
import styles from './Client.module.css';

function Header({ typing, children }: HeaderProps): ReactNode {
  return (
    <div className={styles.header}>
      <Avatar author="bot" />
      <div className={styles.peer}>
        <div className={styles.name}>{use(BotName)}</div>
        {typing ? (
          <div className={styles.typing}>
            <Dots /> typing
          </div>
        ) : (
          <div className={styles.status}>bot</div>
        )}
      </div>
      {children}
    </div>
  );
}

/** No "edited" label: Telegram is reported to hide it on a bot's streamed replies. */
function Message(props: MessageProps): ReactNode {
  const { author, time, writing, selected, buttons, annotation, children } = props;
  return (
    <div className={styles.message} data-author={author}>
      <div className={styles.stack}>
        <div className={styles.bubble} data-selected={selected} dir="auto">
          {children}
          {writing && (
            <span className={styles.writing}>
              <Dots />
            </span>
          )}
          {time && (
            <span className={styles.time} dir="ltr">
              {time}
              {author === 'user' && <CheckCheck size={16} aria-hidden />}
            </span>
          )}
        </div>
        <Keyboard buttons={buttons} />
      </div>
      {annotation}
    </div>
  );
}

export const TELEGRAM_CLIENT: Client = { theme: styles.theme, Header, Message };
