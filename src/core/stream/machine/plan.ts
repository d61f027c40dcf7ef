/**
 * The plan is what the chat should hold now. This file makes the plan, finds the next call that
 * brings the chat nearer to it, and at the end reports the part of it that never arrived.
 */

import type { Chunk, Composer, Layout, ReplyText } from '../../chunk/chunk.ts';
import { answerOf, commonPrefixLength, rangesSplice } from '../../recording/snapshot.ts';
import { hiddenToolActivity, maskToolActivity, sliceWithout } from '../../secrets/tool-activity.ts';
import { countOf } from '../../units.ts';
import { closingOf, layOutOrNote } from '../ending-note.ts';
import type { Decision, Undelivered } from '../events.ts';
import { ALL_CHUNKS, ruleOf } from '../strategies.ts';
import type { MessageBody } from '../transport.ts';
import { decide, emit, enterPhase, warnOfLeftMessage } from './state.ts';
import type { Plan, PlannedCall, ReplyView, Slot, Turn } from './state.ts';

export function isDrafting({ reply }: Turn): boolean {
  return !reply.ending && ruleOf(reply.strategy).asDraft === true;
}

export function isThinkingShown({ reply: { snapshot }, settings }: Turn): boolean {
  return (
    settings.show_thinking &&
    snapshot.thinkingMs >= settings.thinking_min_ms &&
    /\S/.test(snapshot.thinking)
  );
}

/** A reply opens with the placeholder, unless that is held up for this long. */
const OPENING_MS = 1000;

function isOpening({ reply, settings, now }: Turn): boolean {
  const isFresh = reply.lastSendAt === undefined && now - reply.startedAt < OPENING_MS;
  return isFresh && !ruleOf(settings.strategy).asDraft;
}

export function currentView(turn: Turn): ReplyView {
  const { snapshot, thought, ending, phase, strategy, startedAt, linksAsText } = turn.reply;
  const { content, toolRanges } = snapshot;
  const text: ReplyText = { content, toolRanges, thought, partial: true };
  if (ending) {
    const meta = { seconds: Math.round((ending.at - startedAt) / 1000), ...snapshot.meta };
    return {
      show: 'text',
      text: { ...text, meta, linksAsText, ...closingOf(ending, turn.words) },
      as: ALL_CHUNKS,
    };
  }
  const { preview } = ruleOf(strategy);
  if (!preview || isOpening(turn)) return { show: 'placeholder' };
  if (phase === 'streaming') return { show: 'text', text, as: preview };
  return isThinkingShown(turn)
    ? { show: 'thinking', thinking: snapshot.thinking }
    : { show: 'placeholder' };
}

export function isSameView(a: ReplyView, b: ReplyView): boolean {
  if (a.show === 'text' && b.show === 'text') {
    return (
      a.as === b.as &&
      a.text.content === b.text.content &&
      a.text.partial === b.text.partial &&
      a.text.note === b.text.note &&
      !rangesSplice(a.text.toolRanges ?? [], b.text.toolRanges ?? [])
    );
  }
  return a.show === 'thinking' && b.show === 'thinking'
    ? a.thinking === b.thinking
    : a.show === b.show;
}

function composerFor({ reply, composer }: Turn): Composer {
  return (reply.fellBack && composer.fallback) || composer;
}

export function layOut(turn: Turn, view: ReplyView): Layout {
  const composer = composerFor(turn);
  if (view.show === 'text')
    return layOutOrNote(view.text, (text) => view.as.layOut(text, composer), turn.words);
  if (view.show === 'placeholder') return { chunks: [], omitted: 0 };
  return { chunks: [composer.thinking(view.thinking, isDrafting(turn))], omitted: 0 };
}

export function planFor(turn: Turn, view: ReplyView): Plan {
  const plan = { ...layOut(turn, view), view };
  if (plan.chunks.length > 0 || turn.reply.ending) return plan;
  return { ...plan, chunks: [composerFor(turn).placeholder(isDrafting(turn))] };
}

export function isSameBody(a: MessageBody | undefined, b: MessageBody): boolean {
  return a?.payload === b.payload && a.plain === b.plain && a.buttons === b.buttons;
}

/** After a refusal a chunk goes as plain text once. Later text tries markup again, but the same does not. */
function bodyOf({ reply, buttonSets }: Turn, chunk: Chunk, index: number): MessageBody {
  const refusal = reply.refused[index];
  const plain = refusal !== undefined && (!refusal.answered || refusal.payload === chunk.payload);
  const payload = plain ? chunk.toPlainText() : chunk.payload;
  const buttons = reply.ending ? 'finished' : 'streaming';
  const isLast = chunk === reply.plan?.chunks.at(-1) && !reply.ending?.continues;
  const body = chunk.dialect ? { payload, plain, dialect: chunk.dialect } : { payload, plain };
  const hasButtons = buttonSets.includes(buttons) && !reply.refusedButtons.includes(buttons);
  return isLast && hasButtons ? { ...body, buttons } : body;
}

/** Whether a chunk of the plan must go as plain text that has no room for its links' addresses. */
export function losesLinks(turn: Turn): boolean {
  const { refused, plan } = turn.reply;
  return Object.keys(refused)
    .map(Number)
    .some((index) => {
      const chunk = plan?.chunks[index];
      return chunk && bodyOf(turn, chunk, index).plain && chunk.plainDropsLinks();
    });
}

