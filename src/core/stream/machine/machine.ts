import { LIMITS } from '../../limits.ts';
import type { PlatformSettingName } from '../../settings/schema.ts';
import { countOf, formatDuration } from '../../units.ts';
import type { ContentDelta, FinalDelta, StreamDelta, ThinkingDelta } from '../delta.ts';
import { cutoffOf, type Ending } from '../ending-note.ts';
import type { CallKind, CallOutcome } from '../transport.ts';
import { announce, decide, enterPhase, IDLE_BOT, wakeAt } from './state.ts';
import type {
  BotBudget,
  ChatBudget,
  Effect,
  MachineContext,
  PlannedCall,
  ReplyState,
  ReplyView,
  Turn,
} from './state.ts';
import {
  adoptPlan,
  currentView,
  finish,
  isDrafting,
  isSameBody,
  isSameView,
  isThinkingShown,
  losesLinks,
  planFor,
  reconcile,
} from './plan.ts';
import { takeOutcome } from './outcomes.ts';
import { isHeavy } from './adaptive.ts';
import { giveUpOnWait } from './floods.ts';
import { lighten } from './lighten.ts';
import { findWait, rankOf, setLastCall, TYPING_INTERVAL_MS, type Wait } from './pace.ts';
import { explainCall } from './reasons.ts';

export type MachineEvent =
  | { type: 'start'; first?: StreamDelta }
  | { type: 'delta'; delta: StreamDelta }
  /** With `endsWaits`, a long flood wait is no longer sat out. */
  | { type: 'end'; ending: 'aborted' | 'stopped'; endsWaits?: boolean }
  /** The text so far is finished, and the reply goes on in another run. */
  | { type: 'break'; delta: ContentDelta }
  | { type: 'outcome'; outcome: CallOutcome }
  /** A wait may be over, or the chat may be free again. */
  | { type: 'wake' };

interface MachineState {
  reply: ReplyState;
  chat: ChatBudget;
}

/**
 * The streaming machine: idle → thinking → streaming → finalizing → idle. Pure: calls, timers and
 * decisions come back as effects, for a runner to carry out.
 *
 * An outcome frees the chat and starts no call. The runner then wakes every reply to that chat, so
 * that they take turns.
 */
export function step(
  state: MachineState & { bot?: BotBudget },
  event: MachineEvent,
  now: number,
  context: MachineContext,
): MachineState & { effects: Effect[] } {
  const reply = { ...state.reply };
  const chat = { ...state.chat };
  const { bot = IDLE_BOT } = state;
  const { platform, settings, composer, words, buttonSets } = context;
  // Named one by one: adding to a spread is many times slower, and this runs for every delta.
  const turn: Turn = {
    platform,
    settings,
    composer,
    words,
    buttonSets,
    now,
    reply,
    chat,
    bot,
    effects: [],
  };

  if (event.type === 'start') {
    reply.startedAt = now;
    enterPhase(turn, 'thinking');
    if (event.first) takeDelta(turn, event.first);
  }
  if (event.type === 'break' && !reply.ending) {
    takeContent(turn, event.delta);
    endReply(turn, { kind: 'final', continues: true });
  }
  if (event.type === 'delta' && !reply.ending) takeDelta(turn, event.delta);
  if (event.type === 'end' && !reply.ending) endReply(turn, { kind: event.ending });
  if (event.type === 'end' && event.endsWaits) reply.abortedAt ??= now;
  if (event.type === 'outcome') takeOutcome(turn, event.outcome);
  else if (reply.phase !== 'idle' && !reply.inFlight) advance(turn);

  return { reply, chat, effects: turn.effects };
}

function takeDelta(turn: Turn, delta: StreamDelta): void {
  if (delta.phase === 'error') {
    return endReply(turn, { kind: 'error', error: delta.error, cutoff: cutoffOf(delta) });
  }
  if (delta.phase === 'thinking') return takeThinking(turn, delta);
  if (delta.content.length > LIMITS.replyLength) {
    return endReply(turn, { kind: 'error', error: 'The reply is over the limit of 1 MB' });
  }
  takeContent(turn, delta);
  if (delta.phase === 'final') endReply(turn, { kind: 'final', cutoff: delta.cutoff });
}

function takeThinking({ reply }: Turn, delta: ThinkingDelta): void {
  reply.snapshot = {
    ...reply.snapshot,
    thinking: delta.thinking,
    thinkingMs: delta.thinkingElapsedMs,
    meta: delta.meta ?? reply.snapshot.meta,
  };
}

