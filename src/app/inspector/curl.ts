import type { Platform } from '../../core/platform.ts';
import type { TraceCall } from '../../sim/trace/trace.ts';
import type { WireRequest } from '../../sim/world/wire.ts';

/** `root` and `headers` go in double quotes, where the shell fills in the token. */
const APIS: Record<Platform, { root: string; headers: string[]; textField: string }> = {
  telegram: {
    root: 'https://api.telegram.org/bot$TELEGRAM_BOT_TOKEN',
    headers: [],
    textField: 'text',
  },
  discord: {
    root: 'https://discord.com/api/v10',
    headers: ['Authorization: Bot $DISCORD_BOT_TOKEN'],
    textField: 'content',
  },
};

type SentCall = Pick<TraceCall, 'kind' | 'request' | 'payload'>;

/** The request as it was sent: a trace keeps its text apart. */
export function wholeRequest(
  platform: Platform,
  { kind, request, payload }: SentCall,
): WireRequest {
  if (kind === 'typing' || kind === 'delete') return request;
  return { ...request, body: { ...request.body, [APIS[platform].textField]: payload } };
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** JSON leaves DEL and the C1 controls raw, and a terminal would act on them. */
function inertJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /\p{Cc}/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A command for a POSIX shell that repeats the call against the real API. */
export function toCurl(platform: Platform, call: SentCall): string {
  const { root, headers } = APIS[platform];
  const { method, path, body } = wholeRequest(platform, call);
  const data = ['-H "Content-Type: application/json"', `--data-raw ${shellWord(inertJson(body))}`];
  return [
    `curl -X ${shellWord(method)} "${root}"${shellWord(path)}`,
    ...headers.map((header) => `-H "${header}"`),
    ...(Object.keys(body).length > 0 ? data : []),
  ].join(' \\\n  ');
}
