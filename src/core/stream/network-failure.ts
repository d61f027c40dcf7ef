import * as v from 'valibot';
import type { CallFailure } from './transport.ts';

/** Node's codes for a connection that was never made, so that the call is certain not to have landed. */
const NEVER_CONNECTED = new Set([
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'UND_ERR_CONNECT_TIMEOUT',
]);

const coded = v.object({ code: v.string() });

/** grammY keeps the cause in `error`, and `fetch` in `cause`. */
function codeOf(error: unknown): string | undefined {
  if (v.is(coded, error)) return error.code;
  if (v.is(v.object({ error: coded }), error)) return error.error.code;
  return v.is(v.object({ cause: coded }), error) ? error.cause.code : undefined;
}

/** Gives the error's code and never its message, which may hold the URL and so the bot's token. */
export function networkFailure(error: unknown): CallFailure {
  const code = codeOf(error);
  return {
    ok: false,
    failure: code && NEVER_CONNECTED.has(code) ? 'transient' : 'unknown',
    status: 0,
    description: code ? `network error ${code}` : 'no response',
  };
}
