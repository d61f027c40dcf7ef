/** Says of a failed scenario what went wrong, and what the bot should do instead. */

import {
  isAccepted,
  type Problem,
  type ProblemKind,
  type Trace,
  type TraceCall,
} from '../../sim/trace/trace.ts';
import { causesOf } from '../output/causes.ts';

const EMPTY = 'Send a short note in place of an answer that has no text.';

export const TOO_LONG = /too.long|or fewer in length/i;

/** By the platform's words for a refusal. */
const REFUSALS: [RegExp, string][] = [
  [TOO_LONG, 'Split the answer into messages within the limit, between paragraphs or lines.'],
  [/empty/i, EMPTY],
  [/UTF-8|surrogate/i, 'Cut between whole characters, never at a fixed index of the string.'],
  [/one end of a code block/, 'Close a code block before each cut, and reopen it after.'],
  [
    /./,
    'Escape the text, close what is open at a cut or at the end, and send it as plain text if the markup is still refused.',
  ],
];

const REMEDIES: Record<Exclude<ProblemKind, 'invalid_payload' | 'unjudged'>, string> = {
  missing:
    'Send all of the text: split a long answer, and do not shorten it or keep only its last part.',
  altered:
    'Format with a Markdown parser, leave code as it is, and escape symbols in place of removing them.',
  duplicate: 'Edit or delete the preview when you send the finished text.',
  out_of_order: 'Wait for each message to be accepted before you send the next.',
  leftover:
    'However the reply ends, replace the placeholder and stop all further edits, drafts and typing.',
  early_retry: 'After a 429, make no call to that chat until retry_after has passed.',
  leak: "Leave tools' output out of the chat, or mask the keys in it.",
  freeze: 'Show the text as it comes, at a pace that keeps within the flood limits.',
};

interface Advice {
  cause: string;
  remedy: string;
}

/** A platform's own words may lack their full stop. */
function sentence(words: string): string {
  return words.replace(/\.?$/, '.');
}

function remedyOf({ kind, why, source }: Problem, { replies }: Trace): string {
  const answer = replies[0]?.answer ?? '';
  if (answer === '') return EMPTY;
  // A word or two from the middle is lost to the markup, and not to a cut.
  const isEaten = source && source.end - source.start < 20 && source.end < answer.length - 1;
  if (kind === 'missing' && isEaten) return REMEDIES.altered;
  if (kind === 'invalid_payload') return REFUSALS.find(([words]) => words.test(why))?.[1] ?? '';
  if (why.startsWith('The command '))
    return 'Catch the errors of every call, so that one cannot end the bot.';
  return kind === 'unjudged' ? '' : REMEDIES[kind];
}

/** What a text keeps in any dialect. */
export function lettersOf(text: string): string {
  return text.replace(/<[^<>]*>|\P{L}/gu, '');
}

/** Enough of a payload to know it again after it has grown, or lost its markup. */
function openingOf({ payload }: TraceCall): string {
  return lettersOf(payload.slice(0, 400)).slice(0, 30);
}

/** The first write that failed, and whose text did not go through later. */
function lostWrite({ calls }: Trace): TraceCall | undefined {
  const writes = calls.filter(({ kind }) => kind === 'send' || kind === 'edit');
  const accepted = writes.filter(isAccepted);
  const isMadeGood = (call: TraceCall): boolean =>
    accepted.some(
      (later) =>
        later.at >= call.at &&
        (later.messageId === call.messageId || openingOf(later).startsWith(openingOf(call))),
    );
  return writes.find((call) => !isMadeGood(call) && !/not modified/.test(call.error ?? ''));
}

/** Lost text is an effect, so the call that lost it is named first. */
function adviceOnLoss(trace: Trace): Advice | undefined {
  const call = lostWrite(trace);
  if (!call) {
    const { kind, error } = trace.calls.at(-1) ?? {};
    const remedy = 'Catch the error of a preview, and still send the answer.';
    const isPreview = error !== undefined && kind !== 'send' && kind !== 'edit';
    return isPreview
      ? { cause: `The bot gave up when a ${kind} call was refused: ${sentence(error)}`, remedy }
      : undefined;
  }
  const { kind, status, retryAfter, error = `status ${status}` } = call;
  const write = kind === 'edit' ? 'An edit' : 'A send';
  if (retryAfter !== undefined) {
    const remedy = 'After a 429, wait for retry_after and make the same write again.';
    return { cause: `${write} got a 429, and its text was never sent again.`, remedy };
  }
  if (status === 0) {
    const remedy = 'Give each call a time limit, and make a write again if it gets no response.';
    return { cause: `${write} got no response, and was not made again.`, remedy };
  }
  const remedy =
    call.fault === 'parse_error'
      ? 'Where markup is refused, send the same text again as plain text.'
      : (REFUSALS.find(([words]) => words.test(error))?.[1] ?? '');
  const refusal = { kind: 'invalid_payload', at: call.at, why: '' } as const;
  const [detail = ''] = call.fault
    ? []
    : causesOf({ ...refusal, call: trace.calls.indexOf(call) }, trace);
  return { cause: `${write} was refused: ${sentence(error)} ${detail}`, remedy };
}

export function adviceOn(worst: Problem, trace: Trace): Advice {
  const [diff] = worst.diffs ?? [];
  const example = diff ? ` “${diff.source}” became “${diff.chat}”.` : '';
  const loss = ['missing', 'leftover'].includes(worst.kind) ? adviceOnLoss(trace) : undefined;
  if (loss) return { ...loss, cause: `${loss.cause} ${worst.why}` };
  const [detail] = causesOf(worst, trace);
  const isUnflushed = worst.kind === 'missing' && detail && !worst.why.startsWith('The command ');
  return {
    cause: [sentence(worst.why) + example, detail].filter(Boolean).join(' '),
    remedy: isUnflushed
      ? 'Write the whole text once more when the answer ends.'
      : remedyOf(worst, trace),
  };
}
