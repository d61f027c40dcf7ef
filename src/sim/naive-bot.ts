import type { Clock } from '../core/clock.ts';
import { detach } from '../core/text.ts';
import type { PlatformSettings } from '../core/settings/schema.ts';
import type { Decision, Phase, ReplyResult, StreamEvent } from '../core/stream/events.ts';
import { performWithin, type StreamSender } from '../core/stream/sender.ts';
import type { Call, MessageId, Transport } from '../core/stream/transport.ts';
import { formatDuration } from '../core/units.ts';

// What most bots do first. Its faults are the point: each is one that streamscope guards against.

function cutEvery(size: number, text: string): string[] {
  const count = Math.ceil(text.length / size);
  return Array.from({ length: count }, (_, index) => text.slice(index * size, (index + 1) * size));
}

interface NaiveBotOptions {
  transport: Transport;
  clock: Clock;
  settings: PlatformSettings;
  toMarkup: (markdown: string) => string;
  onEvent?: (event: StreamEvent) => void;
}

export function createNaiveSender(options: NaiveBotOptions): StreamSender {
  const { clock, settings, onEvent = () => {} } = options;
  const size = settings.chunk_size;
  const gapMs = 1000 / settings.edit_rate_limit;
  const messages: { id?: MessageId; payload: string }[] = [];
  let text = '';
  let sends = 0;
  let flushedAt = -Infinity;
  let flushing: Promise<void> | undefined;
  let isDropping = false;

  const decide = (decision: Omit<Decision, 'at'>): void =>
    onEvent({ type: 'decision', at: clock.now(), ...decision });
  const enter = (phase: Phase): void => onEvent({ type: 'phase', at: clock.now(), phase });

  async function put(chunk: number, payload: string): Promise<void> {
    const id = messages[chunk]?.id;
    const body = { payload, plain: false };
    const call: Call =
      id === undefined
        ? { kind: 'send', body, chunk, key: sends++ }
        : { kind: 'edit', messageId: id, body, chunk };
    const why = `Message ${chunk + 1} gets its part of the payload, which is cut every ${size} characters, even inside a word or a tag.`;
    decide({ kind: call.kind, why, setting: 'chunk_size', chunk });
    const outcome = await performWithin(settings.call_timeout_ms, call, options);
    messages[chunk] = { id: id ?? (outcome.ok ? outcome.messageId : undefined), payload };
    if (outcome.ok) return;
    decide({ kind: 'call_failed', why: `The error is logged and ignored: ${outcome.description}` });
  }

  async function flush(): Promise<void> {
    flushedAt = clock.now();
    const payloads = cutEvery(size, options.toMarkup(text));
    for (const [chunk, payload] of payloads.entries()) {
      if (payload !== messages[chunk]?.payload) await put(chunk, detach(payload));
    }
  }

  function onText({ content }: { content: string }): void {
    if (!text) enter('streaming');
    text = content;
    const wasDropping = isDropping;
    isDropping = flushing !== undefined || clock.now() < flushedAt + gapMs;
    if (!isDropping) flushing = flush().then(() => (flushing = undefined));
    else if (!wasDropping) {
      const why = `Text that comes within ${formatDuration(gapMs)} of an edit is passed over, and no timer is set to send it later.`;
      decide({ kind: 'skip', why, setting: 'edit_rate_limit' });
    }
  }

  async function end(ending: ReplyResult['ending']): Promise<ReplyResult> {
    await flushing;
    enter('idle');
    const messageIds = messages.flatMap(({ id }) => id ?? []);
    return {
      messageIds,
      text,
      answer: text,
      ending,
      undelivered: [],
      warnings: [],
      cuts: [],
      omitted: 0,
    };
  }

  enter('thinking');
  return {
    onThinkingDelta() {},
    onContentDelta: onText,
    onFinal(delta) {
      onText(delta);
      return end('final');
    },
    onError: () => end('error'),
    abort: (ending = 'aborted') => end(ending),
  };
}
