import type { MessageId } from '../../../core/stream/transport.ts';
import type { RichText } from '../../../sim/rich-text.ts';
import type { MessageContent } from '../../../sim/trace/trace.ts';
import type { Cause, StoredMessage } from '../../../sim/world/chat.ts';
import { effect, type Answer, type MockParts, type Plan } from '../../../sim/world/mock.ts';
import { failure, messageResult, NO_CONTENT, snowflake } from './answers.ts';
import { checkParts, IS_COMPONENTS_V2, NO_PARTS, showParts, type Parts } from './content.ts';
import { refuseField, type DiscordParameters } from './parameters.ts';

/** Discord says "a few minutes"; five is a guess. */
const NONCE_MS = 300_000;

export const UNKNOWN_MESSAGE = failure(404, 10008, 'Unknown Message');
/** It also stands in for the fault `too_old`, since Discord only slows the edits of old messages. */
const LOCKED = failure(403, 50005, 'Cannot edit a message authored by another user');

export interface DiscordState extends MockParts {
  parse: (content: string) => RichText;
  ids: number;
  byNonce: Map<string, StoredMessage>;
  parts: Map<MessageId, Parts>;
  /** The channel of each of the user's messages, which the bot may answer or delete. */
  userMessages: Map<string, string>;
}

export type Request = DiscordParameters & { channelId: string; messageId: string | undefined };

export function nextId(state: DiscordState): string {
  return snowflake(state.epochMs + state.now(), state.ids++);
}

/** A thread is a channel of its own, and a message is found only in the one that it was sent to. */
export function findMessage(
  { chat }: DiscordState,
  { channelId, messageId }: Pick<Request, 'channelId' | 'messageId'>,
): StoredMessage | undefined {
  const message = chat.find(messageId);
  return message?.wire?.channel_id === channelId ? message : undefined;
}

function partsAfter(before: Parts, request: Request): Parts {
  const { content, embeds, components, flags, attachments: kept, files } = request;
  const isKept = ({ id }: { id: string }): boolean => kept?.some((own) => own.id === id) === true;
  const lastId = Number(before.attachments.at(-1)?.id ?? 0);
  return {
    content: content === undefined ? before.content : (content ?? ''),
    embeds: embeds === undefined ? before.embeds : (embeds ?? []),
    components: components === undefined ? before.components : (components ?? []),
    flags: (flags ?? before.flags) | (before.flags & IS_COMPONENTS_V2),
    attachments: [
      ...(kept === undefined ? before.attachments : before.attachments.filter(isKept)),
      ...files.map(({ name, bytes }, index) => ({
        id: String(lastId + index + 1),
        filename: name,
        size: bytes,
      })),
    ],
  };
}

function confirm(state: DiscordState, message: StoredMessage, request: Request): Answer {
  const { channelId, nonce, allowed_mentions: allowed } = request;
  const { content, embeds, attachments, ...rest } = state.parts.get(message.id) ?? NO_PARTS;
  const mayPing = !allowed || allowed.parse?.includes('everyone') === true;
  const url = 'https://attachments.invalid/';
  const fields = {
    ...rest,
    channel_id: channelId,
    content: content.trim(),
    embeds: embeds.map((embed) => ({ type: 'rich', ...embed })),
    attachments: attachments.map((file) => ({ ...file, url, proxy_url: url })),
    mention_everyone: mayPing && /@(everyone|here)/.test(content),
    nonce: nonce ?? null,
  };
  return messageResult(message, { epochMs: state.epochMs, fields });
}

/** Plans to put the request's parts over those of the message `before`, if there is one. */
function write(
  state: DiscordState,
  request: Request,
  before: StoredMessage | undefined,
  store: (content: MessageContent, cause: Cause) => StoredMessage,
): Plan | Answer {
  const parts = partsAfter((before && state.parts.get(before.id)) ?? NO_PARTS, request);
  const refusal = checkParts(parts);
  if (refusal) return refusal;
  const content = showParts(parts, state.parse);
  return {
    growth: content.length - (before?.content.length ?? 0),
    carryOut(cause) {
      const message = store(content, cause);
      // A repeated send gets the earlier message back as it is.
      if (message.content === content) state.parts.set(message.id, parts);
      return confirm(state, message, request);
    },
  };
}

function hasMessage(state: DiscordState, channelId: string, given: string | number): boolean {
  const { userMessages, parts } = state;
  // discord.py sends the id as a number, of which JSON.parse keeps only the first digits.
  const candidates =
    typeof given === 'string'
      ? [given]
      : [...userMessages.keys(), ...parts.keys()].filter((id) => Number(id) === given).map(String);
  return candidates.some(
    (messageId) =>
      userMessages.get(messageId) === channelId || findMessage(state, { channelId, messageId }),
  );
}

/** `id` is given where the bot has already been told it. */
export function createMessage(state: DiscordState, request: Request, id?: string): Plan | Answer {
  const { channelId, message_reference: reference } = request;
  const mustExist = reference && reference.fail_if_not_exists !== false;
  if (mustExist && !hasMessage(state, channelId, reference.message_id)) {
    return refuseField('message_reference', 'MESSAGE_REFERENCE_UNKNOWN_MESSAGE: Unknown message');
  }
  const nonce = request.nonce?.toString();
  return write(state, request, undefined, (content, cause) => {
    const earlier = request.enforce_nonce && nonce && state.byNonce.get(nonce);
    if (earlier && cause.at - earlier.sentAt < NONCE_MS) return earlier;
    const message = state.chat.send(cause, id ?? nextId(state), content);
    if (nonce) state.byNonce.set(nonce, message);
    return message;
  });
}

export function editMessage(state: DiscordState, request: Request): Plan | Answer {
  const message = findMessage(state, request);
  if (!message) return state.userMessages.has(request.messageId ?? '') ? LOCKED : UNKNOWN_MESSAGE;
  if (message.locked) return LOCKED;
  return write(state, request, message, (content, cause) => {
    state.chat.edit(cause, message, content);
    return message;
  });
}

export function deleteMessage(state: DiscordState, request: Request): Plan | Answer {
  const { chat, userMessages } = state;
  const { messageId = '' } = request;
  if (userMessages.has(messageId)) return effect(NO_CONTENT, () => userMessages.delete(messageId));
  const message = findMessage(state, request);
  return message ? effect(NO_CONTENT, (cause) => chat.delete(cause, message)) : UNKNOWN_MESSAGE;
}
