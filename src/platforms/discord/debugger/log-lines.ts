import type { CallKind } from '../../../core/stream/transport.ts';
import type { CallName, ClientLine, LogLines } from '../../debugger/calls/sighting.ts';
import { parseDiscord } from '../mock/markup/parse.ts';

const VERBS: Partial<Record<string, CallKind>> = { POST: 'send', PATCH: 'edit', DELETE: 'delete' };
const VERB = 'GET|POST|PUT|PATCH|DELETE';

const IN_CHANNEL = /\/channels\/(\d{1,20}|:id)\/(messages|typing)(?:\/(\d{1,20}|:id))?(?![\w/])/;
/** The answer to a slash command. Its path holds a token, and names no channel. */
const BY_WEBHOOK = /\/webhooks\/[^/\s]+\/[^/\s]+(?:\/messages\/(\d{1,20}|@original|%40original))?/;

function routed(verb = '', url = ''): CallName {
  const [, chat, resource, messageId] = IN_CHANNEL.exec(url) ?? [];
  const hook = chat ? null : BY_WEBHOOK.exec(url);
  const kind = resource === 'typing' ? resource : (chat ?? hook) && VERBS[verb.toUpperCase()];
  const known = (id: string | undefined): string | undefined => (id === ':id' ? undefined : id);
  return { kind: kind || 'other', chat: known(chat), messageId: known(messageId ?? hook?.[1]) };
}

const REQUEST = String.raw`(?<verb>${VERB}) (?<url>https?:\S{1,2000})`;
const client = 'discord.py';

const CLIENT_LINES: ClientLine[] = [
  [
    new RegExp(String.raw`${REQUEST} has received (?<value>.*)`),
    ({ verb, url, value = '' }) => {
      const call = routed(verb, url);
      const messageId = call.messageId ?? /[{ ]'id': '(\d{1,20})'/.exec(topLevelOf(value))?.[1];
      return { stage: 'result', client, ...call, messageId };
    },
  ],
  [
    new RegExp(
      String.raw`${REQUEST}(?: with (?<request>.*))? has returned (?:status code )?(?<status>\d{3})\b`,
    ),
    ({ verb, url, request, status }) => ({
      stage: 'answer',
      client,
      ...routed(verb, url),
      status: Number(status),
      request,
    }),
  ],
  [
    new RegExp(
      String.raw`${REQUEST} responded with 429\. (?:Retrying in|Timeout of) (?<seconds>\d{1,9}(?:\.\d+)?)`,
    ),
    ({ verb, url, seconds }) => ({
      stage: 'answer',
      client,
      ...routed(verb, url),
      status: 429,
      retryAfter: Number(seconds),
    }),
  ],
  [/rate limit bucket \(.{0,200}\) has been exhausted/, () => ({ stage: 'exhausted' })],
  // What a user wrote may be anything, an error included.
  [/WebSocket Event: /, () => undefined],
];

/** A printed message without the objects inside it, whose ids are those of its author and the like. */
function topLevelOf(printed: string): string {
  let depth = 0;
  return printed.replace(/[{}]|[^{}]+/g, (part) => {
    depth += Number(part === '{') - Number(part === '}');
    return depth === 1 ? part : '';
  });
}

const ROUTES: Record<CallKind, [method: string, path: string]> = {
  send: ['POST', 'messages'],
  draft: ['POST', 'messages'],
  edit: ['PATCH', 'messages/'],
  delete: ['DELETE', 'messages/'],
  typing: ['POST', 'typing'],
};

export const DISCORD_LOG_LINES: LogLines = {
  clientLines: CLIENT_LINES,
  flood:
    /(?:Webhook ID \d+ is rate limited\. Retrying in|We are being rate limited\. Retrying in|Too many requests\. Retry in|You are being rate limited\.[^]{0,40}?retry_after\W{1,4}) ?(?<seconds>\d{1,9}(?:\.\d+)?)|(?:Encountered unexpected 429 rate limit|RateLimitError\[)[^]{0,4000}?retry ?after\W{1,9}(?<ms>\d{1,12})|HTTPException: 429 Too Many Requests/gi,
  timeout: /@discordjs\/rest[^]{0,2000}?UND_ERR_\w{0,20}TIMEOUT/,
  clients: [
    [/discord\.(?:errors|http|webhook)\b/, client],
    [/@discordjs|\[REST\b/, 'discord.js'],
  ],
  callIn(text) {
    const verb = new RegExp(String.raw`\b(?:${VERB})\b`).exec(text)?.[0];
    const url = (IN_CHANNEL.exec(text) ?? BY_WEBHOOK.exec(text))?.[0];
    return verb && url ? routed(verb, url) : { chat: IN_CHANNEL.exec(text)?.[1] };
  },
  callNamed(method) {
    const [, verb, url] = new RegExp(String.raw`^(${VERB}) (\S+)$`, 'i').exec(method) ?? [];
    return verb ? routed(verb, url) : undefined;
  },
  chatIn: (text) => /\bchannel[ _]?(?:id)?["']?[ :=]{1,3}["']?(\d{17,20})\b/i.exec(text)?.[1],
  requestOf({ kind, chat = '0', messageId = '0' }) {
    const [method, resource] = ROUTES[kind];
    const path = `/channels/${chat}/${resource}${resource.endsWith('/') ? messageId : ''}`;
    return { method, path, body: {} };
  },
  show: (text) => parseDiscord(text.trim()),
  howToLogCalls: 'discord.py logs every call at the DEBUG level of the logger discord.http.',
};
