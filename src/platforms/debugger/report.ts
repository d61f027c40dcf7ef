import type { Platform } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import { findSecrets, overwrite } from '../../core/secrets/find.ts';
import type { RichText } from '../../sim/rich-text.ts';
import type { PayloadKind } from './detect.ts';

export interface LintFinding {
  /** An error makes the platform refuse the payload. A warning is damage that it does silently. */
  severity: 'error' | 'warning';
  /** A stable name, such as `dropped_link`. */
  kind: string;
  /** The cause, in plain words. */
  why: string;
  /** In the text that was given. */
  range?: Range;
  /** Where the range starts, from 1. Columns count code points. */
  line?: number;
  column?: number;
}

export interface RepairedMessage {
  /** In the form that was given: markup, or a request's body. */
  payload: string;
  shown: RichText;
}

/** What becomes of a text in one of the dialects that it may be in. */
export interface DialectResult {
  kind: PayloadKind;
  status: 'accepted' | 'refused';
  /** The error, or the first piece of silent damage. */
  detail?: string;
}

interface Findings {
  /** How the input was taken, such as `Telegram HTML`. */
  readAs: string;
  /** First the error that the platform reports, then those it would report next, then warnings. */
  findings: LintFinding[];
  /** One message, or several if the text must be split. None if nothing needs or allows a repair. */
  repaired: RepairedMessage[];
  /** The parts of a request that the status says nothing of. */
  unchecked?: string[];
  /** Present if the dialect was not given, and the text does not plainly show it. */
  dialects?: DialectResult[];
  /** A log's other failures. */
  further?: LintReport[];
}

export type LintReport = Findings &
  (
    | { status: 'accepted'; platform: Platform; shown: RichText }
    | { status: 'refused'; platform: Platform; /** The platform's own words. */ error: string }
    // There is a text, but too little is known to judge it. The first finding says why.
    | { status: 'unjudged' }
    // The input holds no payload. The findings say why.
    | { status: 'unreadable' }
  );

export type LintStatus = LintReport['status'];

/** Whether the platform accepts the payload, all of it was checked, and nothing is damaged. */
export function isClean({ status, findings, unchecked }: LintReport): boolean {
  return status === 'accepted' && findings.length === 0 && !unchecked;
}

const ESCAPE_OR_ALPHANUMERIC = /\\(?:u[\da-f]{4}|.)|[\p{L}\d]/giu;

const MASKED: LintFinding = {
  severity: 'warning',
  kind: 'secret_masked',
  why: 'The request holds a key, a token or a password. This report masks it, in the repair too.',
};

/**
 * Masks the keys, tokens and passwords in a log or a request. Their punctuation stays, since the
 * underscore of a token may be the very fault that the log reports.
 */
export function maskTokens(input: string): string {
  return overwrite(input, findSecrets(input), (length, { end }) =>
    input
      .slice(end - length, end)
      .replace(ESCAPE_OR_ALPHANUMERIC, (part) =>
        part.startsWith('\\') ? part : (/\d/.test(part) ? '0' : 'x').repeat(part.length),
      ),
  );
}

/** Says so wherever a repair of the masked input has a mask in place of the sender's text. */
export function withMaskNotes(report: LintReport, input: string, masked: string): LintReport {
  const withoutEscapes = (text: string): string => text.replaceAll('\\', '');
  const masks = new Set(
    findSecrets(input).map(({ start, end }) => withoutEscapes(masked.slice(start, end))),
  );
  const noted = (each: LintReport): LintReport => {
    const repair = withoutEscapes(each.repaired.map(({ payload }) => payload).join(''));
    const hasMask = repair !== '' && [...masks].some((mask) => repair.includes(mask));
    return hasMask ? { ...each, findings: [...each.findings, MASKED] } : each;
  };
  return { ...noted(report), ...(report.further && { further: report.further.map(noted) }) };
}
