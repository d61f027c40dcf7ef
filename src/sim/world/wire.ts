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
