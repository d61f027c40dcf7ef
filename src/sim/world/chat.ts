import type { JsonObject } from '../../core/json.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import type { ChatChange, MessageContent } from '../trace/trace.ts';

/** How long a draft shows. */
export const DRAFT_MS = 30_000;

export interface StoredMessage {
  id: MessageId;
  reply: number;
  content: MessageContent;
  sentAt: number;
  editedAt?: number;
  /** It can no longer be edited. */
  locked?: boolean;
  /** The whole message, as the API last gave it. */
  wire?: JsonObject;
}

/** When a change is applied, and on whose behalf. */
export type Cause = Pick<ChatChange, 'at' | 'reply' | 'call'>;

/** The bot's messages in one chat. Every change is written down. */
export class Chat {
  readonly #messages = new Map<MessageId, StoredMessage>();
  readonly #changes: ChatChange[];

  constructor(changes: ChatChange[]) {
    this.#changes = changes;
  }

  find(id: MessageId | undefined): StoredMessage | undefined {
    return id === undefined ? undefined : this.#messages.get(id);
  }

  send(cause: Cause, id: MessageId, content: MessageContent): StoredMessage {
    const message = { id, reply: cause.reply, content, sentAt: cause.at };
    this.#messages.set(id, message);
    this.#changes.push({ ...cause, kind: 'send', messageId: id, content });
    return message;
  }

  edit({ at, call }: Cause, message: StoredMessage, content: MessageContent): void {
    message.content = content;
    message.editedAt = at;
    const { id: messageId, reply } = message;
    this.#changes.push({ at, reply, call, kind: 'edit', messageId, content });
  }

  delete(cause: Cause, { id: messageId, reply }: StoredMessage, by?: { byUser: true }): void {
    this.#messages.delete(messageId);
    this.#changes.push({ ...cause, ...by, reply, kind: 'delete', messageId });
  }

  /** Takes away the messages that the cause's reply had sent by `time`, when the chat moved. */
  leaveBehind(cause: Cause, time: number): void {
    for (const message of this.#messages.values()) {
      if (message.reply === cause.reply && message.sentAt <= time) {
        this.delete(cause, message, { byUser: true });
      }
    }
  }

  showTyping(cause: Cause, forMs: number): void {
    this.#changes.push({ ...cause, kind: 'typing', until: cause.at + forMs });
  }

  showDraft(cause: Cause, forMs: number, content: MessageContent): void {
    this.#changes.push({ ...cause, kind: 'draft', until: cause.at + forMs, content });
  }
}

/** The platforms count a message in code points. */
export function lengthOf(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}
