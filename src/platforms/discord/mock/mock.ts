import * as v from 'valibot';
import { objectOf, stringOf, type JsonObject } from '../../../core/json.ts';
import { CALL_KINDS } from '../../../core/settings/world.ts';
import type { CallKind } from '../../../core/stream/transport.ts';
import { lengthOf } from '../../../sim/world/chat.ts';
import {
  effect,
  type Answer,
  type MockParts,
  type Plan,
  type MockCall,
  type Mock,
  type MockRow,
} from '../../../sim/world/mock.ts';
import { asSent, Upload, type WireRequest, type Wire } from '../../../sim/world/wire.ts';
import { discordTransport, type DiscordRest } from '../transport.ts';
import { failure, NO_CONTENT, limitHeaders, rateLimited } from './answers.ts';
import {
  interactionOf,
  readCallback,
  readWebhookCall,
  type Interaction,
  type Operation,
} from './interactions.ts';
import { FAULT_ANSWERS } from './faults.ts';
import { BOT_LIMIT, TYPING_MS, CHANNEL_LIMITS } from './limits.ts';
import { parseDiscord, readDiscord, shownOf } from './markup/parse.ts';
import {
  createMessage,
  deleteMessage,
  editMessage,
  type DiscordState,
  type Request,
} from './messages.ts';
import { readParameters } from './parameters.ts';

const NOT_FOUND = failure(404, 0, '404: Not Found');

interface Route {
  kind: CallKind;
  check(state: DiscordState, request: Request): Plan | Answer;
}

function triggerTyping({ chat }: DiscordState): Plan {
  return effect(NO_CONTENT, (cause) => chat.showTyping(cause, TYPING_MS));
}

/** By method and the path under `/channels/{id}`. */
const ROUTES = new Map<string, Route>([
  ['POST /messages', { kind: 'send', check: createMessage }],
  ['PATCH /messages/{id}', { kind: 'edit', check: editMessage }],
  ['DELETE /messages/{id}', { kind: 'delete', check: deleteMessage }],
  ['POST /typing', { kind: 'typing', check: triggerTyping }],
]);

const PATH = /^\/channels\/(\d{1,20})(\/\w+)(?:\/(\d+))?$/;
// The server puts an interaction's id where its token was, so that no token enters a trace.
const CALLBACK_PATH = /^\/interactions\/\d+\/(\d+)\/callback$/;
const WEBHOOK_PATH = /^\/webhooks\/\d+\/(\d+)(?:\/messages\/(\d+|@original))?$/;

/** Undefined where the request is for no simulated route of a channel. */
export function routeOf({
  method,
  path,
}: WireRequest): { route: Route; channelId: string; messageId: string | undefined } | undefined {
  const [, channelId, resource, messageId] = PATH.exec(path) ?? [];
  const route = ROUTES.get(`${method.toUpperCase()} ${resource}${messageId ? '/{id}' : ''}`);
  return route && channelId ? { route, channelId, messageId } : undefined;
}

/** A callback holds its message under `data`, and any files beside that. */
function unwrapped({ data, ...rest }: WireRequest['body']): WireRequest['body'] {
  const files = Object.entries(rest).filter(([, value]) => value instanceof Upload);
  return { ...objectOf(data), ...Object.fromEntries(files) };
}

