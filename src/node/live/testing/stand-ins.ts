import { EventEmitter, on, once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';

export const SECRET = 'made-up-secret-0123456789';

/** Gives what is put in, in order, waiting if need be. */
function queue() {
  const emitter = new EventEmitter();
  const items = on(emitter, 'item');
  return {
    put: (item) => emitter.emit('item', item),
    next: async () => (await items.next()).value[0],
  };
}

/** A Messages API on loopback, which writes only what a test tells it to. */
export async function startApi() {
  const calls = queue();
  const server = createServer((request, response) => {
    const send = (type, rest = {}) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`);
    const answer = {
      headers: request.headers,
      closed: once(response, 'close'),
      say(text) {
        if (!response.headersSent) {
          response.writeHead(200, { 'content-type': 'text/event-stream' });
          send('message_start', { message: { id: 'msg', role: 'assistant', content: [] } });
          send('content_block_start', { index: 0, content_block: { type: 'text', text: '' } });
        }
        send('content_block_delta', { index: 0, delta: { type: 'text_delta', text } });
      },
      finish() {
        send('content_block_stop', { index: 0 });
        send('message_delta', { delta: { stop_reason: 'end_turn' } });
        send('message_stop');
        response.end();
      },
      breakOff: () => response.end(),
      refuse: (status, message, headers) =>
        response
          .writeHead(status, { 'content-type': 'application/json', ...headers })
          .end(JSON.stringify({ type: 'error', error: { message } })),
    };
    void json(request).then((body) => calls.put({ ...answer, body }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    env: {
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
      ANTHROPIC_API_KEY: SECRET,
    },
    nextCall: calls.next,
    close: () => server.close().closeAllConnections(),
  };
}

/** An OpenClaw gateway on loopback. It answers its first handshakes with `refusals`. */
export async function startGateway(refusals = []) {
  const requests = queue();
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket) => {
    const send = (frame) => socket.send(JSON.stringify(frame));
    const emit = (event, payload) => send({ type: 'event', event, payload });
    socket.on('message', (data) => {
      const { id, method, params } = JSON.parse(data);
      const runId = params.idempotencyKey;
      const error = method === 'connect' ? refusals.shift() : undefined;
      const payload = method === 'connect' ? { policy: { tickIntervalMs: 30_000 } } : { runId };
      send({ type: 'res', id, ok: !error, payload, error });
      requests.put({
        method,
        params,
        socket,
        emit,
        agent: (stream, content) => emit('agent', { runId, stream, data: content }),
        finish: () => emit('chat', { runId, state: 'final' }),
      });
    });
    emit('connect.challenge', { nonce: 'n', ts: 0 });
  });
  await once(server, 'listening');
  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    nextRequest: requests.next,
    close() {
      for (const client of server.clients) client.terminate();
      server.close();
    },
  };
}
