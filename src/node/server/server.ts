import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { InputError, messageOf } from '../../core/input-error.ts';
import { causeOf } from '../read-text.ts';
import { whyForeign } from './local-only.ts';
import { serveSockets, type SocketHandlers } from './sockets.ts';

const APP_FOLDER = fileURLToPath(new URL('../../../dist', import.meta.url));
const USUAL_PORT = 4380;

export interface Route {
  /** Tested against the path, without the query. */
  path: RegExp;
  handle(request: IncomingMessage, response: ServerResponse): void | Promise<void>;
}

/** What one feature adds to the server. */
export interface Service {
  routes?: readonly Route[];
  sockets?: SocketHandlers;
}

interface LocalServer {
  /** Such as `http://127.0.0.1:4380`. */
  url: string;
  close(): Promise<void>;
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(text);
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function appRoute(): Route {
  const handle: Route['handle'] = existsSync(APP_FOLDER)
    ? sirv(APP_FOLDER, { etag: true, maxAge: 0 })
    : (_, response) => sendText(response, 404, 'The app is not built. Run: npm run build');
  return { path: /^/, handle };
}

async function listen(http: Server, port: number): Promise<void> {
  await once(http.listen(port, '127.0.0.1'), 'listening');
}

/** Serves the services, then the app, on loopback. Without a port it takes the usual one, or any that is free. */
export async function startServer(
  services: readonly Service[],
  port?: number,
): Promise<LocalServer> {
  const allRoutes = [...services.flatMap(({ routes = [] }) => routes), appRoute()];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = whyForeign(request);
    if (refusal) return sendText(response, 403, refusal);
    const [path = ''] = (request.url ?? '').split('?');
    response.setHeader('x-content-type-options', 'nosniff');
    // The one header that a page can read of its own response: it tells the app that a server is here.
    response.setHeader('server-timing', 'streamscope');
    await allRoutes.find((route) => route.path.test(path))?.handle(request, response);
  }

  const http = createServer((request, response) => {
    answer(request, response).catch((error: unknown) =>
      response.headersSent ? response.destroy() : sendText(response, 500, messageOf(error)),
    );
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
      for (const client of clients) client.terminate();
      http.close().closeAllConnections();
      await once(http, 'close');
    },
  };
}
