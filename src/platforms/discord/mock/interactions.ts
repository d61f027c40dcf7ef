import { objectOf, stringOf, type JsonObject } from '../../../core/json.ts';
import type { CallKind } from '../../../core/stream/transport.ts';
import { effect, isAnswer, type Answer, type Plan } from '../../../sim/world/mock.ts';
import type { WireRequest } from '../../../sim/world/wire.ts';
import { BLANK_MESSAGE, failure, NO_CONTENT, success } from './answers.ts';
import { TYPING_MS } from './limits.ts';
import {
  createMessage,
  deleteMessage,
  editMessage,
  nextId,
  UNKNOWN_MESSAGE,
  type DiscordState,
  type Request,
} from './messages.ts';
import { refuseField } from './parameters.ts';

/** A bot has this long to acknowledge an interaction, and its token then lasts 15 minutes. */
export const ACKNOWLEDGE_MS = 3000;
const TOKEN_MS = 15 * 60_000;

const REPLY = 4;
const DEFER_REPLY = 5;
const DEFER_UPDATE = 6;
const UPDATE = 7;
const MODAL = 9;
const LOADING = 1 << 7;

export const UNKNOWN_INTERACTION = failure(404, 10062, 'Unknown interaction');
export const UNKNOWN_WEBHOOK = failure(404, 10015, 'Unknown Webhook');
const ACKNOWLEDGED = failure(400, 40060, 'Interaction has already been acknowledged.');
const EXPIRED = failure(401, 50027, 'Invalid Webhook Token');

/** A slash command or a press of a button, and how far the bot has got with its answer. */
export interface Interaction {
  id: string;
  type: unknown;
  at: number;
  channelId: string;
  /** The message whose button was pressed. */
  pressedId: string | undefined;
  isAcknowledged: boolean;
  /** Discord's "is thinking…", which stands in for the response until the bot writes it. */
  loading?: JsonObject;
  /** The message that `@original` means. */
  originalId?: string;
}

export function interactionOf(event: JsonObject, at: number): Interaction {
  return {
    id: stringOf(event.id),
    type: event.type,
    at,
    channelId: stringOf(event.channel_id),
    pressedId: stringOf(objectOf(event.message).id) || undefined,
    isAcknowledged: false,
  };
}

/** What a request means, once its route is known. */
export interface Operation {
  kind: CallKind;
  channelId: string;
  messageId?: string | undefined;
  isUnmetered?: boolean;
  check(request: Request): Plan | Answer;
}

function afterwards(result: Plan | Answer, finish: (answer: Answer) => Answer): Plan | Answer {
  if (isAnswer(result)) return result;
  return { growth: result.growth, carryOut: (cause) => finish(result.carryOut(cause)) };
}

/** `POST /interactions/{id}/{token}/callback` */
export function readCallback(
  state: DiscordState,
  interaction: Interaction,
  { type, with_response: withResponse }: WireRequest['body'],
): Operation | Answer {
  const { channelId, pressedId } = interaction;
  const isLate = state.now() - interaction.at > ACKNOWLEDGE_MS;
  const refusal = (): Answer | undefined =>
    interaction.isAcknowledged ? ACKNOWLEDGED : isLate ? UNKNOWN_INTERACTION : undefined;

  function acknowledge(originalId: string | undefined): Answer {
    Object.assign(interaction, { isAcknowledged: true, originalId });
    if (!/^(true|1)$/i.test(String(withResponse))) return NO_CONTENT;
    const message = state.chat.find(originalId)?.wire ?? interaction.loading;
    return success({
      interaction: {
        id: interaction.id,
        type: interaction.type,
        response_message_id: message?.id,
        response_message_loading: interaction.loading !== undefined,
      },
      resource: { type, ...(type !== DEFER_UPDATE && { message }) },
    });
  }

  function writing(kind: CallKind, write: typeof createMessage): Operation {
    const messageId = kind === 'edit' ? pressedId : undefined;
    const finish = ({ messageId: id }: Answer): Answer => ({
      ...acknowledge(String(id)),
      messageId: id,
    });
    const check: Operation['check'] = (request) =>
      refusal() ?? afterwards(write(state, request), finish);
    return { kind, channelId, messageId, isUnmetered: true, check };
  }

  if (type === REPLY) return writing('send', createMessage);
  if (type === UPDATE && pressedId) return writing('edit', editMessage);
  if (type === DEFER_UPDATE && pressedId) return refusal() ?? acknowledge(pressedId);
  if (type === MODAL) return refusal() ?? acknowledge(undefined);
  if (type !== DEFER_REPLY) {
    return refuseField('type', 'BASE_TYPE_CHOICES: This interaction cannot be answered so.');
  }
  const defer: Plan = {
    growth: 0,
    carryOut(cause) {
      state.chat.showTyping(cause, TYPING_MS);
      const timestamp = new Date(state.epochMs + cause.at).toISOString();
      const id = nextId(state);
      interaction.loading = {
        ...BLANK_MESSAGE,
        id,
        channel_id: channelId,
        timestamp,
        flags: LOADING,
      };
      return acknowledge(undefined);
    },
  };
  return { kind: 'typing', channelId, isUnmetered: true, check: () => refusal() ?? defer };
}

/** `/webhooks/{application}/{token}`, and under it `/messages/{target}` */
export function readWebhookCall(
  state: DiscordState,
  interaction: Interaction,
  method: string,
  target: string | undefined,
): Operation | Answer {
  const { channelId, loading } = interaction;
  const isOriginal = target === '@original' || (target !== undefined && target === loading?.id);
  const messageId = isOriginal ? interaction.originalId : target;
  const refusal = (): Answer | undefined => {
    if (!interaction.isAcknowledged) return UNKNOWN_WEBHOOK;
    return state.now() - interaction.at > TOKEN_MS ? EXPIRED : undefined;
  };
  const operation = (kind: CallKind, check: Operation['check']): Operation => ({
    kind,
    channelId,
    messageId,
    check: (request) => refusal() ?? check(request),
  });

  if (method === 'GET') {
    const message = isOriginal && loading ? loading : state.chat.find(messageId)?.wire;
    return refusal() ?? (message ? success(message) : UNKNOWN_MESSAGE);
  }
  if (method === 'DELETE') {
    return operation('delete', (request) =>
      isOriginal && loading
        ? effect(NO_CONTENT, () => delete interaction.loading)
        : deleteMessage(state, request),
    );
  }
  // The first text after a deferral takes the place of "is thinking…", even that of a follow-up.
  const replaceLoading = (request: Request): Plan | Answer =>
    afterwards(createMessage(state, request, stringOf(interaction.loading?.id)), (answer) => {
      delete interaction.loading;
      interaction.originalId = String(answer.messageId);
      return answer;
    });
  if (method === 'POST') {
    return operation('send', (request) =>
      interaction.loading ? replaceLoading(request) : createMessage(state, request),
    );
  }
  return operation(isOriginal && loading ? 'send' : 'edit', (request) => {
    if (!isOriginal) return editMessage(state, request);
    if (interaction.loading) return replaceLoading(request);
    return editMessage(state, { ...request, messageId: interaction.originalId });
  });
}
