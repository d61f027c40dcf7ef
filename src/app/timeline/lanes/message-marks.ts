import type { MessageId } from '../../../core/stream/transport.ts';
import { countOf, formatDuration } from '../../../core/units.ts';
import { STALL } from '../../../library/explain/log-format.ts';
import { MESSAGE_CAPS } from '../../../platforms/index.ts';
import type {
  Finding,
  FreezeCause,
  ProblemKind,
  Trace,
  WarningKind,
} from '../../../sim/trace/trace.ts';
import { FINDING_NAMES } from '../../inspector/wording.ts';
import { joinFacts, replyEndsMs, type Look, type Mark } from './mark.ts';

interface History {
  id: MessageId;
  reply: number;
  /** Among its reply's messages, from 1. */
  number: number;
  sentMs: number;
  changedMs: number;
  /** When its reply's next message was sent. */
  followedMs?: number;
  edits: number;
  length: number;
  cap?: number;
  isDeleted: boolean;
}

function historiesOf({ changes }: Trace): History[] {
  const histories = new Map<MessageId, History>();
  const newest = new Map<number, History>();
  for (const change of changes) {
    if (change.kind === 'typing' || change.kind === 'draft') continue;
    const { at, reply, messageId: id } = change;
    let history = histories.get(id);
    if (!history) {
      const previous = newest.get(reply);
      if (previous) previous.followedMs = at;
      const number = (previous?.number ?? 0) + 1;
      history = {
        id,
        reply,
        number,
        sentMs: at,
        changedMs: at,
        edits: 0,
        length: 0,
        isDeleted: false,
      };
      histories.set(id, history);
      newest.set(reply, history);
    }
    history.changedMs = at;
    if (change.kind === 'edit') history.edits++;
    if (change.kind === 'delete') history.isDeleted = true;
    else Object.assign(history, { length: change.content.length, cap: change.content.cap });
  }
  return [...histories.values()];
}

function messageMark(history: History, replyEndMs: number, { platform, replies }: Trace): Mark {
  const { id, reply, number, sentMs, changedMs, followedMs, edits, length, isDeleted } = history;
  const title = replies.length > 1 ? `Reply ${reply + 1}, message ${number}` : `Message ${number}`;
  const fate = isDeleted ? 'deleted' : 'last changed';
  return {
    look: isDeleted ? 'deleted' : 'message',
    startMs: sentMs,
    endMs: followedMs ?? replyEndMs,
    title,
    label: joinFacts(title, edits > 0 && countOf(edits, 'edit')),
    detail: joinFacts(
      countOf(edits, 'edit'),
      `length ${length} of ${history.cap ?? MESSAGE_CAPS[platform]}`,
    ),
    why: `Sent at ${formatDuration(sentMs)}, ${fate} at ${formatDuration(changedMs)}.`,
    reply,
    target: { kind: 'message', id },
  };
}

function findingMarks(
  findings: readonly Finding<ProblemKind | WarningKind>[],
  severity: 'problem' | 'warning',
): Mark[] {
  return findings.flatMap(({ kind, at, why, reply }, index): Mark[] => {
    // A flood shows among the calls.
    if (kind === 'flood') return [];
    const title = FINDING_NAMES[kind];
    const target = { kind: severity, index };
    return [
      { look: severity, startMs: at, endMs: at, title, detail: severity, why, reply, target },
    ];
  });
}

/** Each message from its send until the next takes over, and what the verdict found. */
export function messageMarks(trace: Trace): Mark[] {
  const endsMs = replyEndsMs(trace);
  return [
    ...historiesOf(trace).map((each) =>
      messageMark(each, endsMs[each.reply] ?? each.changedMs, trace),
    ),
    ...findingMarks(trace.verdict.problems, 'problem'),
    ...findingMarks(trace.verdict.warnings, 'warning'),
  ];
}

/** A freeze looks like the wait that caused it. */
const CAUSES: Record<FreezeCause, { look: Look; label: string }> = {
  model: { look: 'silence', label: 'the model' },
  throttle: { look: 'throttle', label: 'our throttle' },
  flood: { look: 'flood', label: 'told to wait' },
  network: { look: 'retry', label: 'the network' },
  bot: { look: 'neglect', label: 'the bot' },
  unknown: { look: 'gap', label: 'no change' },
};

export function freezeMarks(trace: Trace): Mark[] {
  const endsMs = replyEndsMs(trace);
  return trace.freezes.map(({ start, end, reply, cause, title, why, unended }, index) => {
    const { look } = CAUSES[cause];
    // Without a 429, a log does not show that the bot was told anything.
    const label = title === STALL ? 'probably a flood limit' : CAUSES[cause].label;
    const duration = formatDuration(end - start);
    const extent = unended ? 'never ends' : `frozen ${duration}`;
    return {
      look,
      startMs: start,
      endMs: unended ? Math.max(end, endsMs[reply] ?? end) : end,
      title: cause === 'unknown' ? 'Pause' : `Freeze (${label})`,
      label: joinFacts(label, cause === 'unknown' ? duration : extent),
      why,
      reply,
      target: { kind: 'freeze', index },
    };
  });
}
