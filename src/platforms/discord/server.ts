import { isObject, numberOf, objectOf, objectsOf, stringOf } from '../../core/json.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Answer } from '../../sim/world/mock.ts';
import type { WireApi, ServerRow, ApiHost } from '../../sim/world/server-row.ts';
import {
  InvalidJsonError,
  LIST_FIELD,
  TooLargeError,
  type WireRequest,
  type WireResponse,
} from '../../sim/world/wire.ts';
import { CHAT_INPUT, Events } from './events.ts';
import { GATEWAY_PATH, INTENTS } from './gateway.ts';
import {
  APPLICATION,
  CHANNEL_ID,
  directChannelOf,
  GUILD_ID,
  memberOf,
  PUBLIC_THREAD,
  threadOf,
  userOf,
} from './guild.ts';
import { BOT, failure, NO_CONTENT, success } from './mock/answers.ts';
import { UNKNOWN_MESSAGE } from './mock/messages.ts';
import { routeOf } from './mock/mock.ts';
import { refuseField } from './mock/parameters.ts';

const PRIVATE_THREAD = 12;
const LONGEST_THREAD_NAME = 100;
const MOST_THREADS = 1000;
/** Of one scope: 100 slash commands, and a few for the menus of users and messages. */
const MOST_COMMANDS = 130;
const COMMAND_NAME = /^[-_'\p{L}\p{N}\p{sc=Deva}\p{sc=Thai}]{1,32}$/u;
const INTERACTION_PATH = /^(\/(interactions|webhooks)\/\d+\/)([^/]+)(.*)$/;

interface Call {
  /** The ids in the path, in order. */
  ids: string[];
  body: WireRequest['body'];
  origin: string;
}

/** By method and path. None of them is a call in a chat's trace. */
type Routes = Record<string, (call: Call) => Answer>;

function gatewayUrlOf(origin: string): string {
  return origin.replace(/^http/, 'ws') + GATEWAY_PATH;
}

/** What a client looks up when it logs in, and before it writes. */
function lookUpRoutes(host: ApiHost, events: Events): Routes {
  const gateway = ({ origin }: Call): Answer =>
    success({
      url: gatewayUrlOf(origin),
      shards: 1,
      session_start_limit: { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 1 },
    });
  return {
    'GET /gateway': gateway,
    'GET /gateway/bot': gateway,
    'GET /applications/@me': () => success(APPLICATION),
    'GET /oauth2/applications/@me': () => success(APPLICATION),
    'GET /users/@me': () => success(BOT),
    'GET /users/@me/guilds': () => success([events.guild]),
    'GET /users/{id}': ({ ids: [id = ''] }) => success(userOf(id)),
    'POST /users/@me/channels': ({ body }) =>
      success(directChannelOf(events.newId(), stringOf(body.recipient_id) || undefined)),
    'GET /guilds/{id}': () => success(events.guild),
    'GET /guilds/{id}/channels': () => success(events.guild.channels),
    'GET /guilds/{id}/members/{id}': ({ ids: [, id = ''] }) => success(memberOf(id)),
    'GET /guilds/{id}/threads/active': () =>
      success({ threads: [...events.threads.values()], members: [] }),
    'GET /channels/{id}': ({ ids: [id = ''] }) =>
      success(events.channelOf(id) ?? directChannelOf(id)),
    'GET /channels/{id}/messages': ({ ids: [id], body }) => {
      // A client pages on until it gets nothing, so every later page is empty.
      const own = [...events.userMessages.values()].filter(({ channel_id }) => channel_id === id);
      const newest = own.toReversed().slice(0, Number(body.limit) || 50);
      return success(body.before || body.after ? [] : newest);
    },
    'GET /channels/{id}/messages/{id}': ({ ids: [channelId = '', id = ''] }) => {
      const message = events.userMessages.get(id) ?? host.findMessage(events.chatOf(channelId), id);
      return message?.channel_id === channelId ? success(message) : UNKNOWN_MESSAGE;
    },
  };
}

function threadRoutes(host: ApiHost, events: Events): Routes {
  const { threads } = events;

  function checkName(name: unknown): Answer | undefined {
    const { length } = Array.from(stringOf(name));
    if (length >= 1 && length <= LONGEST_THREAD_NAME) return undefined;
    const words = `Must be between 1 and ${LONGEST_THREAD_NAME} in length.`;
    return refuseField('name', `BASE_TYPE_BAD_LENGTH: ${words}`);
  }

  /** A thread that starts from a message has that message's id. */
  function start({ ids: [parentId = '', messageId], body }: Call): Answer {
    const refusal = checkName(body.name);
    if (refusal) return refusal;
    if (threads.has(parentId)) {
      return failure(400, 50024, 'Cannot execute action on this channel type');
    }
    if (threads.size >= MOST_THREADS) {
      return failure(400, 160006, 'Maximum number of active threads reached');
    }
    if (messageId && threads.has(messageId)) {
      return failure(400, 160004, 'A thread has already been created for this message');
    }
    if (
      messageId &&
      !events.userMessages.has(messageId) &&
      !host.findMessage(parentId, messageId)
    ) {
      return UNKNOWN_MESSAGE;
    }
    const id = messageId ?? events.newId();
    const type = messageId ? PUBLIC_THREAD : (numberOf(body.type) ?? PRIVATE_THREAD);
    const thread = threadOf(id, parentId, stringOf(body.name), type);
    events.announce(parentId, 'THREAD_CREATE', { ...thread, newly_created: true }, INTENTS.Guilds);
    threads.set(id, thread);
    return success(thread, 201);
  }

  return {
    'POST /channels/{id}/threads': start,
    'POST /channels/{id}/messages/{id}/threads': start,
    'PATCH /channels/{id}': ({ ids: [id = ''], body }) => {
      const channel = events.channelOf(id) ?? directChannelOf(id);
      if (body.name === undefined) return success(channel);
      const refusal = checkName(body.name);
      const renamed = { ...channel, name: body.name };
      if (!refusal && threads.has(id)) threads.set(id, renamed);
      return refusal ?? success(renamed);
    },
  };
}

function checkCommand({ name, description, type }: JsonObject, at: string): Answer | undefined {
  if ((type ?? CHAT_INPUT) !== CHAT_INPUT) return undefined;
  if (!COMMAND_NAME.test(stringOf(name)) || name !== stringOf(name).toLowerCase()) {
    return refuseField(`${at}name`, 'APPLICATION_COMMAND_INVALID_NAME: Command name is invalid');
  }
  const { length } = Array.from(stringOf(description));
  if (length >= 1 && length <= 100) return undefined;
  const refusal = 'BASE_TYPE_BAD_LENGTH: Must be between 1 and 100 in length.';
  return refuseField(`${at}description`, refusal);
}

/** A bot registers its commands for every server or for one, and each scope is a list of its own. */
function commandRoutes(events: Events): Routes {
  const listOf = ({ ids: [, guildId] }: Call): JsonObject[] =>
    events.commands.filter(({ guild_id }) => guild_id === guildId);

  function store(call: Call, given: JsonObject[]): Answer | undefined {
    if (given.length > MOST_COMMANDS) {
      return failure(400, 30032, 'Maximum number of application commands reached');
    }
    const replaced = new Set(listOf(call));
    const stored = given.map((command) => ({
      id: events.newId(),
      description: '',
      default_member_permissions: null,
      ...command,
      type: command.type ?? CHAT_INPUT,
      application_id: BOT.id,
      guild_id: call.ids[1],
      version: '1',
    }));
    events.commands = [...events.commands.filter((command) => !replaced.has(command)), ...stored];
    events.flush();
    return undefined;
  }

  const routes: Routes = {
    GET: (call) => success(listOf(call)),
    PUT(call) {
      const given = objectsOf(call.body[LIST_FIELD]);
      const refusal = given.map((command, at) => checkCommand(command, `${at}.`)).find(Boolean);
      return refusal ?? store(call, given) ?? success(listOf(call));
    },
    POST(call) {
      const others = listOf(call).filter(({ name }) => name !== call.body.name);
      const refusal = checkCommand(call.body, '') ?? store(call, [...others, call.body]);
      return refusal ?? success(listOf(call).at(-1), 201);
    },
  };
  return Object.fromEntries(
    Object.entries(routes).flatMap(([method, route]) =>
      ['', '/guilds/{id}'].map((scope) => [`${method} /applications/{id}${scope}/commands`, route]),
    ),
  );
}

/** Reactions, pins and a thread's members. They succeed and change nothing that a trace shows. */
const ACCEPTED =
  /^(PUT|DELETE) \/channels\/\{id\}\/(messages\/\{id\}\/reactions|(messages\/)?pins\/|thread-members\/)/;

/** A multipart request holds its JSON in one field, and its files beside that. */
function bodyOf({ body }: WireRequest): WireRequest['body'] {
  const { payload_json: payload, ...rest } = body;
  return isObject(payload) ? { ...rest, ...payload } : body;
}

/** Discord's HTTP API and its gateway. Every token is the same bot. */
function createApi(host: ApiHost): WireApi {
  const events = new Events(host);
  const routes = new Map(
    Object.entries({
      ...lookUpRoutes(host, events),
      ...threadRoutes(host, events),
      ...commandRoutes(events),
    }),
  );

  async function callChannel(
    id: string,
    request: WireRequest,
    signal: AbortSignal,
  ): Promise<WireResponse> {
    const response = await host.call(events.chatOf(id), request, signal);
    // A bot hears its own messages too.
    if (request.method === 'POST' && response.status === 200 && events.channelOf(id)) {
      const { user: _, ...member } = memberOf(BOT.id);
      const message = { ...objectOf(response.body), guild_id: GUILD_ID, member };
      events.dispatch('MESSAGE_CREATE', message, INTENTS.GuildMessages);
    }
    return response;
  }

  async function callInteraction(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const [, start, kind, token = '', end] = INTERACTION_PATH.exec(request.path) ?? [];
    const interaction = events.interactions.get(token);
    const isCallback = kind === 'interactions';
    if (!interaction) {
      const [code, words] = isCallback
        ? [10062, 'Unknown interaction']
        : [10015, 'Unknown Webhook'];
      return failure(404, code, words).response;
    }
    const path = `${start}${interaction.id}${end}`;
    const response = await host.call(interaction.chatId, { ...request, path }, signal);
    if (isCallback && response.status < 300) interaction.isAnswered = true;
    return response;
  }

  function route(
    request: WireRequest,
    signal: AbortSignal,
    origin: string,
  ): WireResponse | Promise<WireResponse> {
    const { method, path, body } = request;
    if (INTERACTION_PATH.test(path)) return callInteraction(request, signal);
    const channelId = routeOf(request)?.channelId;
    if (channelId) return callChannel(channelId, request, signal);

    const id = /(?<=\/)\d+(?=\/|$)/g;
    // Whatever else is under these two may hold a token.
    const [shape = ''] = path.replaceAll(id, '{id}').split(/(?<=^\/(?:webhooks|interactions))\//);
    const name = `${method} ${shape.slice(0, 100)}`;
    const answer = routes.get(name)?.({ ids: path.match(id) ?? [], body, origin });
    if (answer) return answer.response;
    if (ACCEPTED.test(name)) return NO_CONTENT.response;
    host.noteUnsimulated(name);
    return failure(404, 0, `404: Not Found: ${name} is not simulated by streamscope`).response;
  }

  return {
    prefix: /^\/api\/v10(?=\/)/,
    jsonFields: ['payload_json'],
    takesLists: true,
    inbox: events,
    sockets: { [GATEWAY_PATH]: (socket, url) => events.connect(socket, url) },
    async answer(request, signal, origin) {
      const path = request.path.replaceAll('%40', '@');
      const response = await route({ ...request, path, body: bodyOf(request) }, signal, origin);
      // discord.py takes a 429 without this header for a ban by Cloudflare.
      return { ...response, headers: { ...response.headers, via: '1.1 streamscope' } };
    },
    refuse(error) {
      if (error instanceof TooLargeError) return failure(413, 40005, error.message).response;
      if (!(error instanceof InvalidJsonError)) return failure(400, 0, error.message).response;
      return failure(400, 50109, 'The request body contains invalid JSON.').response;
    },
  };
}

export const DISCORD_SERVER: ServerRow = {
  create: createApi,
  environment: (url) => ({
    DISCORD_API_ROOT: `${url}/api`,
    DISCORD_GATEWAY_URL: gatewayUrlOf(url),
    // Some clients read the bot's id from the first part of its token.
    DISCORD_BOT_TOKEN: `${btoa(BOT.id).replaceAll('=', '')}.made.up`,
  }),
  clientLines: [
    {
      client: 'discord.js',
      line: 'new Client({ intents, rest: { api: process.env.DISCORD_API_ROOT } })',
    },
    // Many discord.js bots register their commands through a second client.
    { client: "discord.js's REST", line: 'new REST({ api: process.env.DISCORD_API_ROOT })' },
    {
      client: 'discord.py',
      line: 'import os, yarl; discord.http.Route.BASE = os.environ["DISCORD_API_ROOT"] + "/v10"; discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])',
    },
  ],
  chatId: CHANNEL_ID,
};
