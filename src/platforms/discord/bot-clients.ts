/** The clients that a Discord bot may have, each in the shape of discord.js's `REST`. */

import { InputError } from '../../core/input-error.ts';
import { numberOf, objectOf, stringOf, tryParseJson } from '../../core/json.ts';
import { isBotToken, readBotToken, type BotToken } from '../bot-token.ts';
import type { DiscordRest } from './transport.ts';

export type DiscordClient = DiscordRest | BotToken;

/** Discord may block a request whose user agent is not of this form. */
const USER_AGENT = 'DiscordBot (https://www.npmjs.com/package/streamscope, 1)';

/** An address may be the server's, its `/api` as discord.js takes it, or that with a version. */
function versioned(root: string): string {
  if (/\/v\d+$/.test(root)) return root;
  return new URL(root).pathname === '/' ? `${root}/api/v10` : `${root}/v10`;
}

/** A refusal in the shape of discord.js's errors. */
function errorOf({ status, headers }: Response, text: string): Error {
  const body = objectOf(tryParseJson(text));
  const error = new Error(stringOf(body.message) || `HTTP ${status}`);
  if (status !== 429)
    return Object.assign(error, { status, code: numberOf(body.code), rawError: body });
  // A ban by Discord's proxy has no JSON body.
  const seconds = numberOf(body.retry_after) ?? (Number(headers.get('retry-after')) || 1);
  return Object.assign(error, { retryAfter: seconds * 1000, global: body.global === true });
}

function throughFetch(bot: BotToken): DiscordRest {
  const { token, root } = readBotToken(bot, 'https://discord.com/api');
  const api = versioned(root);
  return {
    async queueRequest({ method, fullRoute, body, signal }) {
      const response = await fetch(api + fullRoute, {
        method,
        headers: {
          authorization: `Bot ${token}`,
          'user-agent': USER_AGENT,
          ...(body !== undefined && { 'content-type': 'application/json' }),
        },
        body: JSON.stringify(body),
        signal,
      });
      const text = await response.text();
      if (!response.ok) throw errorOf(response, text);
      return { headers: response.headers, json: () => Promise.resolve(tryParseJson(text)) };
    },
  };
}

/** Every call to a wrong client would look like an outage, and be retried for minutes. */
export function discordRestOf(client: DiscordClient): DiscordRest {
  if (typeof Object(client).queueRequest === 'function') return client as DiscordRest;
  if (isBotToken(client)) return throughFetch(client);
  throw new InputError(
    "The first argument is not a Discord client. It must be discord.js's client.rest, or {token}.",
  );
}
