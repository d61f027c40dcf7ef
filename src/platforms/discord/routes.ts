import { numberOf, objectsOf, stringOf, type JsonObject } from '../../core/json.ts';
import { lengthOf } from '../../sim/world/chat.ts';
import type { Answer } from '../../sim/world/mock.ts';
import type { ApiHost } from '../../sim/world/server-row.ts';
import { LIST_FIELD, type WireRequest } from '../../sim/world/wire.ts';
import { CHAT_INPUT, type Events } from './events.ts';
import { GATEWAY_PATH, INTENTS } from './gateway.ts';
import {
  APPLICATION,
  directChannelOf,
  memberOf,
  PUBLIC_THREAD,
  threadOf,
  userOf,
} from './guild.ts';
import { BOT, failure, success } from './mock/answers.ts';
import { UNKNOWN_MESSAGE } from './mock/messages.ts';
import { checkLength, refuseField } from './mock/parameters.ts';

// The routes that write no message, and so are no call in a chat's trace.

const PRIVATE_THREAD = 12;
const LONGEST_THREAD_NAME = 100;
const LONGEST_DESCRIPTION = 100;
const MOST_THREADS = 1000;
/** Of one scope: 100 slash commands, and a few for the menus of users and messages. */
const MOST_COMMANDS = 130;
const COMMAND_NAME = /^[-_'\p{L}\p{N}\p{sc=Deva}\p{sc=Thai}]{1,32}$/u;

interface Call {
  /** The ids in the path, in order. */
  ids: string[];
  body: WireRequest['body'];
  origin: string;
}

type Route = (call: Call) => Answer;
type Routes = Record<string, Route>;

export function gatewayUrlOf(origin: string): string {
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
  const checkName = (name: unknown): Answer | undefined =>
    checkLength('name', lengthOf(stringOf(name)), LONGEST_THREAD_NAME);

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
  return checkLength(`${at}description`, lengthOf(stringOf(description)), LONGEST_DESCRIPTION);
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

/** By method and path, such as `GET /channels/{id}`. */
export function botRoutes(host: ApiHost, events: Events): Map<string, Route> {
  return new Map(
    Object.entries({
      ...lookUpRoutes(host, events),
      ...threadRoutes(host, events),
      ...commandRoutes(events),
    }),
  );
}
