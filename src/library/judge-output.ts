import { InputError } from '../core/input-error.ts';
import { LIMITS } from '../core/limits.ts';
import type { Platform } from '../core/platform.ts';
import { countOf } from '../core/units.ts';
import type { PayloadKind } from '../platforms/debugger/detect.ts';
import { lintPayload } from '../platforms/debugger/lint.ts';
import type { LintFinding } from '../platforms/debugger/report.ts';
import { MOCKS } from '../platforms/mocks.ts';
import type { Trace } from '../sim/trace/trace.ts';
import { payloadsIn, targetOf, traceOfPayloads, type Target } from './their-payloads.ts';

/** What a platform and the verdict make of a formatter's output. */
export interface Judgement {
  target: Target;
  /** It has one call for each payload. */
  trace: Trace;
  /** For each payload, the causes of its refusal. */
  causes: LintFinding[][];
}

/** Without a `kind`, the payloads are read in the platform's likeliest dialect. */
export async function judgeOutput(
  markdown: string,
  output: string | string[],
  platform: Platform,
  kind?: PayloadKind,
): Promise<Judgement> {
  if ([output].flat().join('').length > LIMITS.replyLength) {
    throw new InputError(
      `The output is over the limit of ${countOf(LIMITS.replyLength, 'character')}.`,
    );
  }
  const payloads = typeof output === 'string' ? payloadsIn(output, markdown) : output;
  const [usual = 'request-json'] = MOCKS[platform].debugger.dialects[0] ?? [];
  const sample = payloads[0]?.startsWith('{') ? payloads[0] : payloads.join('\n');
  const target = targetOf(sample, { platform, kind }) ?? { platform, kind: usual };
  const trace = await traceOfPayloads(markdown, payloads, target);
  const causes = payloads.map((payload, index) => {
    if ((trace.calls[index]?.status ?? 0) < 400) return [];
    const { findings } = lintPayload(payload, payload.startsWith('{"') ? undefined : target.kind);
    return findings.filter(({ severity }) => severity === 'error');
  });
  return { target, trace, causes };
}
