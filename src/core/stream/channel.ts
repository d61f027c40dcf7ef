import type { Clock } from '../clock.ts';
import { answerOf } from '../recording/snapshot.ts';
import { maskToolActivity, sliceWithout } from '../secrets/tool-activity.ts';
import { wordsFrom, type Words } from '../words.ts';
import type { ContentDelta, FinalDelta, ToolRange } from './delta.ts';
import { cutoffOf, withNote, type Ending } from './ending-note.ts';
import type { ReplyResult, StreamEvent } from './events.ts';
import type { SenderOptions, StreamSender } from './sender.ts';
import { createChatRegistry, type ChatRegistry } from './shared-chat.ts';
import type { MessageId, Transport } from './transport.ts';

export type ChatId = number | string;

export interface StreamingChannel {
  canStreamResponse: true;
  createStreamSender(instanceId: string, chatId: ChatId, replyTo?: MessageId): StreamSender;
}

interface FinalOnlyChannel {
  canStreamResponse: false;
  /** The notes, in the bot's own language. */
  words?: Partial<Words>;
  /** Resolves to the ids of the messages that it sent. */
  sendMessage(
    instanceId: string,
    chatId: ChatId,
    text: string,
    replyTo?: MessageId,
  ): Promise<MessageId[]>;
}

/** A way to reach chats. `instanceId` tells apart the bots that one program runs. */
export type ChannelPlugin = StreamingChannel | FinalOnlyChannel;

export interface Address {
  instanceId: string;
  chatId: ChatId;
  replyTo?: MessageId;
}

/** Where a reply goes. */
export interface Destination extends Address {
  channel: ChannelPlugin;
}

export interface ChannelOptions {
  transportFor: (address: Address) => Transport;
  clock: Clock;
  createSender: (options: Pick<SenderOptions, 'transport' | 'chat' | 'onEvent'>) => StreamSender;
  onEvent?: (event: StreamEvent, address: Address) => unknown;
}

/** A streaming channel whose replies share the budgets of their chat and of their bot. */
export function createChannel({
  transportFor,
  clock,
  createSender,
  onEvent,
}: ChannelOptions): StreamingChannel {
  const bots = new Map<string, ChatRegistry>();
  return {
    canStreamResponse: true,
    createStreamSender(instanceId, chatId, replyTo) {
      const address = { instanceId, chatId, replyTo };
      const chatFor = bots.get(instanceId) ?? createChatRegistry(clock);
      bots.set(instanceId, chatFor);
      return createSender({
        transport: transportFor(address),
        chat: chatFor(String(chatId)),
        onEvent: (event) => onEvent?.(event, address),
      });
    },
  };
}

/** Keeps the newest text, and hands it over once, at the end, without the marked tool results. */
function finalOnlySender(send: (text: string) => Promise<MessageId[]>, words: Words): StreamSender {
  let text = '';
  let toolRanges: readonly ToolRange[] = [];
  let result: Promise<ReplyResult> | undefined;

  async function deliver({ kind: ending, error, cutoff }: Ending): Promise<ReplyResult> {
    const masked = maskToolActivity({ content: text, toolRanges, partial: ending !== 'final' });
    const results = toolRanges.filter(({ kind }) => kind === 'result');
    const shown = sliceWithout(masked, results, { start: 0, end: text.length });
    const message = withNote(shown, { kind: ending, cutoff }, words);
    const messageIds = message.trim() ? await send(message) : [];
    const reply = { text, answer: answerOf({ content: text, toolRanges }), ending, error, cutoff };
    return { ...reply, messageIds, undelivered: [], warnings: [], cuts: [], omitted: 0 };
  }

  function keep(delta: ContentDelta | FinalDelta): void {
    if (result) return;
    text = delta.content;
    toolRanges = delta.toolRanges ?? [];
  }

  return {
    words,
    onThinkingDelta() {},
    onContentDelta: keep,
    onFinal(delta) {
      keep(delta);
      return (result ??= deliver({ kind: 'final', cutoff: delta.cutoff }));
    },
    onError: (delta) =>
      (result ??= deliver({ kind: 'error', error: delta.error, cutoff: cutoffOf(delta) })),
    abort: (ending = 'aborted') => (result ??= deliver({ kind: ending })),
  };
}

export function senderFor({ channel, instanceId, chatId, replyTo }: Destination): StreamSender {
  return channel.canStreamResponse
    ? channel.createStreamSender(instanceId, chatId, replyTo)
    : finalOnlySender(
        (text) => channel.sendMessage(instanceId, chatId, text, replyTo),
        wordsFrom(channel.words),
      );
}
