import { isObject, numberOf, objectOf, stringOf, tryParseJson } from '../../core/json.ts';
import type { JsonObject } from '../../core/json.ts';
import { utf8Length } from '../../core/text.ts';
import type { Socket } from '../../sim/world/server-row.ts';
import { APPLICATION, GUILD_ID } from './guild.ts';
import { BOT } from './mock/answers.ts';

export const GATEWAY_PATH = '/discord/gateway';

export const INTENTS = { Guilds: 1 << 0, GuildMessages: 1 << 9 };

const OP = {
  dispatch: 0,
  heartbeat: 1,
  identify: 2,
  resume: 6,
  requestMembers: 8,
  invalidSession: 9,
  hello: 10,
  heartbeatAck: 11,
};
/** Updates of presence and of voice state, and requests for sounds and channel details. */
const IGNORED_OPS = new Set([3, 4, 31, 43]);

const HEARTBEAT_MS = 41_250;
// Discord's own limits on what a client sends.
const LARGEST_FRAME_BYTES = 4096;
const MOST_FRAMES = 120;
const WINDOW_MS = 60_000;

/** discord.py and its forks wait 2 s for further servers before they run `on_ready`. */
const SLOW_TO_BE_READY = /discord\.py|pycord|nextcord|disnake/i;
/** Time for a bot's own handler of the ready event, after its library has called it. */
const READY_HANDLER_MS = 500;

interface Listener {
  guild(): JsonObject;
  /** The bot has had the time to get ready. */
  onReady(): void;
}

/** One connection. It sends plain JSON, which clients accept even where they asked for compression. */
export class Session {
  intents = 0;
  /** True from the time at which the bot is ready, until the connection closes. */
  isReady = false;

  readonly #socket: Socket;
  readonly #url: URL;
  readonly #listener: Listener;
  #isIdentified = false;
  #isClosed = false;
  #sequence = 0;
  #window = { start: 0, frames: 0 };
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(socket: Socket, url: URL, listener: Listener) {
    this.#socket = socket;
    this.#url = url;
    this.#listener = listener;
    socket.on('message', (data) => this.#receive(data.toString()));
    socket.on('close', () => this.#end());
    if (url.searchParams.get('encoding') === 'etf') this.#close(4002, 'Only JSON is simulated.');
    else this.#send(OP.hello, { heartbeat_interval: HEARTBEAT_MS });
  }

  /** Sends an event, if the bot asked for the intent that it belongs to. */
  dispatch(name: string, data: unknown, intent = 0): void {
    if (!this.#isIdentified || this.#isClosed || (this.intents & intent) !== intent) return;
    this.#socket.send(JSON.stringify({ op: OP.dispatch, t: name, s: ++this.#sequence, d: data }));
  }

  #send(op: number, d: unknown): void {
    this.#socket.send(JSON.stringify({ op, t: null, s: null, d }));
  }

  #end(): void {
    clearTimeout(this.#timer);
    this.#isClosed = true;
    this.isReady = false;
  }

  #close(code: number, reason: string): void {
    this.#end();
    this.#socket.close(code, reason);
  }

  #receive(text: string): void {
    if (this.#isClosed) return;
    if (Date.now() - this.#window.start >= WINDOW_MS)
      this.#window = { start: Date.now(), frames: 0 };
    if (++this.#window.frames > MOST_FRAMES) return this.#close(4008, 'Rate limited.');
    const frame = utf8Length(text) > LARGEST_FRAME_BYTES ? undefined : tryParseJson(text);
    if (!isObject(frame)) return this.#close(4002, 'Error while decoding payload.');

    const op = numberOf(frame.op) ?? -1;
    const data = objectOf(frame.d);
    if (op === OP.heartbeat) return this.#send(OP.heartbeatAck, null);
    if (op === OP.identify) return this.#identify(data);
    // No session outlives its connection, so the client identifies again.
    if (op === OP.resume) return this.#send(OP.invalidSession, false);
    if (op !== OP.requestMembers && !IGNORED_OPS.has(op))
      return this.#close(4001, 'Unknown opcode.');
    if (!this.#isIdentified) return this.#close(4003, 'Not authenticated.');
    if (op !== OP.requestMembers) return;
    this.dispatch('GUILD_MEMBERS_CHUNK', {
      guild_id: GUILD_ID,
      members: this.#listener.guild().members,
      chunk_index: 0,
      chunk_count: 1,
      nonce: stringOf(data.nonce) || undefined,
    });
  }

  #identify({ token, intents, properties }: JsonObject): void {
    if (this.#isIdentified) return this.#close(4005, 'Already authenticated.');
    if (!stringOf(token)) return this.#close(4004, 'Authentication failed.');
    if (!Number.isSafeInteger(intents)) return this.#close(4013, 'Invalid intent(s).');
    this.#isIdentified = true;
    this.intents = Number(intents);
    this.dispatch('READY', {
      v: 10,
      user: BOT,
      guilds: [{ id: GUILD_ID, unavailable: true }],
      private_channels: [],
      session_id: 'mock-session',
      resume_gateway_url: this.#url.origin + GATEWAY_PATH,
      shard: [0, 1],
      application: { id: APPLICATION.id, flags: APPLICATION.flags },
    });
    this.dispatch('GUILD_CREATE', this.#listener.guild(), INTENTS.Guilds);
    const isSlow = SLOW_TO_BE_READY.test(stringOf(objectOf(properties).browser));
    this.#timer = setTimeout(
      () => {
        this.isReady = true;
        this.#listener.onReady();
      },
      (isSlow ? 2000 : 0) + READY_HANDLER_MS,
    );
  }
}
