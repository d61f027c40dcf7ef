import { countWhile } from '../../core/count-while.ts';
import { InputError } from '../../core/input-error.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import { rangesOf } from '../markup/scan.ts';
import { barePayloadKind, PAYLOAD_KINDS, type PayloadKind } from './detect.ts';
import { examineDiscord } from './discord.ts';
import { BrokenJson } from './input/find-body.ts';
import { readLog } from './input/log.ts';
import { readRequest } from './input/request.ts';
import type { Envelope, Examination, Note, Payload } from './payload.ts';
import type { LintFinding, LintReport } from './report.ts';
import { examineTelegram } from './telegram.ts';

/** So that a text full of tabs does not bury the other findings. */
const MAX_FINDINGS_OF_A_KIND = 50;

const PARSE_MODES = {
  'telegram-html': 'HTML',
  'telegram-markdownv2': 'MarkdownV2',
  'telegram-markdown': 'Markdown',
};

/** What the platform would make of a payload, why, and what to send instead. It never throws. */
export function lintPayload(input: string, kind: PayloadKind): LintReport {
  try {
    return report(input, open(input, kind));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const place = placer(input)(error instanceof BrokenJson ? error.range : undefined);
    const finding = {
      severity: 'error',
      kind: 'unreadable',
      why: error.message,
      ...place,
    } as const;
    return { status: 'unreadable', readAs: PAYLOAD_KINDS[kind], findings: [finding], repaired: [] };
  }
}

function open(text: string, kind: PayloadKind): Envelope {
  if (text.length > LIMITS.replyLength) {
    throw new InputError(`The debugger reads at most ${countOf(LIMITS.replyLength, 'character')}.`);
  }
  if (kind === 'request-json') return readRequest(text);
  if (kind === 'bot-log') return openLog(text);
  const payload: Payload =
    kind === 'discord-markdown'
      ? { platform: 'discord', text, mayPingEveryone: true }
      : { platform: 'telegram', text, parseMode: PARSE_MODES[kind], method: 'send' };
  const readAs = PAYLOAD_KINDS[kind];
  return { payload, readAs, placeOf: ({ range }) => range, write: (other) => other.text };
}

/** A bot may relay an error into its chat, so what seems a log without a request may be a payload. */
function openLog(text: string): Envelope {
  try {
    return readLog(text);
  } catch (error) {
    const kind = error instanceof InputError && barePayloadKind(text);
    if (kind) return open(text, kind);
    throw error;
  }
}

function report(input: string, { payload, readAs, placeOf, write }: Envelope): LintReport {
  const { outcome, errors, warnings, repaired }: Examination =
    payload.platform === 'telegram' ? examineTelegram(payload) : examineDiscord(payload);
  const place = placer(input);
  const findings = (severity: LintFinding['severity'], notes: Note[]): LintFinding[] =>
    firstOfEachKind(notes).map((note) => ({
      severity,
      kind: note.kind,
      why: note.why,
      ...place(placeOf(note)),
    }));
  const messages = repaired.map(({ payload: message, shown }) => ({
    payload: write(message),
    shown,
  }));
  return {
    ...outcome,
    platform: payload.platform,
    readAs,
    findings: [
      ...findings('error', errors),
      ...findings('warning', warnings).sort(
        (a, b) => (a.range?.start ?? 0) - (b.range?.start ?? 0),
      ),
    ],
    repaired: messages[0]?.payload === input ? [] : messages,
  };
}

function firstOfEachKind(notes: Note[]): Note[] {
  const counts = new Map<string, number>();
  return notes.filter(({ kind }) => {
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    return count < MAX_FINDINGS_OF_A_KIND;
  });
}

function placer(input: string): (range: Range | undefined) => Partial<LintFinding> {
  const lineStarts = [0, ...rangesOf(/\r\n?|\n/g, input).map(({ end }) => end)];
  return (range) => {
    if (!range) return {};
    const { start, end } = range;
    const line = countWhile(lineStarts, (at) => at <= start);
    const before = input.slice(lineStarts[line - 1], start);
    return {
      range: { start, end },
      line,
      column: before.replace(/[\ud800-\udbff]/g, '').length + 1,
    };
  };
}
