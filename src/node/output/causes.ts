import { parseIfJson } from '../../core/json.ts';
import type { Platform } from '../../core/platform.ts';
import { lintPayload } from '../../platforms/debugger/lint.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { sourceEndOf } from '../../sim/trace/history.ts';
import type { Problem, Trace, TraceCall } from '../../sim/trace/trace.ts';
import { excerpt } from './lint-report.ts';

/** The payload debugger's cause for a parse error, over its place in the payload. */
function causeOfRefusal(
  { payload, request, jsonField, error = '' }: TraceCall,
  platform: Platform,
): string[] {
  if (jsonField) {
    const body = JSON.stringify({ ...request.body, [jsonField]: parseIfJson(payload) });
    const report = lintPayload(body, 'request-json');
    const [cause] = report.status === 'refused' && report.error === error ? report.findings : [];
    return cause?.range ? [cause.why, excerpt(body, cause.range)] : [];
  }
  const dialect = MOCKS[platform].debugger.unparsedDialect?.(request.body, error);
  const [cause] = dialect ? lintPayload(payload, dialect).findings : [];
  return cause?.range ? [cause.why, excerpt(payload, cause.range)] : [];
}

function lacksLastCall({ replies, calls }: Trace, index: number): boolean {
  const reply = replies[index];
  const last = calls.findLast((call) => call.reply === index);
  return !!reply && !!last && last.at < sourceEndOf(reply, undefined);
}

/** What the trace tells of a problem's cause, as lines to stand under it. */
export function causesOf({ kind, call = -1, reply = -1 }: Problem, trace: Trace): string[] {
  const refused = trace.calls[call];
  if (kind === 'invalid_payload' && refused) return causeOfRefusal(refused, trace.platform);
  return kind === 'missing' && lacksLastCall(trace, reply)
    ? ["The bot made no call once Claude's answer had ended."]
    : [];
}