function takeContent(turn: Turn, delta: ContentDelta | FinalDelta): void {
  const { reply } = turn;
  reply.snapshot = {
    thinking: delta.thinking ?? reply.snapshot.thinking,
    thinkingMs: delta.thinkingDurationMs ?? reply.snapshot.thinkingMs,
    content: delta.content,
    toolRanges: delta.toolRanges ?? [],
    meta: delta.meta ?? reply.snapshot.meta,
  };
  if (reply.phase === 'thinking' && delta.content.trim()) {
    fixThought(turn);
    enterPhase(turn, 'streaming');
  }
}

function fixThought(turn: Turn): void {
  const { reply, settings } = turn;
  const { thinking, thinkingMs } = reply.snapshot;
  if (isThinkingShown(turn)) {
    reply.thought = { text: thinking, durationMs: thinkingMs };
  } else if (thinking.trim()) {
    const took = `The model thought for ${formatDuration(thinkingMs)}`;
    decide(turn, {
      kind: 'thinking_skipped',
      ...(settings.show_thinking
        ? {
            why: `${took}, under thinking_min_ms (${settings.thinking_min_ms}), so that is not shown.`,
            setting: 'thinking_min_ms',
          }
        : { why: `${took}; show_thinking is off.`, setting: 'show_thinking' }),
    });
  }
}

function endReply(turn: Turn, { kind, error, cutoff, continues }: Ending): void {
  const { reply, now } = turn;
  reply.ending = { kind, at: now, error, cutoff, continues };
  // The finished text gets its own deadline, and need not sit out a preview's back-off.
  reply.outage = undefined;
  if (kind !== 'final') {
    const causes = {
      error: `The source failed (${error})`,
      aborted: 'The reply was aborted',
      stopped: 'The stream stopped without a final delta',
    };
    const kept = countOf(reply.snapshot.content.length, 'character');
    decide(turn, {
      kind: 'source_error',
      why: `${causes[kind]}. The chat keeps the ${kept} so far, with a note.`,
    });
  }
  enterPhase(turn, 'finalizing');
}

/** Telegram drops a draft 30 s after its last update. */
const DRAFT_REFRESH_MS = 20_000;

/** Makes the next call, or says when to try again. */
function advance(turn: Turn): void {
  const { reply, chat } = turn;
  if (chat.busy || keepTyping(turn)) return;

  const view = currentView(turn);
  if (!reply.plan || !isSameView(reply.plan.view, view)) {
    // Formatting is the costly part, so a preview is formatted only once a call may go.
    if (!reply.ending && mustWait(turn, likelyCall(turn))) return;
    replan(turn, view);
  }
  if (reply.ending && losesLinks(turn)) spellOutLinks(turn);

  const planned = reply.due ?? (reply.ending ? recheckStrayEdits(turn) : refreshDraft(turn));
  if (planned) {
    if (giveUpOnWait(turn, planned.call.kind) || mustWait(turn, planned.call.kind)) return;
    const next = lighten(turn, planned);
    if (!isHeavy(turn, next) || !mustWait(turn, next.call.kind, true)) makeCall(turn, next);
  } else if (reply.ending && !reply.slots.some((slot) => slot.strayEdit)) {
    finish(turn);
  }
}

/** Repeats the typing action until answer text shows. Returns whether it made a call. */
function keepTyping(turn: Turn): boolean {
  const { reply, chat, now } = turn;
  if (reply.contentShown || reply.ending || reply.isTypingRefused) return false;
  const repeatAt = (chat.lastCallAt.typing ?? -Infinity) + TYPING_INTERVAL_MS;
  if (repeatAt > now) {
    wakeAt(turn, repeatAt);
    return false;
  }
  const wait = findWait(turn, 'typing');
  if (wait) sitOut(turn, 'typing', wait);
  else makeCall(turn, { call: { kind: 'typing' } });
  return !wait;
}

/** The kind of the next call, as far as that can be told before the text is formatted. */
function likelyCall(turn: Turn): CallKind {
  if (isDrafting(turn)) return 'draft';
  return turn.reply.due?.call.kind ?? (turn.reply.slots.length > 0 ? 'edit' : 'send');
}

/** Whether the call has to wait. If so, it says why, once for each wait, and asks to be woken. */
function mustWait(turn: Turn, kind: CallKind, isHeavyCall = false): boolean {
  const wait = findWait(turn, kind, isHeavyCall);
  if (!wait) return false;
  const { gate, until } = wait;
  if (until !== turn.reply.announced.waitUntil) {
    const reason = gate.explain(turn, kind, formatDuration(until - turn.now));
    decide(turn, { ...reason, gate: gate.name, until });
    announce(turn, { waitUntil: until });
  }
  sitOut(turn, kind, wait);
  return true;
}

