import { objectOf } from '../../../core/json.ts';
import { CALL_KINDS } from '../../../core/settings/world.ts';
import { isFleeting } from '../../../core/stream/transport.ts';
import { lengthOf } from '../../../sim/world/chat.ts';
import type { Answer, Mock, MockCall, MockParts, MockRow, Plan } from '../../../sim/world/mock.ts';
import { asSent, type WireRequest, type Wire } from '../../../sim/world/wire.ts';
import { telegramApiOver } from '../bot-clients.ts';
import { telegramTransport, type TelegramApi } from '../transport.ts';
import { badRequest, failure, tooManyRequests } from './answers.ts';
import { FAULT_ANSWERS, supergroupIdOf } from './faults.ts';
import { BOT_LIMIT, TYPING_MS, GROUP_LIMITS, PRIVATE_LIMITS } from './limits.ts';
import { hasMarkup, receive, receiveTelegramText, shownIfAccepted } from './markup/receive.ts';
import { CREATE_TOPIC, createTopic, METHODS, type TelegramState } from './methods.ts';
import { readParameters, readText } from './parameters.ts';
import { readRich, receiveRichMessage, richPayloadOf } from './rich/receive.ts';

const FIRST_MESSAGE_ID = 101;
const MARKUP_REFUSAL = badRequest("can't parse entities: Unclosed start tag at byte offset 0");
const RICH_REFUSAL = badRequest('RICH_MESSAGE_TOO_LARGE');

function createMock(parts: MockParts): Mock {
  const receiveText = parts.remember(
    receiveTelegramText,
    ({ text, ...how }) => JSON.stringify(how) + text,
  );
  const state: TelegramState = {
    nextMessageId: FIRST_MESSAGE_ID,
    userMessageIds: new Set(),
    topicIds: new Set(),
    receiveText,
    receiveRich: parts.remember(receiveRichMessage, ({ json, isDraft }) => isDraft + json),
    ...parts,
  };
  /** The first chat that a call names is the only one there is. */
  let chatId: number | undefined;

  function read(request: WireRequest): MockCall | Answer {
    if (request.path.toLowerCase() === CREATE_TOPIC) return createTopic(state, request.body);
    const method = METHODS.get(request.path.toLowerCase());
    if (!method) return failure(404, 'Not Found: method not found');
    const { text, rich_message, ...body } = request.body;
    const { kind } = method;
    const isRich = /rich/i.test(request.path) || (kind === 'edit' && !!rich_message);
    const payload = isRich ? richPayloadOf(rich_message) : readText(text);
    const rest = { ...request, body };
    const given = readParameters(body);
    if (typeof given === 'string') return { kind, payload, rest, check: () => badRequest(given) };

    const { chat_id, message_id, parse_mode, entities } = given;
    const needsMessage = kind === 'edit' || kind === 'delete';
    chatId ??= chat_id;
    const check = (): Plan | Answer => {
      if (chat_id === undefined) return badRequest('chat_id is empty');
      const isKnown = chat_id === chatId || chat_id === supergroupIdOf(chatId);
      if (!isKnown || chat_id === 0) return badRequest('chat not found');
      return method.check(state, { text: payload, ...given, chat_id, isRich, body });
    };
    const isMarkedUp = payload !== '' && (hasMarkup(parse_mode) || !!entities?.length);
    return {
      kind,
      payload,
      rest,
      check,
      messageId: needsMessage ? message_id : undefined,
      jsonField: isRich ? 'rich_message' : undefined,
      markupRefusal: isRich ? RICH_REFUSAL : isMarkedUp ? MARKUP_REFUSAL : undefined,
    };
  }

  return {
    read,
    observe: ({ message }) => state.userMessageIds.add(Number(objectOf(message).message_id)),
    measuredLimits: () => (chatId !== undefined && chatId < 0 ? GROUP_LIMITS : PRIVATE_LIMITS),
    // Telegram subtracts whole-second timestamps, so a wait can be up to a second too short.
    waitFor: (budget, now) =>
      Math.max(
        Math.floor(budget.refillsAt(now) / 1000) - Math.floor(now / 1000),
        budget.limit.shortestWaitSeconds ?? 1,
      ),
    patienceSeconds: (kind) => (kind === 'typing' || kind === 'draft' ? 2 : 8),
    flood: tooManyRequests,
    serverError: () => failure(502, 'Bad Gateway'),
    limitHeaders: () => ({}),
  };
}

/** A stand-in for grammY: it turns calls into wire requests, and refusals into grammY's errors. */
function telegramClient(wire: Wire): TelegramApi {
  return telegramApiOver(async (method, body, signal) => {
    const response = await wire({ method: 'POST', path: `/${method}`, body: asSent(body) }, signal);
    if (response.status === 200) return objectOf(response.body).result;
    throw Object.assign(new Error(`Call to '${method}' failed`), response.body);
  });
}

/** What most bots do first, faults included. */
function naiveHtml(markdown: string): string {
  return markdown
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/```\w*\n([^]*?)```/g, '<pre>$1</pre>')
    .replace(/`([^`\n]+)`/g, '<code>$1</code>')
    .replace(/\*\*([^*\n]+)\*\*/g, '<b>$1</b>')
    .replace(/^#{1,6} (.+)$/gm, '<b>$1</b>')
    .replace(/\[([^[\]\n]+)\]\(([^\s()]+)\)/g, '<a href="$2">$1</a>');
}

export const TELEGRAM_MOCK: MockRow = {
  create: createMock,
  connect: (wire, chatId, replyKey, options) =>
    telegramTransport(telegramClient(wire), chatId, { ...options, replyKey }),
  measuredLimits: (chat) => (chat === 'group' ? GROUP_LIMITS : PRIVATE_LIMITS),
  botLimit: BOT_LIMIT,
  faults: FAULT_ANSWERS,
  heldBy: (kind) => (isFleeting(kind) ? CALL_KINDS.filter(isFleeting) : CALL_KINDS),
  hasLimitHeaders: false,
  typingMs: TYPING_MS,
  read: (text, dialect) =>
    dialect ? readRich(text) : receive({ text, parseMode: 'HTML', method: 'send' }),
  contentOf({ payload, plain, dialect }) {
    if (dialect) return receiveRichMessage({ json: payload, isDraft: true }).message;
    const { text, entities } = shownIfAccepted(payload, plain ? undefined : 'HTML');
    return { text, entities, payload, length: lengthOf(text) };
  },
  acceptsAnyMarkup: false,
  foldsToolOutput: false,
  naiveMarkup: naiveHtml,
};
