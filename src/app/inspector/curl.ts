import { parseIfJson } from '../../core/json.ts';
import type { Platform } from '../../core/platform.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import type { TraceCall } from '../../sim/trace/trace.ts';
import type { WireRequest } from '../../sim/world/wire.ts';

type SentCall = Pick<TraceCall, 'kind' | 'request' | 'payload' | 'jsonField'>;

/** The request as it was sent: a trace keeps its text apart. */
export function wholeRequest(
  platform: Platform,
  { kind, request, payload, jsonField }: SentCall,
): WireRequest {
  if (kind === 'typing' || kind === 'delete') return request;
  const field = jsonField ?? PLATFORM_ROWS[platform].api.textField;
  return {
    ...request,
    body: { ...request.body, [field]: jsonField ? parseIfJson(payload) : payload },
  };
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

/** A command for a POSIX shell that repeats the call against the real API. The shell fills in the token. */
export function toCurl(platform: Platform, call: SentCall): string {
  const { root, headers } = PLATFORM_ROWS[platform].api;
  const { method, path, body } = wholeRequest(platform, call);
  const data = ['-H "Content-Type: application/json"', `--data-raw ${shellWord(inertJson(body))}`];
  return [
    `curl -X ${shellWord(method)} "${root}"${shellWord(path)}`,
    ...headers.map((header) => `-H "${header}"`),
    ...(Object.keys(body).length > 0 ? data : []),
  ].join(' \\\n  ');
}