/** The trailing flush: a held call goes out even if no more text comes. */
function sitOut(turn: Turn, kind: CallKind, { gate, until }: Wait): void {
  if (gate.name === 'bot') turn.effects.push({ type: 'queue', rank: rankOf(turn, kind) });
  else wakeAt(turn, until);
}

function replan(turn: Turn, view: ReplyView): void {
  const { reply, settings } = turn;
  const plan = planFor(turn, view);
  adoptPlan(turn, plan);

  if (!reply.due) {
    const why = 'The newest text gives the payload that the chat already has, so no edit is made.';
    decide(turn, { kind: 'skip', why });
  }
  if (view.show === 'thinking' && !reply.announced.thinking) {
    announce(turn, { thinking: true });
    decide(turn, {
      kind: 'thinking_shown',
      why: `The model has thought for longer than thinking_min_ms (${settings.thinking_min_ms}), so its reasoning is shown.`,
      setting: 'thinking_min_ms',
    });
  }
  if (plan.yieldedTo && reply.ending) {
    const left = plan.yieldedTo === 'off' ? 'tool calls and their results' : 'tool results';
    decide(turn, {
      kind: 'truncate',
      why: `The reply needs more than max_chunks (${settings.max_chunks}) messages, so its ${left} are left out first.`,
      setting: 'max_chunks',
      chunk: plan.chunks.length - 1,
    });
  }
  if (plan.omitted > 0 && reply.ending) {
    decide(turn, {
      kind: 'truncate',
      why: `The reply needs more than max_chunks (${settings.max_chunks}) messages, so the last says that it leaves out ${countOf(plan.omitted, 'character')}.`,
      setting: 'max_chunks',
      chunk: plan.chunks.length - 1,
    });
  }
}

function spellOutLinks(turn: Turn): void {
  turn.reply.linksAsText = true;
  decide(turn, {
    kind: 'plain_fallback',
    why: `The plain text has no room for its links' addresses in chunk_size (${turn.settings.chunk_size}), so the reply is cut again with every address written out.`,
    setting: 'chunk_size',
  });
  replan(turn, currentView(turn));
}

function refreshDraft(turn: Turn): PlannedCall | undefined {
  const { draft, plan } = turn.reply;
  if (!draft || !isDrafting(turn)) return undefined;
  const dueAt = draft.at + DRAFT_REFRESH_MS;
  if (dueAt <= turn.now)
    return { call: { kind: 'draft', body: draft.body }, chunk: plan?.chunks[0] };
  wakeAt(turn, dueAt);
  return undefined;
}

/** An edit that timed out may yet put older text back, so the finished text is written again later. */
function recheckStrayEdits(turn: Turn): PlannedCall | undefined {
  const { reply, now } = turn;
  reply.slots = reply.slots.map(({ strayEdit, ...slot }) => {
    if (!strayEdit || slot.lost || isSameBody(slot.body, strayEdit.body)) return slot;
    if (strayEdit.until <= now) return { ...slot, body: undefined };
    wakeAt(turn, strayEdit.until);
    return { ...slot, strayEdit };
  });
  reply.firstDirtyChunk = 0;
  reconcile(turn);
  return reply.due;
}

function makeCall(turn: Turn, planned: PlannedCall): void {
  const { reply, chat, settings, now } = turn;
  const { call, chunk } = planned;
  if (call.kind === 'send') announceSplit(turn, call.chunk);
  decide(turn, explainCall(turn, planned));
  setLastCall(turn, call.kind, now);
  chat.busy = true;
  reply.inFlight = { call, chunk, at: now, content: reply.snapshot.content };
  // A typing action that hangs is not worth holding the answer for.
  const longestMs = call.kind === 'typing' ? TYPING_INTERVAL_MS : Infinity;
  const timeoutMs = Math.min(settings.call_timeout_ms, longestMs);
  turn.effects.push({ type: 'call', call, timeoutMs });
}

function announceSplit(turn: Turn, chunk: number): void {
  const cut = turn.reply.plan?.chunks[chunk - 1]?.cut;
  if (!cut || chunk <= turn.reply.announced.splits) return;
  announce(turn, { splits: chunk });
  const { budget, why } = cut;
  const setting = budget in turn.settings ? (budget as PlatformSettingName) : undefined;
  decide(turn, { kind: 'split', why, setting, chunk, cut });
}
