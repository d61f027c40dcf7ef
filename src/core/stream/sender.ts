import { composerOf } from '../chunk/reply-composer.ts';
import type { Clock } from '../clock.ts';
import type { PlatformRow } from '../platform.ts';
import type { Settings } from '../settings/schema.ts';
import { formatDuration } from '../units.ts';
import { ENGLISH, type Words } from '../words.ts';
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
  /** Says that the source is alive, though it has nothing new to show. */
  keepAlive?(): void;
  /** Also resolves where the reply ends by itself, as it does when the source falls silent. */
  readonly finished?: Promise<ReplyResult>;
  /** Its notes' language, in which a source's tool activity is then written too. */
  readonly words?: Words;
}

export interface SenderOptions {
  transport: Transport;
  clock: Clock;
  /** The row of the transport's platform. */
  row: PlatformRow;
  settings: Settings;
  /** Replies to the same chat must be given the same `SharedChat`. */
  chat?: SharedChat;
  words?: Words;
  /** An abort stops only the source, and flood waits are still sat out. */
  waitsAfterAbort?: boolean;
  /** Gets every delta, phase change, decision and call. If it throws, the reply is still delivered, and then rejects with that error. */
  onEvent?: (event: StreamEvent) => unknown;
}

/** The streaming machine at work on one stretch of messages. */
export interface MachineRun {
  /** `first` is taken before any call is made. */
  start(first?: StreamDelta): void;
  take(delta: StreamDelta): void;
  end(ending: 'aborted' | 'stopped'): void;
  /** Finishes with this text, and with no note, footer or keyboard: the reply goes on elsewhere. */
  breakOff(delta: ContentDelta): void;
  readonly finished: Promise<ReplyResult>;
}

/** Carries out the machine's effects. `firstKey` is the key of the run's first send. */
export function createMachineRun(options: SenderOptions & { firstKey?: number }): MachineRun {
  const { transport, clock, onEvent, words = ENGLISH, chat = new SharedChat(clock) } = options;
  const { dropsRepeatedSends = options.row.dropsRepeatedSends } = transport;
  const row = { ...options.row, dropsRepeatedSends };
  const settings = options.settings[transport.platform];
  const composer = composerOf(row, settings, words);
  const context = {
    platform: row,
    settings,
    composer,
    words,
    // A keyboard may be chosen at the end.
    get buttonSets() {
      return transport.buttonSets ?? [];
    },
  };

  let reply = { ...initialState(settings.strategy), settledSends: options.firstKey ?? 0 };
  let finish: (result: ReplyResult) => void;
  const finished = new Promise<ReplyResult>((resolve) => (finish = resolve));
  const member: ChatMember = {
    isFinalizing: () => reply.phase === 'finalizing',
    wake: () => feed({ type: 'wake' }),
  };

  function feed(event: MachineEvent): void {
    const bot = chat.bot.budgetFor(chat, settings.calls_per_second);
    const next = step({ reply, chat: chat.budget, bot }, event, clock.now(), context);
    reply = next.reply;
    chat.budget = next.chat;
    next.effects.forEach(carryOut);
  }

  function carryOut(effect: Effect): void {
    if (effect.type === 'wake') return chat.wakeAt(effect.at);
    if (effect.type === 'queue')
      return chat.bot.queue(chat, effect.rank, settings.calls_per_second);
    if (effect.type === 'pause_bot') return chat.bot.pauseUntil(effect.until);
    if (effect.type === 'event') return report(effect.event);
    chat.bot.spend();
    // Typing takes no turn, or the reply that has waited longest would lose its place every 4 s.
    if (effect.call.kind !== 'typing') chat.queue(member);
    void performWithin(effect.timeoutMs, effect.call, options).then((outcome) => {
      feed({ type: 'outcome', outcome });
      chat.wakeAll();
    });
  }

  function report(event: StreamEvent): void {
    onEvent?.(event);
    if (event.type !== 'done') return;
    chat.leave(member);
    finish(event.result);
  }

  return {
    start(first) {
      chat.queue(member);
      feed({ type: 'start', first });
    },
    take: (delta) => feed({ type: 'delta', delta }),
    end: (ending) =>
      feed({ type: 'end', ending, endsWaits: ending === 'aborted' && !options.waitsAfterAbort }),
    breakOff: (delta) => feed({ type: 'break', delta }),
    finished,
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
        const outcome = await transport.perform(call, controller.signal);
        resolve(
          typeof outcome.ok === 'boolean' ? outcome : unanswered('the transport gave no outcome'),
        );
      } catch {
        resolve(unanswered('the transport threw'));
      }
      cancel();
    }
    void perform();
  });
}