/** Takes a new plan. Chunks that are the same objects as before need not be compared again. */
export function adoptPlan(turn: Turn, plan: Plan): void {
  const { reply } = turn;
  const before = reply.plan?.chunks ?? [];
  const most = Math.min(reply.firstDirtyChunk, plan.chunks.length - 1);
  let same = 0;
  while (same < most && before[same] === plan.chunks[same]) same++;
  reply.firstDirtyChunk = same;
  reply.plan = plan;
  reconcile(turn);
}

/**
 * Finds the next call that brings the confirmed messages nearer to the plan: it edits those that
 * differ, in order, sends the missing, and deletes any surplus last.
 */
export function reconcile(turn: Turn): void {
  const { plan, unsettledSend, stale } = turn.reply;
  const replaced = stale.find((message) => message.replaced);
  const next = isDrafting(turn) ? nextDraft : nextWrite;
  turn.reply.due = plan && (unsettledSend ?? deletionOf(replaced) ?? next(turn, plan));
}

function nextDraft(turn: Turn, { chunks: [chunk] }: Plan): PlannedCall | undefined {
  const body = chunk && bodyOf(turn, chunk, 0);
  if (!body || isSameBody(turn.reply.draft?.body, body)) return undefined;
  return { call: { kind: 'draft', body }, chunk };
}

function nextWrite(turn: Turn, plan: Plan): PlannedCall | undefined {
  const { reply } = turn;
  for (let index = reply.firstDirtyChunk, chunk; (chunk = plan.chunks[index]); index++) {
    reply.firstDirtyChunk = index;
    const body = bodyOf(turn, chunk, index);
    const slot = reply.slots[index];
    if (!slot)
      return { call: { kind: 'send', body, chunk: index, key: reply.settledSends }, chunk };
    if (slot.id !== undefined && !slot.lost && !isSameBody(slot.body, body)) {
      return { call: { kind: 'edit', messageId: slot.id, body, chunk: index }, chunk };
    }
  }
  return nextSurplus(turn, plan);
}

function nextSurplus({ reply: { slots, stale } }: Turn, { chunks }: Plan): PlannedCall | undefined {
  const surplus = [...stale, ...slots.slice(chunks.length)].findLast(({ id }) => id !== undefined);
  // Where text was lost, an outdated message may be its only copy.
  const isKept = surplus && slots.slice(0, chunks.length).some((slot) => slot.lost);
  return isKept ? undefined : deletionOf(surplus);
}

function deletionOf({ id }: Pick<Slot, 'id'> = {}): PlannedCall | undefined {
  return id === undefined ? undefined : { call: { kind: 'delete', messageId: id } };
}

/** Where the slot's confirmed text first differs from the chunk, moved back to a word's start. */
function confirmedEnd(content: string, { source }: Chunk, slot: Slot | undefined): number {
  if (slot?.confirmed?.start !== source.start) return source.start;
  const text = content.slice(source.start, source.end);
  let end = commonPrefixLength(slot.confirmed.text, text);
  while (end > 0 && end < text.length && /\S\S/.test(text.slice(end - 1, end + 1))) end--;
  return source.start + end;
}

function findUndelivered(turn: Turn, { chunks, omitted }: Plan, why: string): Undelivered[] {
  const { slots, snapshot, ending } = turn.reply;
  const { content, toolRanges } = snapshot;
  const cap = turn.settings.max_chunks;
  const parts = chunks.flatMap((chunk, index) => {
    const slot = slots[index];
    if (isSameBody(slot?.body, bodyOf(turn, chunk, index))) return [];
    const source = { start: confirmedEnd(content, chunk, slot), end: chunk.source.end };
    return [{ chunk: index, source, why: slot?.lost ?? why }];
  });
  if (omitted > 0) {
    const source = { start: chunks.at(-1)?.source.end ?? 0, end: content.length };
    parts.push({ chunk: chunks.length, source, why: `It lies past max_chunks (${cap}).` });
  }
  if (parts.length === 0) return [];
  const masked = maskToolActivity({ content, toolRanges, partial: ending?.kind !== 'final' });
  const hidden = hiddenToolActivity(content, toolRanges, turn.settings);
  return parts.map((part) => ({
    ...part,
    text: sliceWithout(masked, hidden, part.source),
  }));
}

/** Ends the reply. `failure` is the reason, if the chat is not complete. */
export function finish(turn: Turn, failure?: Pick<Decision, 'why' | 'setting'>): void {
  const { reply, now } = turn;
  reply.plan = planFor(turn, currentView(turn));
  const { chunks, omitted } = reply.plan;
  const undelivered = findUndelivered(turn, reply.plan, failure?.why ?? '');
  if (failure) {
    const length = undelivered.reduce((sum, { text }) => sum + text.length, 0);
    const loss = `${countOf(length, 'character')} in ${countOf(undelivered.length, 'message')}`;
    decide(turn, { kind: 'give_up', ...failure, why: `${failure.why} Not delivered: ${loss}.` });
    for (const { id } of reply.stale) warnOfLeftMessage(turn, id, failure.why);
  }
  enterPhase(turn, 'idle');
  const result = {
    messageIds: reply.slots.flatMap(({ id }) => id ?? []),
    text: reply.snapshot.content,
    answer: answerOf(reply.snapshot),
    ending: reply.ending?.kind ?? 'stopped',
    error: reply.ending?.error,
    cutoff: reply.ending?.cutoff,
    undelivered,
    warnings: [...reply.warnings],
    cuts: chunks.flatMap(({ cut }) => cut ?? []),
    omitted,
  };
  emit(turn, { type: 'done', at: now, result });
}
