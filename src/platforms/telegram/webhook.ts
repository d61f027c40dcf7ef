import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { InputError } from '../../core/input-error.ts';
import { objectOf, type JsonObject } from '../../core/json.ts';

const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])$/;
const PROBE_EVERY_MS = 100;
/** A bot that listens first and registers afterwards gets this long to give its secret. */
const REGISTRATION_MS = 1000;
/** The Bot API server's own pauses: none after the first failure, then doubling to a minute or two. */
const LONGEST_RETRY_MS = 60_000;
const RESPONSE_MS = 60_000;

export type Update = JsonObject & { update_id: number };

interface Registration {
  url: string;
  secret: string;
}

interface Source {
  /** The updates that the bot has not taken, oldest first. */
  pending(): readonly Update[];
  onListening(): void;
  onTaken(update: Update, response: Response): Promise<void>;
}

function onLoopback(address: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isPlain = url?.protocol === 'http:' && url.username + url.password === '';
  return isPlain && LOOPBACK.test(url.hostname) ? url : undefined;
}

async function isOpen({ hostname, port }: URL): Promise<boolean> {
  const socket = connect({ host: hostname.replaceAll(/[[\]]/g, ''), port: Number(port || 80) });
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A chat's messages go one at a time. A press does not wait behind them, so Stop gets through. */
function laneOf({ message, update_id }: Update): string {
  return message ? `chat ${String(objectOf(objectOf(message).chat).id)}` : `update ${update_id}`;
}

/** Posts updates to a bot's own server. It only ever connects to loopback, and follows no redirect. */
export class Webhook {
  /** What the bot gave `setWebhook`. */
  registration: Registration | undefined;
  isListening = false;
  /** Names no more of an address than its origin, since the path often holds the token. */
  problem: string | undefined;

  readonly #closing: AbortSignal;
  readonly #source: Source;
  readonly #busyLanes = new Set<string>();
  #override: URL | undefined;
  #isProbing = false;

  constructor(closing: AbortSignal, source: Source) {
    this.#closing = closing;
    this.#source = source;
  }

  deliverTo(address: string): void {
    this.#override = onLoopback(address);
    if (!this.#override) {
      throw new InputError(
        'The webhook must be an http address on 127.0.0.1 or localhost, such as http://127.0.0.1:8443/hook.',
      );
    }
    void this.#probe();
  }

  register(registration: Registration | undefined): void {
    this.registration = registration;
    if (this.#override) return;
    this.isListening = false;
    this.problem =
      registration && !this.#target
        ? 'The bot registered a webhook that is not an http address on loopback. Give the address at which it listens with --webhook.'
        : undefined;
    void this.#probe();
  }

  /** Starts to deliver whatever is not yet on its way. */
  flush(): void {
    if (!this.isListening) return;
    for (const update of this.#source.pending()) {
      if (!this.#busyLanes.has(laneOf(update))) void this.#deliver(update);
    }
  }

  get #target(): URL | undefined {
    if (this.#closing.aborted) return undefined;
    return this.#override ?? onLoopback(this.registration?.url ?? '');
  }

  async #pause(ms: number): Promise<void> {
    await delay(ms, undefined, { signal: this.#closing }).catch(() => undefined);
  }

  /** A bot may register its webhook before it listens, or listen without ever registering. */
  async #probe(): Promise<void> {
    if (this.#isProbing) return;
    this.#isProbing = true;
    let graceMs = REGISTRATION_MS;
    for (let url; (url = this.#target); await this.#pause(PROBE_EVERY_MS)) {
      const isUp = await isOpen(url);
      if (url.href !== this.#target?.href) continue;
      this.problem = isUp ? undefined : `Nothing listens for the bot's webhook at ${url.origin}.`;
      this.isListening = isUp && (this.registration !== undefined || graceMs <= 0);
      if (this.isListening) break;
      if (isUp) graceMs -= PROBE_EVERY_MS;
    }
    this.#isProbing = false;
    if (this.isListening) this.#source.onListening();
    this.flush();
  }

  async #deliver(update: Update): Promise<void> {
    this.#busyLanes.add(laneOf(update));
    for (let failures = 0, url; (url = this.#target); failures++) {
      if (!this.#source.pending().includes(update) || (await this.#post(url, update))) break;
      await this.#pause(failures && Math.min(2 ** failures * 1000, LONGEST_RETRY_MS));
    }
    this.#busyLanes.delete(laneOf(update));
    if (this.#target) this.flush();
  }

  async #post(url: URL, update: Update): Promise<boolean> {
    const secret = this.registration?.secret;
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(secret && { 'x-telegram-bot-api-secret-token': secret }),
      },
      body: JSON.stringify(update),
      redirect: 'manual',
      signal: AbortSignal.any([this.#closing, AbortSignal.timeout(RESPONSE_MS)]),
    }).catch(() => undefined);
    if (response?.ok) {
      this.problem = undefined;
      void this.#source.onTaken(update, response);
      return true;
    }
    await response?.body?.cancel().catch(() => undefined);
    const outcome = response ? `answered with status ${response.status}` : 'did not answer';
    this.problem = `The bot's webhook at ${url.origin} ${outcome}.`;
    return false;
  }
}
