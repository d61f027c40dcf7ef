import { isObject, objectOf } from '../../core/json.ts';
import type { WireApi, ServerRow, ApiHost } from '../../sim/world/server-row.ts';
import { InvalidJsonError, TooLargeError } from '../../sim/world/wire.ts';
import type { WireRequest, WireResponse } from '../../sim/world/wire.ts';
import { Events } from './events.ts';
import { GATEWAY_PATH, INTENTS } from './gateway.ts';
import { CHANNEL_ID, GUILD_ID, memberOf } from './guild.ts';
import { BOT, failure, NO_CONTENT } from './mock/answers.ts';
import { UNKNOWN_INTERACTION, UNKNOWN_WEBHOOK } from './mock/interactions.ts';
import { routeOf } from './mock/mock.ts';
import { botRoutes, gatewayUrlOf } from './routes.ts';

const INTERACTION_PATH = /^(\/(interactions|webhooks)\/\d+\/)([^/]+)(.*)$/;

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
  const routes = botRoutes(host, events);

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
    if (!interaction) return (isCallback ? UNKNOWN_INTERACTION : UNKNOWN_WEBHOOK).response;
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
