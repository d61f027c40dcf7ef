import type { InputError } from '../../core/input-error.ts';
import type { JsonObject } from '../../core/json.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import type { WireRequest, WireResponse } from './wire.ts';

/** How a mock is served over HTTP, to a bot in any language. */
export interface ServerRow {
  create(host: ApiHost): WireApi;
  /** The variables that point a bot at the server whose address is `url`. */
  environment(url: string): Record<string, string>;
  /** For each client library, the line that makes it use those variables. */
  clientLines: readonly { client: string; line: string }[];
  /** The chat that `check` uses, where a real client would not take the simulator's id. */
  chatId?: string;
}

/** What the local server does for a platform's API. */
export interface ApiHost {
  /** The chat that the user will write in, where the command line names one. */
  chatId: string | undefined;
  /** Fires when the server closes. */
  closing: AbortSignal;
  /** Passes a call to the mock of one chat, which exists from then on. */
  call(chatId: string, request: WireRequest, signal: AbortSignal): Promise<WireResponse>;
  /** Tells a chat's mock of an event that the bot is sent, so that later calls may refer to it. */
  announce(chatId: string, event: JsonObject): void;
  /** One of the bot's messages as the API last gave it, unless it is gone. */
  findMessage(chatId: string, id: MessageId): JsonObject | undefined;
  /** Reads a response's body as it would a request's, and throws an `InputError` for a bad one. */
  readBody(response: Response): Promise<WireRequest['body']>;
  /** Notes a method or a route that a bot asked for and that is not simulated. */
  noteUnsimulated(name: string): void;
}

/** The part of a WebSocket that a platform needs. */
export interface Socket {
  send(text: string): void;
  close(code: number, reason: string): void;
  on(event: 'message' | 'close', listener: (data: { toString(): string }) => void): unknown;
}

export interface WireApi {
  /** The start of its paths. It is cut from each, and any token with it. */
  prefix: RegExp;
  /** The parameters that a form or a query holds as JSON text. */
  jsonFields: readonly string[];
  /** Some of its routes take a JSON list as their whole body. */
  takesLists?: true;
  /** `origin` is the server's address as the bot knows it. */
  answer(
    request: WireRequest,
    signal: AbortSignal,
    origin: string,
  ): WireResponse | Promise<WireResponse>;
  /** In the platform's own shape, so that its clients show the reason. */
  refuse(error: InputError): WireResponse;
  /** By path. */
  sockets?: Record<string, (socket: Socket, url: URL) => void>;
  inbox: Inbox;
}

interface FromUser {
  chatId: string;
  /** The sender, for a bot that has an allow-list. */
  userId?: string;
}

export interface Prompt extends FromUser {
  text: string;
  /** Sends the text as the argument of this slash command. */
  command?: string;
}

export interface Press extends FromUser {
  messageId: MessageId;
  label: string;
}

/** The way in which what a user does reaches the bot. An id that cannot be right is an `InputError`. */
export interface Inbox {
  /** The bot polls, listens at its webhook, or holds a gateway session. */
  readonly isConnected: boolean;
  /** Called whenever the bot has shown that a prompt would reach it now. */
  onReady: (() => void) | undefined;
  /** Why something that the user did has not reached the bot, in a sentence. */
  readonly problem: string | undefined;
  /** Mentions the bot wherever a user would have to. The prompt waits for a bot that has not connected. */
  say(prompt: Prompt): void;
  /** False if the message has no such button that tells the bot of a press. */
  press(press: Press): boolean;
  /** Presses the platform's own Stop button under a draft. False if there is none. */
  stopDraft?(chat: { chatId: string }): boolean;
  /** Delivers to this address on loopback, whatever address the bot registers. */
  useWebhook?(url: string): void;
}
