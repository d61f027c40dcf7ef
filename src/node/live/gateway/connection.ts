import { WebSocket } from 'ws';
import { sleep, type Cancel, type Clock } from '../../../core/clock.ts';
import { objectOf, stringOf, numberOf, type JsonObject } from '../../../core/json.ts';
import { FILE_LIMIT, LIMITS } from '../../../core/limits.ts';
import { formatDuration } from '../../../core/units.ts';
import { parseMessage } from '../../server/server.ts';
import { version } from '../../version.ts';
import { GATEWAY_TOKEN_VARIABLE } from '../secrets.ts';

const PROTOCOLS = { minProtocol: 3, maxProtocol: 4 } as const;

/** By an error's detailed code, else by its code. */
const REFUSALS = new Map(
  Object.entries({
    AUTH_TOKEN_MISSING: `it needs its token. Set ${GATEWAY_TOKEN_VARIABLE}`,
    AUTH_TOKEN_MISMATCH: `the token is not its own. Check ${GATEWAY_TOKEN_VARIABLE}`,
    PROTOCOL_MISMATCH: `it speaks neither protocol ${PROTOCOLS.minProtocol} nor ${PROTOCOLS.maxProtocol}`,
    PAIRING_REQUIRED:
      'it wants a paired device, as it does from another machine. Run streamscope on its machine, or forward its port with ssh',
    CONTROL_UI_ORIGIN_NOT_ALLOWED:
      'it saw an Origin header that it does not allow. Connect to it directly, not through a proxy',
    MISSING_SCOPE: `this connection lacks the scope operator.write. Check ${GATEWAY_TOKEN_VARIABLE}`,
    UNAVAILABLE: 'it is not available, and may still be starting',
  }),
);

/** A response with `ok: false`, in plain words. */
class GatewayRefusal extends Error {
  /** Given while the gateway is starting. */
  readonly retryAfterMs: unknown;

  constructor(error: unknown) {
    const { code, message, details, retryAfterMs } = objectOf(error);
    const words = REFUSALS.get(stringOf(objectOf(details).code)) ?? REFUSALS.get(stringOf(code));
    const said = stringOf(message) || stringOf(code);
    super(`The gateway refused: ${words ? `${words}. It said: ${said}` : said}`);
    this.retryAfterMs = retryAfterMs;
  }
}

const HANDSHAKE_MS = 15_000;
const USUAL_TICK_MS = 30_000;
const SILENT_CLOSE_CODE = 4000;
const STARTUP_TRIES = 10;

export interface GatewayAddress {
  url: URL;
  token: string | undefined;
}

interface GatewayListener {
  event?(name: unknown, payload: JsonObject): void;
  lost?(why: Error): void;
}

/** On loopback, this client and mode keep their scopes without a paired device. */
function connectParams(token: string | undefined): JsonObject {
  return {
    ...PROTOCOLS,
    client: {
      id: 'gateway-client',
      mode: 'backend',
      version: version(),
      platform: process.platform,
    },
    role: 'operator',
    scopes: ['operator.read', 'operator.write'],
    caps: ['tool-events'],
    auth: token ? { token } : undefined,
  };
}

/** One WebSocket to an OpenClaw gateway. */
export class GatewayConnection {
  readonly #socket: WebSocket;
  readonly #clock: Clock;
  readonly #listeners = new Set<GatewayListener>();
  readonly #requests = new Map<
    unknown,
    { resolve(payload: JsonObject): void; reject(why: Error): void }
  >();
  #lastId = 0;
  #patienceMs = HANDSHAKE_MS;
  #cancelWatch: Cancel | undefined;
  #loss: Error | undefined;

  /** Waits for a gateway that is still starting. Rejects with the cause in plain words. */
  static async open(address: GatewayAddress, clock: Clock): Promise<GatewayConnection> {
    for (let tries = 1; ; tries++) {
      const connection = new GatewayConnection(address.url, clock);
      try {
        await connection.#shakeHands(address.token);
        return connection;
      } catch (error) {
        connection.close();
        const waitMs = error instanceof GatewayRefusal ? numberOf(error.retryAfterMs) : undefined;
        if (waitMs === undefined || tries === STARTUP_TRIES) throw error;
        await sleep(clock, Math.min(waitMs, HANDSHAKE_MS));
      }
    }
  }

  private constructor(url: URL, clock: Clock) {
    this.#clock = clock;
    // One frame a turn, so that whoever awaits a response has it before the events that follow it.
    this.#socket = new WebSocket(url, {
      allowSynchronousEvents: false,
      maxPayload: LIMITS.fileBytes,
    })
      .on('message', (data) => this.#read(objectOf(parseMessage(data))))
      .on('error', ({ code, message }: NodeJS.ErrnoException) =>
        this.#lose(
          code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH'
            ? `The gateway sent a frame that is over the limit of ${FILE_LIMIT}.`
            : `The gateway at ${url.host} cannot be reached: ${message}.`,
        ),
      )
      .on('close', (code, reason) =>
        this.#lose(`The gateway closed the connection (${`${code} ${String(reason)}`.trim()}).`),
      );
    this.#watchForSilence();
  }

  get isLost(): boolean {
    return this.#loss !== undefined;
  }

  listen(listener: GatewayListener): Cancel {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  request(method: string, params: JsonObject): Promise<JsonObject> {
    if (this.#loss) return Promise.reject(this.#loss);
    const id = String(++this.#lastId);
    this.#socket.send(JSON.stringify({ type: 'req', id, method, params }));
    return new Promise((resolve, reject) => this.#requests.set(id, { resolve, reject }));
  }

  close(): void {
    this.#cancelWatch?.();
    this.#socket.terminate();
  }

  async #shakeHands(token: string | undefined): Promise<void> {
    await new Promise<void>((resolve, lost) =>
      this.listen({ event: (name) => name === 'connect.challenge' && resolve(), lost }),
    );
    const { policy } = await this.request('connect', connectParams(token));
    this.#patienceMs = 2 * (numberOf(objectOf(policy).tickIntervalMs) ?? USUAL_TICK_MS);
    this.#watchForSilence();
  }

  #read({ type, id, ok, event, payload, error }: JsonObject): void {
    if (this.#loss) return;
    this.#watchForSilence();
    if (type === 'event') {
      for (const listener of this.#listeners) listener.event?.(event, objectOf(payload));
    } else if (type === 'res') {
      const request = this.#requests.get(id);
      this.#requests.delete(id);
      if (ok === true) request?.resolve(objectOf(payload));
      else request?.reject(new GatewayRefusal(error));
    }
  }

  /** A gateway sends ticks, so two intervals without any frame mean that it is gone. */
  #watchForSilence(): void {
    this.#cancelWatch?.();
    this.#cancelWatch = this.#clock.at(this.#clock.now() + this.#patienceMs, () => {
      this.#lose(`The gateway has been silent for ${formatDuration(this.#patienceMs)}.`);
      this.#socket.close(SILENT_CLOSE_CODE, 'tick timeout');
    });
  }

  #lose(why: string): void {
    if (this.#loss) return;
    this.#loss = new Error(why);
    this.#cancelWatch?.();
    for (const request of this.#requests.values()) request.reject(this.#loss);
    for (const listener of this.#listeners) listener.lost?.(this.#loss);
  }
}
