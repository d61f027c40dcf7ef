import { isObject } from '../../core/json.ts';
import { BOT, failure } from '../../sim/world/discord-answers.ts';
import { routeOf } from '../../sim/world/discord-routes.ts';
import type { WireRequest, WireResponse } from '../../sim/world/wire.ts';
import type { Mocks } from './service.ts';
import type { WireApi } from './wire-route.ts';

const DIRECT_MESSAGES = 1;
/** Discord's JSON error codes for a request that is too large, and for a general error. */
const CODES = { 413: 40005, 400: 0 };

/** What a client looks up before it writes. */
function lookUp({ method, path }: WireRequest): object | undefined {
  if (method !== 'GET') return undefined;
  if (/^\/users\/(@|%40)me$/.test(path)) return { ...BOT, avatar: null };
  const [, id] = /^\/channels\/(\d+)$/.exec(path) ?? [];
  return id ? { id, type: DIRECT_MESSAGES, last_message_id: null, recipients: [] } : undefined;
}

export function discordApi(mocks: Mocks): WireApi {
  function notSimulated({ method, path }: WireRequest): WireResponse {
    // The paths of webhooks and interactions hold a token.
    const [route = ''] = path.split(/(?<=^\/(?:webhooks|interactions))\//);
    const name = `${method} ${route.replaceAll(/\d+/g, '{id}').slice(0, 100)}`;
    mocks.noteUnsimulated(name);
    return failure(404, 0, `404: Not Found: ${name} is not simulated by streamscope`).response;
  }

  return {
    prefix: /^\/api\/v10(?=\/)/,
    async answer(request, signal) {
      const found = lookUp(request);
      if (found) return { status: 200, headers: {}, body: found };
      const id = routeOf(request)?.channelId;
      if (!id) return notSimulated(request);
      const { payload_json: payload } = request.body;
      const body = isObject(payload) ? payload : request.body;
      const chat = mocks.chats.open({ platform: 'discord', id });
      const response = await chat.request({ ...request, body }, signal);
      // discord.py takes a 429 without this header for a ban by Cloudflare.
      return { ...response, headers: { ...response.headers, via: '1.1 streamscope' } };
    },
    refuse: (status, reason) => failure(status, CODES[status], reason).response,
  };
}
