import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { fileURLToPath } from 'node:url';
import type { HttpBindings } from '@hono/node-server';
import { getRequestListener, Hono, RESPONSE_ALREADY_SENT } from './hono.ts';
import sirv from 'sirv';
import { WebSocketServer, type RawData, type WebSocket } from 'ws';
import { InputError, messageOf } from '../../core/input-error.ts';
import { tryParseJson } from '../../core/json.ts';
import { causeOf } from '../files.ts';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/**
 * Why a request must be refused, if it must. Listening on loopback keeps other machines out, but not
 * other web pages: a foreign Host is DNS rebinding, and a foreign Origin is a page calling across sites.
 */
function whyForeign({ headers, method }: IncomingMessage): string | undefined {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) return 'This server answers only to 127.0.0.1 and localhost.';
  const isFromOtherPage = origin
    ? origin !== `http://${host}`
    : /^(cross|same)-site$/.test(headers['sec-fetch-site'] ?? '');
  const isFollowedLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  if (isFromOtherPage && !isFollowedLink) return 'This server answers only to its own page.';
  return undefined;
}

/** A page sends only prompts and short commands. */
const LARGEST_MESSAGE_BYTES = 1024 * 1024;

export type SocketHandlers = Readonly<Record<string, (socket: WebSocket, url: URL) => void>>;

/** Undefined for a message that is not JSON. */
export function parseMessage(data: RawData): unknown {
  return Buffer.isBuffer(data) ? tryParseJson(data.toString()) : undefined;
}

/** A client may add a query, and a slash before it. */
function socketPathOf({ url = '' }: IncomingMessage): string {
  return url.replace(/\/?(\?.*)?$/s, '');
}

/** Accepts WebSockets on the given paths, from programs and from the server's own page. */
function serveSockets(http: Server, handlers: SocketHandlers): WebSocketServer {
  const sockets = new WebSocketServer({
    server: http,
    maxPayload: LARGEST_MESSAGE_BYTES,
    verifyClient({ req }, answer) {
      if (whyForeign(req)) answer(false, 403);
      else answer(Object.hasOwn(handlers, socketPathOf(req)), 404);
    },
  });
  sockets.on('connection', (socket, request) => {
    socket.on('error', () => socket.terminate());
    const address = `ws://${request.headers.host}${request.url}`;
    if (URL.canParse(address)) handlers[socketPathOf(request)]?.(socket, new URL(address));
    else socket.terminate();
  });
  return sockets;
}

export const APP_FOLDER = fileURLToPath(new URL('../../../dist', import.meta.url));
const USUAL_PORT = 4380;

/** Routes whose handlers can also reach Node's own request and response. */
export class Routes extends Hono<{ Bindings: HttpBindings }> {}

/** What one feature adds to the server. */
export interface Service {
  routes?: readonly Routes[];
  sockets?: SocketHandlers;
  /** Ends whatever it does by itself. */
  close?(): void;
}

interface LocalServer {
  /** Such as `http://127.0.0.1:4380`. */
  url: string;
  close(): Promise<void>;
}

function builtApp(): Routes {
  if (!existsSync(APP_FOLDER)) {
    return new Routes().all('*', (c) => c.text('The app is not built. Run: npm run build', 404));
  }
  const serveFile = sirv(APP_FOLDER, { etag: true, maxAge: 0 });
  return new Routes().all('*', ({ env }) => {
    serveFile(env.incoming, env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });
}

async function listen(http: Server, port: number): Promise<void> {
  await once(http.listen(port, '127.0.0.1'), 'listening');
}

/** Serves the services, then the app, on loopback. Without a port it takes the usual one, or any that is free. */
export async function startServer(
  services: readonly Service[],
  port?: number,
): Promise<LocalServer> {
  const app = new Routes().onError((error, c) => c.text(messageOf(error), 500));
  for (const routes of services.flatMap((service) => service.routes ?? [])) app.route('/', routes);
  app.route('/', builtApp());
  // The same process calls real APIs, so it keeps the real `Request` and `Response`.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });

  const http = createServer((request, response) => {
    const refusal = whyForeign(request);
    if (refusal) {
      response.writeHead(403, { 'content-type': 'text/plain; charset=utf-8' }).end(refusal);
      return;
    }
    response.setHeader('x-content-type-options', 'nosniff');
    // The one header that a page can read of its own response: it tells the app that a server is here.
    response.setHeader('server-timing', 'streamscope');
    void answer(request, response);
  });

  try {
    await listen(http, port ?? USUAL_PORT);
  } catch (error) {
    if (port !== undefined) throw new InputError(`Cannot use port ${port}: ${causeOf(error)}.`);
    await listen(http, 0);
  }

  const handlers = services.flatMap(({ sockets = {} }) => Object.entries(sockets));
  const { clients } = serveSockets(http, Object.fromEntries(handlers));
  const address = http.address();
  return {
    url: `http://127.0.0.1:${typeof address === 'object' ? address?.port : port}`,
    async close() {
      for (const service of services) service.close?.();
      for (const client of clients) client.terminate();
      http.close().closeAllConnections();
      await once(http, 'close');
    },
  };
}
