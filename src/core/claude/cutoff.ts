import type { Cutoff, CutoffReason } from '../stream/delta.ts';

/** The names by which Claude's formats say why an answer is not whole. */
const REASONS = new Map<unknown, CutoffReason>([
  // A message's `stop_reason`.
  ['refusal', 'refusal'],
  ['max_tokens', 'max_tokens'],
  ['model_context_window_exceeded', 'context_window'],
  ['server_timeout', 'timeout'],
  ['pause_turn', 'paused'],
  ['compaction', 'paused'],
  ['schema_enforcement_failed', 'invalid_output'],
  // The `error` of Claude Code's assistant line.
  ['max_output_tokens', 'max_tokens'],
  // The `subtype` and `terminal_reason` of its result.
  ['error_max_turns', 'max_turns'],
  ['error_max_budget_usd', 'budget'],
  ['error_max_structured_output_retries', 'invalid_output'],
  ['prompt_too_long', 'context_window'],
  ['blocking_limit', 'context_window'],
  ['rapid_refill_breaker', 'context_window'],
  ['max_turns', 'max_turns'],
  ['budget_exhausted', 'budget'],
  ['five_hour_line_reached', 'usage_limit'],
  ['structured_output_retry_exhausted', 'invalid_output'],
  ['tool_deferred', 'paused'],
  ['background_requested', 'paused'],
  ['hook_stopped', 'interrupted'],
  ['aborted_streaming', 'interrupted'],
  ['aborted_tools', 'interrupted'],
]);

/** Claude Code's wordings, past and present, and the API's for a spending limit. */
const USAGE_LIMIT =
  /\bYou(?:['’]ve| have) (?:hit|reached) your [^.·]{0,40}limit|\bout of (?:extra )?usage\b|\b(?:usage|session|weekly|opus|sonnet|\d-hour) limit reached/i;
const FULL_CONTEXT = /\bprompt is too long\b|\bexceeds? (?:the )?context (?:limit|window)\b/i;

/** Only a date, a time and a zone are taken from an error, so that nothing else reaches the chat. */
const DAY = String.raw`(?:[A-Z][a-z]{2} \d\d?(?:, \d{4})?|\d{4}-\d\d-\d\d)`;
const TIME = String.raw`\d\d?(?:(?::\d\d)? ?[apAP][mM]|:\d\d)`;
const ZONE = String.raw`(?: UTC| \((?:UTC|[A-Z][a-z]{2,9}(?:/[\w+-]{1,20}){1,2})\))?`;
const RESET_TIME = new RegExp(
  String.raw`\b(?:resets?|regain access)(?: at| on)? ((?:${DAY}(?:,| at)? )?${TIME}${ZONE}|${DAY})`,
);
/** As in `Claude AI usage limit reached|1760000400`. */
const RESET_SECONDS = /\|(\d{10})\b/;
const LATEST_SECONDS = 1e10;

/** The cutoff for the first of these names that is in `REASONS`. */
export function cutoffNamed(...names: unknown[]): Cutoff | undefined {
  const reason = names.map((name) => REASONS.get(name)).find(Boolean);
  return reason && { reason };
}

function utcTime(seconds: number): string | undefined {
  if (!(seconds > 0 && seconds < LATEST_SECONDS)) return undefined;
  const day = { month: 'short', day: 'numeric' } as const;
  const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', timeZone: 'UTC' } as const;
  return `${new Intl.DateTimeFormat('en-US', { ...day, ...time }).format(seconds * 1000)} UTC`;
}

/** `resetsAt` is in Unix seconds. The error's own time is better: it is in the user's zone. */
export function usageLimit(error: string, resetsAt?: number): Cutoff {
  const seconds = resetsAt ?? Number(RESET_SECONDS.exec(error)?.[1]);
  const resets = RESET_TIME.exec(error)?.[1] ?? utcTime(seconds);
  return resets ? { reason: 'usage_limit', resets } : { reason: 'usage_limit' };
}

/** Recognises a cutoff in the text of an error that has no other fields, such as a thrown one. */
export function cutoffOfError(error: string): Cutoff | undefined {
  if (USAGE_LIMIT.test(error)) return usageLimit(error);
  return FULL_CONTEXT.test(error) ? { reason: 'context_window' } : undefined;
}
