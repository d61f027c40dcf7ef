/** What the servers use of Hono. The build bundles it into this file, so import its values from here. */

export { getRequestListener } from '@hono/node-server';
export { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
export { Hono } from 'hono';
export { streamSSE } from 'hono/streaming';
