import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import { PLATFORM_NAMES, PLATFORMS } from '../index.ts';
import { MOCKS } from '../mocks.ts';
import { PAYLOAD_KINDS } from './detect.ts';
import { examine, MAX_FINDINGS_OF_A_KIND, type Placer } from './examine.ts';
import { MOST_FAILURES, type Failure, type Log, type LoggedRequest } from './input/log.ts';
import type { LoggedError } from './input/logged-errors.ts';
import type { LintFinding, LintReport } from './report.ts';

const A_LOG = { readAs: PAYLOAD_KINDS['bot-log'], repaired: [] };

const ANY_PLATFORM = PLATFORMS.map((platform) => PLATFORM_NAMES[platform]).join(' or ');
const HOW_TO_LOG_WHOLE = 'Log the request with JSON.stringify or json.dumps, which cut nothing.';

/** The report on a log's first failure, with the others under it. Errors whose text is there come first. */
export function examineLog(log: Log, place: Placer): LintReport {
  const rank = ({ error, request }: Failure): number =>
    !error ? 3 : request ? 0 : error.needsText ? 1 : 2;
  const [first, ...further] = log.failures
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MOST_FAILURES)
    .map((failure) => examineFailure(failure, place));
  if (!first) return examineQuietLog(log, place);
  const surplus = log.surplus + Math.max(0, log.failures.length - MOST_FAILURES);
  if (surplus > 0) {
    const why = `The log has ${countOf(surplus, 'more failure')}, which the debugger has not examined.`;
    further.push({ ...A_LOG, status: 'unjudged', findings: [cause('unjudged', why, place)] });
  }
  return further.length > 0 ? { ...first, further } : first;
}

function cause(kind: string, why: string, place: Placer, range?: Range): LintFinding {
  return { severity: 'error', kind, why, ...place(range) };
}

function examineFailure(failure: Failure, place: Placer): LintReport {
  if (!failure.error) return examineRequest(failure.request, place);
  const { error, request, isExact } = failure;
  if (!request) return examineError(error, place);
  const report = examineRequest(request, place);
  const { cut, text } = request.text;
  if (!cut) {
    const doubt = isExact
      ? ''
      : ' that has another error or offset, so the text may have been changed';
    return { ...report, readAs: report.readAs + doubt };
  }
  // Of a text that was cut short, only the fault that gives the logged error is sure to be real.
  const why = `${cutShort(text)}${isExact ? '' : ', and they do not show the fault'}. No repair is offered, as it would lack the rest. ${HOW_TO_LOG_WHOLE}`;
  const known = isExact
    ? report.findings.slice(0, 1)
    : error.why
      ? causesOf(error, error.why, place)
      : [];
  const findings = [...known, cause('truncated', why, place, cut)];
  const { platform, words } = error;
  return {
    status: 'refused',
    platform,
    error: words,
    readAs: report.readAs,
    findings,
    repaired: [],
  };
}

function cutShort(text: string): string {
  return `The logger truncated the text: the log holds only its first ${countOf(text.length, 'character')}`;
}

function examineRequest({ envelope }: LoggedRequest, place: Placer): LintReport {
  return examine({ ...envelope, readAs: `${envelope.readAs}, from a log` }, place);
}

function causesOf({ kind, ranges }: LoggedError, why: string, place: Placer): LintFinding[] {
  return ranges.slice(0, MAX_FINDINGS_OF_A_KIND).map((range) => cause(kind, why, place, range));
}

/** An error that no text in the log gives again. */
function examineError(error: LoggedError, place: Placer): LintReport {
  const { platform, words, why, needsText, mode } = error;
  if (!needsText) {
    const findings = causesOf(error, why, place);
    return { ...A_LOG, status: 'refused', platform, error: words, findings };
  }
  const lack = `This log has the error “${words}”${mode ? ` of parse_mode ${mode}` : ''}, but not the text that caused it.`;
  const explanation = [lack, why, MOCKS[platform].debugger.howToLog].filter(Boolean).join(' ');
  const findings = causesOf({ ...error, kind: 'unreadable' }, explanation, place);
  return { ...A_LOG, status: 'unreadable', findings };
}

/** A log in which no error of a platform's was found, and no text is refused. */
function examineQuietLog({ requests, trouble }: Log, place: Placer): LintReport {
  const last = requests.at(-1);
  if (!last) {
    const why = `This log has no text that was sent, and no error from ${ANY_PLATFORM}. ${MOCKS[PLATFORMS[0]].debugger.howToLog}`;
    return { ...A_LOG, status: 'unreadable', findings: [cause('unreadable', why, place)] };
  }
  const truncated = requests.flatMap(({ text: { text, cut } }) => {
    const why = `${cutShort(text)}, so it cannot be judged. ${HOW_TO_LOG_WHOLE}`;
    return cut ? [cause('truncated', why, place, cut)] : [];
  });
  const why = `The log reports a failure here, but not with an error from ${ANY_PLATFORM}. The texts that it holds would not be refused, so look for the cause elsewhere.`;
  const doubts =
    truncated.length === 0 && trouble ? [cause('unjudged', why, place, trouble)] : truncated;
  if (doubts.length > 0) {
    return { ...A_LOG, status: 'unjudged', findings: doubts.slice(0, MAX_FINDINGS_OF_A_KIND) };
  }
  const report = examineRequest(last, place);
  if (requests.length === 1) return report;
  const others = `silent damage in the ${countOf(requests.length - 1, 'earlier text')}`;
  return {
    ...report,
    readAs: `${report.readAs}: the last of ${countOf(requests.length, 'text')}, none of which is refused`,
    unchecked: [...(report.unchecked ?? []), others],
  };
}
