import type { CallKind } from '../../../core/stream/transport.ts';
import type { RichText } from '../../../sim/rich-text.ts';
import type { WireRequest } from '../../../sim/world/wire.ts';

/** Which call a log speaks of, as far as it says. */
export interface CallName {
  /** `other` changes no message, as a poll for updates does not. */
  kind?: CallKind | 'other';
  /** The platform's own name for it. */
  method?: string;
  chat?: string;
  messageId?: string;
}

/** What one entry says of a call. A call is often sighted several times. */
export interface Sighting extends CallName {
  /**
   * `start`: it goes out. `answer`: its status, or its failure. `result`: what a success returned.
   * `header`: the wait of the 429 that is logged next. `exhausted`: the client will hold its next call.
   */
  stage: 'start' | 'answer' | 'result' | 'header' | 'exhausted';
  client?: string;
  status?: number;
  /** Seconds. */
  retryAfter?: number;
  /** The part of the entry that prints the request. */
  request?: string;
  /** Of a `start`: the client logs no successes, so a call with no logged failure is taken for one. */
  isSilentOnSuccess?: true;
}

/** A line that a client writes. Without a sighting, it is passed over, whatever else it quotes. */
export type ClientLine = [
  pattern: RegExp,
  read: (groups: Partial<Record<string, string>>) => Sighting | undefined,
];

/** How one platform's calls show in logs. */
export interface LogLines {
  clientLines: ClientLine[];
  /** A 429 in an error's words. It is global, and may have the group `seconds` or `ms`. */
  flood: RegExp;
  /** A call that got no response, in an error's words. */
  timeout: RegExp;
  /** The clients that an error's dump gives away. */
  clients: [RegExp, string][];
  /** The call that an error, its stack or its dump names. */
  callIn: (text: string) => CallName;
  /** Of the `method` of a JSON line in streamscope's own format, if it is this platform's. */
  callNamed(method: string): CallName | undefined;
  /** The chat that one of the bot's own lines speaks of. */
  chatIn(text: string): string | undefined;
  /** Without its text. */
  requestOf(call: CallName & { kind: CallKind; parseMode?: string }): WireRequest;
  /** What a reader sees of a text that was accepted. */
  show(text: string, parseMode: string | undefined): RichText;
  /** How to get a log of every call. */
  howToLogCalls: string;
}
