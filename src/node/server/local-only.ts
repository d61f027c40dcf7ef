import type { IncomingMessage } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/**
 * Why a request must be refused, if it must. Listening on loopback keeps other machines out, but not
 * other web pages: a foreign Host is DNS rebinding, and a foreign Origin is a page calling across sites.
 */
export function whyForeign({ headers, method }: IncomingMessage): string | undefined {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) return 'This server answers only to 127.0.0.1 and localhost.';
  const isFromOtherPage = origin
    ? origin !== `http://${host}`
    : /^(cross|same)-site$/.test(headers['sec-fetch-site'] ?? '');
  const isFollowedLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  if (isFromOtherPage && !isFollowedLink) return 'This server answers only to its own page.';
  return undefined;
}
