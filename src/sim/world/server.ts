import type { Clock } from '../../core/clock.ts';
import type { Fault, LastingFault } from '../../core/settings/world.ts';
import type { CallKind } from '../../core/stream/transport.ts';
import { formatDuration } from '../../core/units.ts';
import type { RunLog, TraceCall } from '../trace/trace.ts';
import type { Cause, Chat } from './chat.ts';
import { FAULT_SECONDS, isLasting } from './faults.ts';
import { Budget, limitsOf, type BotLimit } from './limits.ts';
import { isAnswer, type Answer, type MockCall, type Mock, type MockRow } from './mock.ts';

/** A call that has reached the platform. */
interface Delivery {
  call: MockCall;
  fault: Fault | undefined;
  /** Its entry in the log, and that entry's index. */
  entry: TraceCall;
  index: number;
  respond(answer: Answer): void;
}

/** The platform's side of the wire: injected faults, flood control, and then the call itself. */
export class Server {
  readonly #mock: Mock;
  readonly #chat: Chat;
  readonly #clock: Clock;
  readonly #log: RunLog;
  #budgets: Budget[] | undefined;
  readonly #row: MockRow;
  readonly #bot: BotLimit | undefined;
  /** Until when an earlier 429 holds each kind of call. */
  readonly #blockedUntil = new Map<CallKind, number>();
  /** When each lasting fault began. */
  readonly #lasting = new Map<LastingFault, number>();

  constructor(parts: {
    mock: Mock;
    chat: Chat;
    clock: Clock;
    log: RunLog;
    row: MockRow;
    bot?: BotLimit;
  }) {
    this.#row = parts.row;
    this.#bot = parts.bot;
    this.#mock = parts.mock;
    this.#chat = parts.chat;
    this.#clock = parts.clock;
    this.#log = parts.log;
  }

  receive(delivery: Delivery): void {
    const refusal =
      this.#refuseOverBotLimit(delivery) ??
      this.#inject(delivery) ??
      this.#refuseForGood(delivery) ??
      this.#refuseIfBlocked(delivery);
    if (refusal) this.#respond(delivery, refusal);
    else this.#attempt(delivery, 0);
  }

  #refuseOverBotLimit({ call, entry }: Delivery): Answer | undefined {
    const seconds = call.isUnmetered ? 0 : this.#bot?.admit();
    if (!seconds) return undefined;
    delete entry.fault;
    entry.limitHit = `${this.#bot?.label}: no room for ${formatDuration(seconds * 1000)}.`;
    return this.#row.faults.botFlood(seconds);
  }

  #refuseForGood(delivery: Delivery): Answer | undefined {
    const { call, entry, fault } = delivery;
    if (isLasting(fault?.do) && !this.#lasting.has(fault.do)) {
      this.#lasting.set(fault.do, this.#clock.now());
    }
    for (const [action, since] of this.#lasting) {
      const refusal = this.#row.faults.lasting[action]?.(call.rest);
      if (!refusal) continue;
      entry.fault = action;
      // The chat that is shown is the reader's, and what this reply had written stays in the old one.
      if (action === 'migrated') this.#chat.leaveBehind(this.#causeOf(delivery), since);
      return refusal;
    }
    return undefined;
  }

  #inject(delivery: Delivery): Answer | undefined {
    const { call, fault } = delivery;
    const target = this.#chat.find(call.messageId);
    if (fault?.do === 'flood') return this.#flood(call, fault.seconds ?? FAULT_SECONDS);
    if (fault?.do === 'server_error') return this.#mock.serverError();
    if (fault?.do === 'parse_error') return call.markupRefusal;
    if (fault?.do === 'too_old' && target) target.locked = true;
    if (fault?.do === 'deleted' && target) {
      this.#chat.delete(this.#causeOf(delivery), target, { byUser: true });
    }
    return undefined;
  }

  #refuseIfBlocked({ call, entry }: Delivery): Answer | undefined {
    const leftMs = (this.#blockedUntil.get(call.kind) ?? -Infinity) - this.#clock.now();
    if (leftMs <= 0 || call.isUnmetered) return undefined;
    entry.limitHit = `The wait of an earlier 429 still had ${formatDuration(leftMs)} to run.`;
    return this.#mock.flood(leftMs / 1000);
  }

  /** Carries the call out if every budget has room, else sits out the wait or answers 429. */
  #attempt(delivery: Delivery, waitedSeconds: number): void {
    const { call, entry } = delivery;
    const plan = call.check();
    if (isAnswer(plan)) return this.#respond(delivery, plan);

    const now = this.#clock.now();
    const budgets = this.#budgetsOf(call);
    const [wait] = budgets
      .filter((budget) => !budget.fits(plan.growth, now))
      .map((budget) => ({ ...budget.limit, seconds: this.#mock.waitFor(budget, now) }))
      .sort((a, b) => b.seconds - a.seconds);
    if (!wait) {
      for (const budget of budgets) budget.spend(plan.growth, now);
      const answer = plan.carryOut(this.#causeOf(delivery));
      const restart = { ...this.#row.faults.restart, messageId: answer.messageId };
      return this.#respond(delivery, delivery.fault?.do === 'restart' ? restart : answer);
    }

    entry.limitHit = `${wait.label}: no room for ${formatDuration(wait.seconds * 1000)}.`;
    if (wait.cost) entry.heavy = true;
    const totalSeconds = waitedSeconds + wait.seconds;
    if (totalSeconds > this.#mock.patienceSeconds(call.kind)) {
      return this.#respond(delivery, this.#flood(call, wait.seconds));
    }
    entry.stalled = { start: entry.stalled?.start ?? now, end: now + wait.seconds * 1000 };
    this.#clock.at(entry.stalled.end, () => this.#attempt(delivery, totalSeconds));
  }

  #flood({ kind }: MockCall, seconds: number): Answer {
    const answer = this.#mock.flood(seconds);
    const until = this.#clock.now() + (answer.retryAfter ?? seconds) * 1000;
    for (const held of this.#row.heldBy(kind, answer.response)) {
      this.#blockedUntil.set(held, Math.max(this.#blockedUntil.get(held) ?? until, until));
    }
    return answer;
  }

  #respond(delivery: Delivery, answer: Answer): void {
    const budgets = this.#budgetsOf(delivery.call);
    const headers = {
      ...this.#mock.limitHeaders(budgets, this.#clock.now()),
      ...answer.response.headers,
    };
    delivery.respond({ ...answer, response: { ...answer.response, headers } });
  }

  /** The limits depend on the kind of chat, which only the first call tells. */
  #budgetsOf({ kind, isUnmetered }: MockCall): Budget[] {
    if (!this.#budgets) {
      const { settings, budgets: tracks } = this.#log;
      const limits = limitsOf(settings.simulation.limits, this.#mock.measuredLimits());
      this.#budgets = limits.map((limit) => new Budget(limit));
      tracks.push(...this.#budgets.map((budget) => budget.track()));
    }
    return this.#budgets.filter((budget) => !isUnmetered && budget.limit.on.includes(kind));
  }

  #causeOf({ entry, index }: Delivery): Cause {
    return { at: this.#clock.now(), reply: entry.reply, call: index };
  }
}
