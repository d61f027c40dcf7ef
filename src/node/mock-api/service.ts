import { InputError } from '../../core/input-error.ts';
import type { Platform } from '../../core/platform.ts';
import type { SettingsInput } from '../../core/settings/schema.ts';
import { resolveSettings } from '../../library/settings/resolve.ts';
import { byPlatform, PLATFORMS } from '../../platforms/index.ts';
import { SERVERS } from '../../platforms/servers.ts';
import type { WireApi } from '../../sim/world/server-row.ts';
import { WATCH_PATH } from '../../sim/world/watch-protocol.ts';
import { NoResponseError, type WireResponse } from '../../sim/world/wire.ts';
import { RESPONSE_ALREADY_SENT } from '../server/hono.ts';
import { hangUpSignal, readRequest, readResponse } from '../server/read-request.ts';
import { Routes, type Service, type SocketHandlers } from '../server/server.ts';
import { Chats, type Mocks } from './chats.ts';
import { serveWatcher } from './watch.ts';

const LARGEST_REQUEST_MB = 1;
const MOST_NOTED = 10;

function toResponse({ status, headers, body }: WireResponse): Response {
  const init = { status, headers };
  return body === undefined ? new Response(null, init) : Response.json(body, init);
}

function routesOf(api: WireApi, onRequest: () => void): Routes {
  return new Routes().all('*', async ({ req, env }, next) => {
    if (!api.prefix.test(req.path)) return next();
    onRequest();
    const signal = hangUpSignal(env.outgoing);
    try {
      const request = await readRequest(env.incoming, LARGEST_REQUEST_MB, api);
      const path = request.path.replace(api.prefix, '');
      return toResponse(await api.answer({ ...request, path }, signal, new URL(req.url).origin));
    } catch (error) {
      if (error instanceof InputError) return toResponse(api.refuse(error));
      if (!(error instanceof NoResponseError)) throw error;
      env.outgoing.destroy();
      return RESPONSE_ALREADY_SENT;
    }
  });
}

interface MockApiOptions {
  settings: SettingsInput;
  /** The chat that the user will write in, for a platform that lists its chats when a bot logs in. */
  chatId?: string;
}

/** Answers as every platform, on the real clock, with the limits and faults of `settings`. */
export function mockApiService({ settings, chatId }: MockApiOptions): Service & Mocks {
  const chats = new Chats(resolveSettings(settings));
  const unsimulated = new Set<string>();
  const reached = new Set<Platform>();
  const closer = new AbortController();
  const apis: Record<Platform, WireApi> = byPlatform((_, platform) =>
    SERVERS[platform].create({
      chatId,
      closing: closer.signal,
      call: (id, request, signal) => chats.open({ platform, id }).request(request, signal),
      announce: (id, event) => chats.open({ platform, id }).announce(event),
      findMessage: (id, messageId) => chats.find({ platform, id })?.findMessage(messageId),
      readBody: (response) => readResponse(response, LARGEST_REQUEST_MB, apis[platform].jsonFields),
      noteUnsimulated(name) {
        if (unsimulated.size < MOST_NOTED) unsimulated.add(name);
      },
    }),
  );
  const inboxes = byPlatform((_, platform) => apis[platform].inbox);
  const mocks = { chats, unsimulated, reached, inboxes };
  const sockets: Record<string, SocketHandlers[string]> = {
    [WATCH_PATH]: (socket) => serveWatcher(socket, mocks),
  };
  for (const platform of PLATFORMS) {
    for (const [path, serve] of Object.entries(apis[platform].sockets ?? {})) {
      sockets[path] = (socket, url) => {
        reached.add(platform);
        serve(socket, url);
      };
    }
  }
  return {
    ...mocks,
    routes: PLATFORMS.map((platform) => routesOf(apis[platform], () => reached.add(platform))),
    sockets,
    close: () => closer.abort(),
  };
}
