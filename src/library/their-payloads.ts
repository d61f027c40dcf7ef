import { InputError } from '../core/input-error.ts';
import { DEEPEST_JSON, isObject, isTooDeep, tryParseJson } from '../core/json.ts';
import type { Platform } from '../core/platform.ts';
import type { Arrival, RecordingOrigin } from '../core/recording/recording.ts';
import type { Cutoff } from '../core/stream/delta.ts';
import { countOf } from '../core/units.ts';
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

const MOST_PAYLOADS = 1000;

const FENCED = /^(`{3,}|~{3,})[^\n`~]*\n([^]*)\n\1$/;
const ARRAY_START = /^\[\s*["'“{]/m;
const ARRAY_END = /["'”}][\s,]*\][,;]?$/;
/** A first string with another item after it, or a first object's key. A link has neither. */
const FIRST_ITEM = /^\[\s*(?:"[^"\\]*(?:\\.[^"\\]*)*"\s*,\s*(?:["{]|$)|\{\s*"\w+"\s*:)/;

/** How a text begins, up to the first character that a formatter might write in another way. */
function openingOf(text: string): string | undefined {
  const start = text
    .slice(0, 200)
    .replace(/^(?:```|~~~).*/, '`')
    .replace(/[\s\\]/g, '');
  return /^`?[[\]{}"',:\p{L}\d]{0,40}/u.exec(start)?.[0];
}

function listIn(text: string): unknown[] | undefined {
  const list = text.startsWith('[') && tryParseJson(text.replace(/,\s*\]$/, ']'));
  return Array.isArray(list) ? list : undefined;
}

function isPayload(item: unknown): boolean {
  return typeof item === 'string' || isObject(item);
}

/**
 * The items of an output that is meant as a JSON array, or undefined if it is a text. A text can
 * begin with `[` too: it may open with a link, or the answer may itself be an array. So an output
 * that begins as the answer does is a text. A code fence and a last comma are passed over, and any
 * other fault in the array is an error.
 */
function arrayIn(output: string, markdown: string): unknown[] | undefined {
  const opening = openingOf(output);
  if (opening && opening === openingOf(markdown)) return undefined;
  const text = FENCED.exec(output)?.[2]?.trim() ?? output;
  const list = listIn(text);
  if (isTooDeep(list)) {
    throw new InputError(`The output is nested more than ${DEEPEST_JSON} levels deep.`);
  }
  if (list?.every(isPayload)) return list;
  if (list?.some(isPayload)) {
    const place = list.findIndex((item) => !isPayload(item)) + 1;
    throw new InputError(`Item ${place} of the output's array must be a string or an object.`);
  }
  const start = text.search(ARRAY_START);
  if (start === 0 && (ARRAY_END.test(text) || FIRST_ITEM.test(text))) {
    throw new InputError(
      "The output looks like an array of payloads, but it is not valid JSON. Print it with a JSON encoder, such as JSON.stringify or Python's json.dumps, and print nothing after it.",
    );
  }
  if (start > 0 && !/\[[\s\\]*["'{]/.test(markdown) && listIn(text.slice(start))) {
    throw new InputError(
      'The output has other text above its JSON array. Print only the array, and send log lines to standard error.',
    );
  }
  return undefined;
}

/**
 * A formatter prints one payload, bare or as JSON, or a JSON array of them. One that is an object
 * stays JSON text. `markdown` is what the formatter was given. Throws an `InputError` for an array
 * that is malformed or too long.
 */
export function payloadsIn(output: string, markdown = ''): string[] {
  const text = output.replace(/^\uFEFF/, '').replace(/\r?\n$/, '');
  const trimmed = text.trim();
  const decoded = trimmed.startsWith('"') ? tryParseJson(trimmed) : undefined;
  if (typeof decoded === 'string') {
    // An answer that is one quotation looks like a JSON string, but its marks are its own.
    const isQuotation = markdown.trimStart().startsWith('"') && !/"|&quot;/.test(decoded);
    if (!isQuotation) return decoded.trim() === '' ? [] : [decoded];
  }
  const list = arrayIn(trimmed, markdown.trim());
  if (!list) return trimmed === '' ? [] : [text];
  if (list.length > MOST_PAYLOADS) {
    throw new InputError(`The output is over the limit of ${countOf(MOST_PAYLOADS, 'payload')}.`);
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
