import { InputError } from '../../core/input-error.ts';
import { LIMITS } from '../../core/limits.ts';
import { countOf } from '../../core/units.ts';
import { DIALECTS } from '../mocks.ts';
import {
  barePayloadKind,
  guessPayloadKind,
  likeliestPayloadKind,
  PAYLOAD_KINDS,
  type PayloadKind,
} from './detect.ts';
import { examineLog } from './examine-log.ts';
import { examine, placer, type Judged, type Placer } from './examine.ts';
import { wholeOf } from './input/excerpt.ts';
import { BrokenJson } from './input/find-body.ts';
import { readLog } from './input/log.ts';
import { readRequest } from './input/request.ts';
import { maskTokens, withMaskNotes, type DialectResult, type LintReport } from './report.ts';

const UNKNOWN_DIALECT = 'a text in an unknown dialect';

/**
 * What the platform would make of a payload, why, and what to send instead. Without a kind, it
 * detects one. It never throws.
 */
export function lintPayload(input: string, kind?: PayloadKind): LintReport {
  const place = placer(input);
  try {
    if (input.length > LIMITS.replyLength) {
      throw new InputError(
        `The debugger reads at most ${countOf(LIMITS.replyLength, 'character')}.`,
      );
    }
    return kind ? lintAs(input, kind, place) : lintUnknown(input, place);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const finding = {
      severity: 'error',
      kind: 'unreadable',
      why: error.message,
      ...place(error instanceof BrokenJson ? error.range : undefined),
    } as const;
    const readAs = kind ? PAYLOAD_KINDS[kind] : 'a payload';
    return { status: 'unreadable', readAs, findings: [finding], repaired: [] };
  }
}

function lintAs(input: string, kind: PayloadKind, place: Placer): LintReport {
  // The name of a rich dialect also stands for the JSON that holds it.
  const isBody =
    DIALECTS.some(([own, { basis }]) => own === kind && basis) &&
    /^\s*\{/.test(input) &&
    barePayloadKind(input) === 'request-json';
  if (kind !== 'request-json' && kind !== 'bot-log' && !isBody) return lintText(input, kind, place);
  const masked = maskTokens(input);
  const report = kind === 'bot-log' ? lintLog(masked, place) : lintRequest(masked, place);
  return masked === input ? report : withMaskNotes(report, input, masked);
}

function lintText(text: string, kind: PayloadKind, place: Placer): Judged {
  const [, dialect] = DIALECTS.find(([own]) => own === kind) ?? [];
  if (!dialect) throw new InputError(`${PAYLOAD_KINDS[kind]} is no platform’s dialect.`);
  const { label, basis, payloadOf } = dialect;
  const payload = payloadOf(text);
  const readAs = basis ? `${label}, ${basis}` : label;
  const report = examine(
    { payload, readAs, placeOf: ({ range }) => range, write: (it) => it.text },
    place,
  );
  // A repair that lies in another field of the request has no place in a bare text.
  return report.repaired[0]?.payload === text ? { ...report, repaired: [] } : report;
}

/** A request may stand among others, or above the platform's answer. */
function lintRequest(input: string, place: Placer): LintReport {
  const report = examine(readRequest(wholeOf(input)), place);
  const log = readLog(input);
  const isInDoubt = report.status === 'accepted' && log.trouble && !/^\s*\{[^]*\}\s*$/.test(input);
  const isLog = log.requests.length > 1 || log.failures.some(({ error }) => error) || isInDoubt;
  return isLog ? examineLog(log, place) : report;
}

function lintLog(input: string, place: Placer): LintReport {
  const log = readLog(input);
  const kind = barePayloadKind(input);
  const hasRequest = log.requests.length > 0 || log.failures.some(({ request }) => request);
  // A bot may relay an error into its chat, so a text that opens with markup is itself a payload.
  const isRelayed = /^\s*(?:<(?:[bi]|code|pre)>|\*\w)/.test(input);
  const isPayload =
    kind && !hasRequest && (isRelayed || (log.failures.length === 0 && !log.trouble));
  if (!isPayload) return examineLog(log, place);
  return kind === 'request-json' || kind === 'bot-log'
    ? lintRequest(input, place)
    : lintText(input, kind, place);
}

/** A text that does not plainly show its dialect is tried in each, and is never simply accepted. */
function lintUnknown(input: string, place: Placer): LintReport {
  if (input.trim() === '') throw new InputError('The input is empty.');
  const likeliest = likeliestPayloadKind(input);
  const isText = likeliest !== 'request-json' && likeliest !== 'bot-log';
  if (likeliest && (!isText || guessPayloadKind(input))) return lintAs(input, likeliest, place);

  const reports = DIALECTS.filter(([, { basis }]) => !basis).map(([kind]) => ({
    kind,
    report: lintText(input, kind, place),
  }));
  const dialects = reports.map(({ kind, report }): DialectResult => {
    const detail = report.status === 'refused' ? report.error : report.findings[0]?.why;
    return { kind, status: report.status, ...(detail && { detail }) };
  });
  const guessed = reports.find(({ kind }) => kind === likeliest)?.report;
  const isUnanimous = dialects.every(({ status, detail }) => status === 'accepted' && !detail);
  if (guessed && (guessed.status === 'refused' || isUnanimous)) {
    return { ...guessed, readAs: `${guessed.readAs}, which is a guess`, dialects };
  }
  const why = 'Nothing in this text shows which dialect it was sent in.';
  const findings = [{ severity: 'error', kind: 'unjudged', why } as const];
  return { status: 'unjudged', readAs: UNKNOWN_DIALECT, findings, repaired: [], dialects };
}
