import type { Server } from 'node:http';
import { WebSocketServer, type RawData, type WebSocket } from 'ws';
import { tryParseJson } from '../../core/json.ts';
import { whyForeign } from './local-only.ts';

/** A page sends only prompts and short commands. */
const LARGEST_MESSAGE_BYTES = 1024 * 1024;

export type SocketHandlers = Readonly<Record<string, (socket: WebSocket) => void>>;

/** Undefined for a message that is not JSON. */
export function parseMessage(data: RawData): unknown {
  return Buffer.isBuffer(data) ? tryParseJson(data.toString()) : undefined;
}

/** Accepts WebSockets on the given paths, from the server's own page alone. */
export function serveSockets(http: Server, handlers: SocketHandlers): WebSocketServer {
  const sockets = new WebSocketServer({
    server: http,
    maxPayload: LARGEST_MESSAGE_BYTES,
    verifyClient({ req }, answer) {
      if (whyForeign(req)) answer(false, 403);
      else answer(Object.hasOwn(handlers, req.url ?? ''), 404);
    },
  });
  sockets.on('connection', (socket, request) => {
    socket.on('error', () => socket.terminate());
    handlers[request.url ?? '']?.(socket);
  });
  return sockets;
}
