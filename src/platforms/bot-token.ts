import { InputError } from '../core/input-error.ts';
import { isObject } from '../core/json.ts';

/** Stands in for a client library: the calls go through `fetch`. */
export interface BotToken {
  token: string;
  /** Another server than the platform's own, such as `streamscope serve`. */
  apiRoot?: string | undefined;
}

/** Only a plain object is one. A library's own `Bot` has a token too, but also an address of its own. */
export function isBotToken(client: unknown): client is BotToken {
  return (
    isObject(client) &&
    'token' in client &&
    [Object.prototype, null].includes(Object.getPrototypeOf(client)) &&
    !Object.values(client).some((value) => typeof value === 'function')
  );
}

/** The token without the line break that a file may end in, and the address without a closing slash. */
export function readBotToken(
  { token, apiRoot }: BotToken,
  ownRoot: string,
): { token: string; root: string } {
  const trimmed = typeof token === 'string' ? token.trim() : '';
  // The token goes into an address or a header, so the message must not repeat it.
  if (!/^[\w.:-]+$/.test(trimmed))
    throw new InputError('The token is missing, or is not a bot token.');
  const root = apiRoot || ownRoot;
  if (!URL.canParse(root) || !/^https?:\/\/[^?#]+$/i.test(root)) {
    throw new InputError(`apiRoot must be an address such as ${ownRoot}.`);
  }
  return { token: trimmed, root: root.endsWith('/') ? root.slice(0, -1) : root };
}
