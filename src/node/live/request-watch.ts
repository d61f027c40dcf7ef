import type { Cancel, Clock } from '../../core/clock.ts';
import { messageOf } from '../../core/input-error.ts';
import { formatDuration } from '../../core/units.ts';

/** A shorter silence is usual, and not worth a word. */
const QUIET_MS = 5000;
/** Our own choice. A stream that is alive sends pings while the model thinks. */
const LONGEST_SILENCE_MS = 120_000;
const TICK_MS = 1000;

/** The SDK's default: the request, and two retries. */
export const ATTEMPTS = 3;

/** The innermost cause, which is the one that names the fault, as `ECONNREFUSED` does. */
export function rootCauseOf(error: unknown): string {
  if (error instanceof AggregateError) return rootCauseOf(error.errors[0]);
  return error instanceof Error && error.cause ? rootCauseOf(error.cause) : messageOf(error);
}

/** The statuses that Anthropic's SDK retries. */
function isRetried(status: number): boolean {
  return [408, 409, 429].includes(status) || status >= 500;
}

/**
 * The SDK waits and retries without a word. As its `fetch`, this tells of each wait as it happens,
 * and ends a request that stays silent, which the SDK would send twice more.
 */
export class RequestWatch {
  readonly #clock: Clock;
  readonly #tell: (news: string | undefined) => void;
  readonly #silence = new AbortController();
  /** Fires once the API has been silent for too long. Its reason is a sentence. */
  readonly signal: AbortSignal = this.#silence.signal;
  #attempts = 0;
  #news: string | undefined;
  #cancelTick: Cancel | undefined;

  constructor(clock: Clock, tell: (news: string | undefined) => void) {
    this.#clock = clock;
    this.#tell = tell;
  }

  readonly fetch: typeof fetch = async (...request) => {
    this.#attempts += 1;
    this.#countSilence();
    const response = await fetch(...request).catch((error: unknown) => {
      this.#failed(`The Messages API cannot be reached (${rootCauseOf(error)}).`);
      throw error;
    });
    if (isRetried(response.status)) {
      const seconds = Number(response.headers.get('retry-after'));
      const wait = seconds > 0 ? ` and asked for a wait of ${formatDuration(seconds * 1000)}` : '';
      this.#failed(`The Messages API answered ${response.status}${wait}.`);
      return response;
    }
    const heard = new TransformStream<Uint8Array, Uint8Array>({
      transform: (bytes, stream) => {
        this.#say(undefined);
        this.#countSilence();
        stream.enqueue(bytes);
      },
    });
    return new Response(response.body?.pipeThrough(heard), response);
  };

  stop(): void {
    this.#cancelTick?.();
    this.#say(undefined);
  }

  #say(news: string | undefined): void {
    if (news !== this.#news) this.#tell((this.#news = news));
  }

  #failed(cause: string): void {
    this.stop();
    if (this.#attempts >= ATTEMPTS || this.signal.aborted) return;
    this.#say(`${cause} The prompt is sent again: attempt ${this.#attempts + 1} of ${ATTEMPTS}.`);
  }

  #countSilence(silentMs = 0): void {
    this.#cancelTick?.();
    const silence = `The Messages API has sent nothing for ${formatDuration(silentMs)}`;
    if (silentMs >= LONGEST_SILENCE_MS) {
      return this.#silence.abort(`${silence}, so the request was ended.`);
    }
    if (silentMs >= QUIET_MS) {
      this.#say(`${silence}. The request is ended after ${formatDuration(LONGEST_SILENCE_MS)}.`);
    }
    this.#cancelTick = this.#clock.at(this.#clock.now() + TICK_MS, () =>
      this.#countSilence(silentMs + TICK_MS),
    );
  }
}
