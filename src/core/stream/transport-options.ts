import type { ButtonSet, MessageId } from './transport.ts';

/** How a reply's messages are posted, on either platform. `Buttons` is that platform's own shape. */
export interface TransportOptions<Buttons> {
  /** The message that the reply's first message answers. */
  replyTo?: MessageId;
  /** The Telegram topic or Discord thread that every chunk stays in. */
  threadId?: number | string;
  /** Off by default: a preview comes and goes as a link streams in. */
  linkPreviews?: boolean;
  /** Only the first message notifies. */
  silentFollowUps?: boolean;
  /** Goes under the last message of the finished reply. */
  keyboard?: Buttons;
  /**
   * Puts a Stop button with this callback data (Discord: custom id) under the newest message while
   * it streams. The bot's own handler for it fires the reply's `AbortSignal`.
   */
  stopButton?: string;
  /** Tells this reply's drafts and nonces from those of others. Random by default. */
  replyKey?: number;
}

export const STOP_LABEL = 'Stop';

export function buttonSetsOf({ keyboard, stopButton }: TransportOptions<unknown>): ButtonSet[] {
  return [
    ...(stopButton ? (['streaming'] as const) : []),
    ...(keyboard ? (['finished'] as const) : []),
  ];
}

export function randomReplyKey(): number {
  return 1 + Math.floor(Math.random() * (2 ** 31 - 2));
}
