import type { ServerResponse } from 'node:http';
import { InputError } from '../../core/input-error.ts';
import { NoResponseError } from '../../sim/world/waiting.ts';
import type { WireRequest, WireResponse } from '../../sim/world/wire.ts';
import { hangUpSignal, readRequest } from '../server/read-request.ts';
import { sendJson, type Route } from '../server/server.ts';

const LARGEST_REQUEST_MB = 1;

/** A platform's API. */
export interface WireApi {
  /** The start of its paths. It is cut from each, and a Telegram token with it. */
  prefix: RegExp;
  answer(request: WireRequest, signal: AbortSignal): WireResponse | Promise<WireResponse>;
  /** In the platform's own shape, so that its clients show the reason. */
  refuse(error: InputError): WireResponse;
}

function send(response: ServerResponse, { status, headers, body }: WireResponse): void {
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  if (body === undefined) response.writeHead(status).end();
  else sendJson(response, status, body);
}

export function wireRoute(api: WireApi): Route {
  return {
    path: api.prefix,
    async handle(incoming, response) {
      const signal = hangUpSignal(response);
      try {
        const request = await readRequest(incoming, LARGEST_REQUEST_MB);
        const path = request.path.replace(api.prefix, '');
        send(response, await api.answer({ ...request, path }, signal));
      } catch (error) {
        if (error instanceof NoResponseError) return void response.destroy();
        if (!(error instanceof InputError)) throw error;
        send(response, api.refuse(error));
      }
    },
  };
}
