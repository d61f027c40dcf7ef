import { composerOf } from '../chunk/reply-composer.ts';
import type { Clock } from '../clock.ts';
import type { PlatformRow } from '../platform.ts';
import type { Settings } from '../settings/schema.ts';
import { formatDuration } from '../units.ts';
import type { ContentDelta, ErrorDelta, FinalDelta, StreamDelta, ThinkingDelta } from './delta.ts';
import type { ReplyResult, StreamEvent } from './events.ts';
import { step, type MachineEvent } from './machine/machine.ts';
import { initialState, type Effect } from './machine/state.ts';
import { SharedChat, type ChatMember } from './shared-chat.ts';
import type { Call, CallOutcome, Transport } from './transport.ts';

/** Takes one reply's snapshots. Whatever comes after the first way of ending it is ignored. */
export interface StreamSender {
  onThinkingDelta(delta: ThinkingDelta): void;
  onContentDelta(delta: ContentDelta): void;
  /** Like the other ways of ending, resolves once the chat is complete or has been given up. */
  onFinal(delta: FinalDelta): Promise<ReplyResult>;
  onError(delta: ErrorDelta): Promise<ReplyResult>;
  /** `stopped` says that the stream ended by itself, with neither a `final` nor an `error`. */
  abort(ending?: 'aborted' | 'stopped'): Promise<ReplyResult>;
}

export interface SenderOptions {
  transport: Transport;
  clock: Clock;
  /** The row of the transport's platform. */
  row: PlatformRow;
  settings: Settings;
  /** Replies to the same chat must be given the same `SharedChat`. */
  chat?: SharedChat;
  /** Gets every delta, phase change, decision and call. If it throws, the reply is still delivered, and then rejects with that error. */
  onEvent?: (event: StreamEvent) => void;
}

/** Runs the streaming machine for one reply. It starts at once, with the typing action. */
export function createStreamSender(options: SenderOptions): StreamSender {
  const { transport, clock, row, onEvent, chat = new SharedChat(clock) } = options;
  const { platform, buttonSets = [] } = transport;
  const settings = options.settings[platform];
  const composer = composerOf(row, settings);
  const context = { platform: row, settings, buttonSets, composer };

  let reply = initialState(settings.strategy);
  let hookFailure: { error: unknown } | undefined;
  let finish: (result: ReplyResult) => void;
  const finished = new Promise<ReplyResult>((resolve) => (finish = resolve));
  const member: ChatMember = {
    isFinalizing: () => reply.phase === 'finalizing',
    wake: () => feed({ type: 'wake' }),
  };

  function feed(event: MachineEvent): void {
    const next = step({ reply, chat: chat.budget }, event, clock.now(), context);
    reply = next.reply;
    chat.budget = next.chat;
    next.effects.forEach(carryOut);
  }

  function carryOut(effect: Effect): void {
    if (effect.type === 'wake') return chat.wakeAt(effect.at);
    if (effect.type === 'event') return report(effect.event);
    // Typing takes no turn, or the reply that has waited longest would lose its place every 4 s.
    if (effect.call.kind !== 'typing') chat.queue(member);
    void performWithin(effect.timeoutMs, effect.call, options).then((outcome) => {
      feed({ type: 'outcome', outcome });
      chat.wakeAll();
    });
  }

  function report(event: StreamEvent): void {
    try {
      onEvent?.(event);
    } catch (error) {
      hookFailure ??= { error };
    }
    if (event.type !== 'done') return;
    chat.leave(member);
    finish(event.result);
  }

  function take(delta: StreamDelta): void {
    if (reply.ending) return;
    report({ type: 'delta', at: clock.now(), delta });
    feed({ type: 'delta', delta });
  }

  async function result(): Promise<ReplyResult> {
    const outcome = await finished;
    if (hookFailure) throw hookFailure.error;
    return outcome;
  }

  function endWith(delta: StreamDelta): Promise<ReplyResult> {
    take(delta);
    return result();
  }

  chat.queue(member);
  report({ type: 'start', at: clock.now(), platform, settings: options.settings });
  feed({ type: 'start' });
  return {
    onThinkingDelta: take,
    onContentDelta: take,
    onFinal: endWith,
    onError: endWith,
    abort(ending = 'aborted') {
      feed({ type: 'end', ending });
      return result();
    },
  };
}

function unanswered(description: string): CallOutcome {
  return { ok: false, failure: 'unknown', status: 0, description };
}

/** Makes a call and stops waiting for it after `timeoutMs`, when its outcome is unknown. */
export function performWithin(
  timeoutMs: number,
  call: Call,
  { transport, clock }: { transport: Transport; clock: Clock },
): Promise<CallOutcome> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    const cancel = clock.at(clock.now() + timeoutMs, () => {
      resolve(unanswered(`no response in ${formatDuration(timeoutMs)}`));
      controller.abort();
    });
    async function perform(): Promise<void> {
      try {
        resolve(await transport.perform(call, controller.signal));
      } catch {
        resolve(unanswered('the transport threw'));
      }
      cancel();
    }
    void perform();
  });
}
