import { isObject, isTooDeep, tryParseJson } from '../core/json.ts';
import type { Platform } from '../core/platform.ts';
import type { Arrival, RecordingOrigin } from '../core/recording/recording.ts';
import type { Cutoff } from '../core/stream/delta.ts';
import { likeliestPayloadKind, type PayloadKind } from '../platforms/debugger/detect.ts';
import { PLATFORM_ROWS, PLATFORMS } from '../platforms/index.ts';
import { MOCKS } from '../platforms/mocks.ts';
import { buildTrace } from '../sim/trace/build-trace.ts';
import type { Trace } from '../sim/trace/trace.ts';
import { createVirtualClock } from '../sim/virtual-clock.ts';
import { createWorld } from '../sim/world/world.ts';
import { resolveSettings } from './settings/resolve.ts';

// Judges what someone else's formatter made of a text.

/** Where payloads go, and the dialect that they are in. */
export interface Target {
  platform: Platform;
  kind: PayloadKind;
}

const ORIGIN: RecordingOrigin = {
  format: 'markdown',
  label: "a formatter's input",
  timing: 'paced',
  notes: [],
  shortenedGaps: [],
};

/** Undefined for anything but JSON of a sane depth, which is then taken for a text. */
function jsonIn(text: string): unknown {
  const value = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  return isTooDeep(value) ? undefined : value;
}

/**
 * A formatter prints one payload, bare or as JSON, or a JSON array of them. One that is an object
 * stays JSON text. `markdown` is what the formatter was given.
 */
export function payloadsIn(output: string, markdown = ''): string[] {
  const text = output.replace(/^\uFEFF/, '').replace(/\r?\n$/, '');
  const decoded = text.startsWith('"') ? tryParseJson(text) : undefined;
  if (typeof decoded === 'string') {
    // An answer that is one quotation looks like a JSON string, but its marks are its own.
    const isQuotation = markdown.trimStart().startsWith('"') && !/"|&quot;/.test(decoded);
    if (!isQuotation) return decoded.trim() === '' ? [] : [decoded];
  }
  const list = jsonIn(text);
  if (!Array.isArray(list) || !list.every((item) => typeof item === 'string' || isObject(item))) {
    return text.trim() === '' ? [] : [text];
  }
  return list.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
}

export function platformOf(kind: PayloadKind | undefined): Platform | undefined {
  return PLATFORMS.find((each) => MOCKS[each].debugger.dialects.some(([own]) => own === kind));
}

/** From what is given, else from a payload. Undefined where neither shows the dialect. */
export function targetOf(sample: string, { kind, platform }: Partial<Target>): Target | undefined {
  const named = platformOf(kind);
  if (named && kind) return { platform: named, kind };
  const body = jsonIn(sample);
  if (isObject(body)) {
    const owner = PLATFORMS.find((each) => {
      const { textFields, checkedFields } = MOCKS[each].debugger;
      return [...textFields, ...checkedFields].some((field) => field in body);
    });
    return { platform: platform ?? owner ?? PLATFORMS[0], kind: 'request-json' };
  }
  const dialects = platform ? MOCKS[platform].debugger.dialects : [];
  const guess = dialects.length === 1 ? dialects[0]?.[0] : likeliestPayloadKind(sample);
  const owner = platformOf(guess);
  const fits = owner === (platform ?? owner);
  return guess && owner && fits ? { platform: owner, kind: guess } : undefined;
}

/**
 * Sends each payload to a mock that has no flood limits, so `calls` has one for each. The text of a
 * `partial` answer may still change, and only a refusal of it is a problem.
 */
export async function traceOfPayloads(
  markdown: string,
  payloads: readonly string[],
  { platform, kind }: Target,
  { partial, cutoff }: { partial?: boolean; cutoff?: Cutoff } = {},
): Promise<Trace> {
  const settings = resolveSettings({ simulation: { limits: 'none' } });
  const mock = MOCKS[platform];
  const clock = createVirtualClock();
  const world = createWorld({ platform, mock, settings, clock, origin: ORIGIN });
  const arrivals: Arrival[] = [
    { at: 0, phase: 'content', content: { keep: 0, add: markdown } },
    { at: 0, phase: 'final', cutoff },
  ];
  world.log.replies.push({ prompt: '', startAt: 0, arrivals, cuts: [], undelivered: [] });
  const [{ mockId }] = PLATFORM_ROWS[platform].chats;
  // An answer may itself be JSON, which a formatter passes on as text.
  const mayBeBody = kind === 'request-json' || jsonIn(markdown) === undefined;
  for (const payload of payloads) {
    const body = mayBeBody && jsonIn(payload);
    const request = mock.debugger.sendRequest(mockId, isObject(body) ? body : payload, kind);
    await Promise.all([world.request(request, { reply: 0 }), clock.run()]);
  }
  const trace = buildTrace(world.log, mock);
  if (!partial) return trace;
  const problems = trace.verdict.problems.filter((problem) => problem.kind === 'invalid_payload');
  return { ...trace, verdict: { ok: problems.length === 0, problems, warnings: [] } };
}
