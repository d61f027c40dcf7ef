import type { IncomingMessage, ServerResponse } from 'node:http';
import { Busboy } from '@fastify/busboy';
import { InputError } from '../../core/input-error.ts';
import { DEEPEST_JSON, isObject, isTooDeep, parseIfJson } from '../../core/json.ts';
import type { WireApi } from '../../sim/world/server-row.ts';
import {
  InvalidJsonError,
  LIST_FIELD,
  TooLargeError,
  Upload,
  type WireRequest,
} from '../../sim/world/wire.ts';
import { readAtMost } from '../files.ts';

type Body = WireRequest['body'];

const FORM = /^(multipart\/form-data|application\/x-www-form-urlencoded)/i;

async function readBytes(
  stream: AsyncIterable<Uint8Array>,
  mostMegabytes: number,
): Promise<Buffer> {
  const bytes = await readAtMost(mostMegabytes * 1024 * 1024, stream);
  if (bytes) return bytes;
  throw new TooLargeError(`the request is over streamscope's limit of ${mostMegabytes} MB`);
}

/** Node's own reader refuses the multipart bodies that grammY writes. */
async function readForm(bytes: Buffer, type: string): Promise<object> {
  const fields = new Map<string, string | Upload>();
  const form = new Busboy({
    headers: { 'content-type': type },
    limits: { fieldSize: bytes.length },
  });
  form.on('field', (name, value) => fields.set(name, value));
  form.on('file', (name, file, fileName) => {
    file.on('end', () => fields.set(name, new Upload(fileName || name, file.bytesRead)));
    file.on('error', (error) => form.emit('error', error)).resume();
  });
  await new Promise((resolve, reject) => form.on('finish', resolve).on('error', reject).end(bytes));
  return Object.fromEntries(fields);
}

async function decode(bytes: Buffer, type: string, takesLists = false): Promise<object> {
  if (bytes.length === 0) return {};
  const isForm = FORM.test(type);
  const decoding = isForm ? readForm(bytes, type) : new Response(bytes).json();
  const fields: unknown = await decoding.catch(() => undefined);
  if (isObject(fields)) return fields;
  if (takesLists && Array.isArray(fields)) return { [LIST_FIELD]: fields };
  if (isForm) throw new InputError('the body is not a valid form');
  throw new InvalidJsonError('the body is not a JSON object');
}

function withJson(body: Body, jsonFields: readonly string[]): Body {
  for (const name of jsonFields) if (name in body) body[name] = parseIfJson(body[name]);
  if (isTooDeep(body)) {
    throw new InputError(`the body nests past streamscope's limit of ${DEEPEST_JSON} levels`);
  }
  return body;
}

/**
 * The parameters of the query and of a JSON, form or multipart body. Throws an `InputError` for a bad one.
 * It takes Node's request, since Hono's has no body with a GET, which the Bot API allows.
 */
export async function readRequest(
  request: IncomingMessage,
  mostMegabytes: number,
  { jsonFields = [], takesLists }: Partial<Pick<WireApi, 'jsonFields' | 'takesLists'>> = {},
): Promise<WireRequest> {
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
  // A destroyed request would take the refusal down with it.
  const stream = request.iterator({ destroyOnReturn: false });
  const bytes = await readBytes(stream, mostMegabytes).finally(() => request.resume());
  const fields = await decode(bytes, request.headers['content-type'] ?? '', takesLists);
  const body = withJson({ ...Object.fromEntries(searchParams), ...fields }, jsonFields);
  return { method: request.method ?? 'GET', path: pathname, body };
}

/** The same for a call that comes back as the body of a response. */
export async function readResponse(
  { body, headers }: Response,
  mostMegabytes: number,
  jsonFields: readonly string[],
): Promise<Body> {
  if (!body) return {};
  const bytes = await readBytes(body, mostMegabytes);
  return withJson({ ...(await decode(bytes, headers.get('content-type') ?? '')) }, jsonFields);
}

/** Fires once the caller is no longer waiting for this response. */
export function hangUpSignal(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  response.once('close', () => controller.abort());
  return controller.signal;
}
