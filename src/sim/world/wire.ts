import { InputError } from '../../core/input-error.ts';

/** An HTTP request with its parameters decoded. */
export interface WireRequest {
  method: string;
  /** Telegram: `/sendMessage`. Discord: `/channels/1/messages`. Never holds a token. */
  path: string;
  body: Record<string, unknown>;
}

export interface WireResponse {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: unknown;
}

/** Carries a request to a mock. It rejects with a `NoResponseError` where no response comes. */
export type Wire = (request: WireRequest, signal?: AbortSignal) => Promise<WireResponse>;

/** A body that is a JSON list comes under this name, on a platform that takes one. */
export const LIST_FIELD = '[]';

/** A file in a multipart request. Its bytes are not kept. */
export class Upload {
  readonly name: string;
  readonly bytes: number;

  constructor(name: string, bytes: number) {
    this.name = name;
    this.bytes = bytes;
  }
}

export class NoResponseError extends Error {}
export class TooLargeError extends InputError {}
export class InvalidJsonError extends InputError {}

/** JSON leaves out what is undefined. */
export function asSent(body: unknown): Record<string, unknown> {
  const sent: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(body ?? {}))
    if (value !== undefined) sent[name] = value;
  return sent;
}