function createMock(parts: MockParts): Mock {
  const state: DiscordState = {
    ids: 0,
    byNonce: new Map(),
    parts: new Map(),
    userMessages: new Map(),
    parse: parts.remember(parseDiscord, (text) => text),
    ...parts,
  };
  const interactions = new Map<string | undefined, Interaction>();
  /** The first channel that is named, and its threads. */
  const channels = new Set<string>();

  function observe({ t: name, d }: JsonObject): void {
    const event = objectOf(d);
    const id = stringOf(event.id);
    channels.add(stringOf(event.channel_id ?? event.parent_id));
    if (name === 'THREAD_CREATE') channels.add(id);
    if (name === 'MESSAGE_CREATE') state.userMessages.set(id, stringOf(event.channel_id));
    if (name === 'INTERACTION_CREATE') interactions.set(id, interactionOf(event, state.now()));
  }

  function operationOf(request: WireRequest): Operation | Answer {
    const found = routeOf(request);
    if (found) {
      const { route, channelId, messageId } = found;
      if (channels.size === 0) channels.add(channelId);
      return { kind: route.kind, channelId, messageId, check: (own) => route.check(state, own) };
    }
    const { method, path, body } = request;
    const answered = interactions.get(CALLBACK_PATH.exec(path)?.[1]);
    if (answered && method === 'POST') return readCallback(state, answered, body);
    const [, id, target] = WEBHOOK_PATH.exec(path) ?? [];
    const followed = interactions.get(id);
    const isRoute = target ? /^(GET|PATCH|DELETE)$/.test(method) : method === 'POST';
    return followed && isRoute ? readWebhookCall(state, followed, method, target) : NOT_FOUND;
  }

  function read(request: WireRequest): MockCall | Answer {
    const operation = operationOf(request);
    if ('response' in operation) return operation;
    const { kind, channelId, messageId, isUnmetered } = operation;
    const fields = CALLBACK_PATH.test(request.path) ? unwrapped(request.body) : request.body;
    const given = readParameters(fields);
    const check = (): Plan | Answer => {
      if (!channels.has(channelId)) return failure(404, 10003, 'Unknown Channel');
      return 'response' in given ? given : operation.check({ channelId, messageId, ...given });
    };
    const { content: _, ...body } = request.body;
    const payload = stringOf(fields.content);
    return { kind, payload, rest: { ...request, body }, messageId, isUnmetered, check };
  }

  return {
    read,
    observe,
    measuredLimits: () => CHANNEL_LIMITS,
    waitFor: (budget, now) => (budget.refillsAt(now) - now) / 1000,
    patienceSeconds: () => 0,
    flood: rateLimited,
    serverError: () => failure(500, 0, '500: Internal Server Error'),
    limitHeaders: (budgets, now) => limitHeaders(budgets, now, parts.epochMs),
  };
}

const rateLimitBody = v.object({ retry_after: v.number(), global: v.boolean() });

/** A stand-in for discord.js with `rejectOnRateLimit` and no retries: the machine decides. */
function discordClient(wire: Wire): DiscordRest {
  return {
    async queueRequest({ method, fullRoute, body, signal }) {
      const response = await wire({ method, path: fullRoute, body: asSent(body) }, signal);
      const { status, headers } = response;
      if (v.is(rateLimitBody, response.body)) {
        const retryAfter = response.body.retry_after * 1000;
        throw Object.assign(new Error('Rate limited'), {
          retryAfter,
          global: response.body.global,
        });
      }
      if (status >= 400)
        throw Object.assign(new Error(`HTTP ${status}`), response.body, {
          status,
          rawError: response.body,
        });
      return {
        headers: { get: (name) => headers[name] ?? null },
        json: () => Promise.resolve(response.body),
      };
    },
  };
}

export const DISCORD_MOCK: MockRow = {
  create: createMock,
  connect: (wire, chatId, replyKey, options) =>
    discordTransport(discordClient(wire), String(chatId), { ...options, replyKey }),
  measuredLimits: () => CHANNEL_LIMITS,
  botLimit: BOT_LIMIT,
  faults: FAULT_ANSWERS,
  // Each route has a limit of its own, and the clients hold back only the one that was refused.
  heldBy: (kind, refusal) => (refusal?.headers['x-ratelimit-global'] ? CALL_KINDS : [kind]),
  hasLimitHeaders: true,
  typingMs: TYPING_MS,
  read(payload) {
    const reading = readDiscord(payload);
    return { message: shownOf(reading), sourceRange: (range) => reading.sourceRange(range) };
  },
  contentOf: ({ payload }) => ({ ...parseDiscord(payload), payload, length: lengthOf(payload) }),
  acceptsAnyMarkup: true,
  foldsToolOutput: true,
  naiveMarkup: (markdown) => markdown,
};
