import { InputError } from './input-error.ts';
import { isObject } from './json.ts';
import { shorten } from './text.ts';
import { countOf } from './units.ts';

/** The words that a reply adds to the model's own. Notes are shown in brackets. */
export const ENGLISH = {
  placeholder: 'Thinking...',
  thinking: 'Thinking…',
  thought: 'Thought for {duration}',
  stop_button: 'Stop',

  truncated: 'response truncated — {count} characters omitted',
  tools_omitted: 'tool output omitted to fit the message limit',
  /** All of the answer stands above the bot's own message. */
  done: 'done',

  // By the result's `ending`. An error's own words stay out of the chat: they can hold a key.
  error: 'reply cut short by an error',
  aborted: 'reply stopped',
  stopped: 'reply ended unexpectedly',

  // By `cutoff.reason`.
  refusal: 'the model declined to answer',
  max_tokens: 'reply cut short: it reached the limit of output tokens',
  context_window: 'reply cut short: the context window is full',
  usage_limit: 'usage limit reached',
  max_turns: 'reply cut short: the run reached its limit of turns',
  budget: 'reply cut short: the run reached its budget',
  timeout: 'reply cut short: the server timed out',
  paused: 'reply paused before its end',
  invalid_output: 'the reply does not match the required format',
  interrupted: 'reply stopped',
  no_answer: 'the run gave no answer',
  incomplete: 'reply cut short: the run ended early',
  idle: 'reply cut short: the model stopped responding',
  expired: 'reply cut short: the time to answer this command ran out',
  /** Follows `usage_limit`. */
  resets: 'it resets {time}',

  // Tool activity.
  unnamed_tool: 'Tool',
  no_output: 'no output',
  more_lines: '{count} more lines',
  more_characters: '{count} more characters',
  tool_error: 'Error',
  file_created: 'File created',
  file_updated: 'File updated',
  image_output: 'an image',
  pdf_output: 'a PDF file',
  encrypted_output: 'encrypted output',
  other_output: 'output that is not text',
  todo_pending: 'pending',
  todo_in_progress: 'in progress',
  todo_completed: 'completed',
  /** Follows a question to the reader. */
  multiple_choice: 'You can choose more than one.',
};

export type Words = Readonly<typeof ENGLISH>;

/** Half of the smallest `chunk_size`, so that a note always fits. */
const LONGEST_WORDS = 100;

/** A bot's own words, with English for those that it leaves out. */
export function wordsFrom(given: unknown = {}): Words {
  if (!isObject(given)) throw new InputError('The option words must be an object of texts.');
  const entries = Object.entries(given).filter(([, text]) => text !== undefined);
  for (const [key, text] of entries) {
    if (!Object.hasOwn(ENGLISH, key)) {
      const keys = Object.keys(ENGLISH).join(', ');
      throw new InputError(`The option words has no key ${shorten(key)}. Its keys are ${keys}.`);
    }
    if (typeof text !== 'string' || text.trim() === '' || text.length > LONGEST_WORDS) {
      throw new InputError(`words.${key} must be a text of 1 to ${LONGEST_WORDS} characters.`);
    }
  }
  return { ...ENGLISH, ...Object.fromEntries(entries) };
}

/** Puts a value in place of a text's `{name}`. */
export function fill(text: string, name: string, value: string | number): string {
  return text.replaceAll(`{${name}}`, () => String(value));
}

/** Such as `3 more lines`, on one line. Only English has a singular here, and commas in its numbers. */
export function countMore(count: number, unit: 'line' | 'character', words = ENGLISH): string {
  const key = `more_${unit}s` as const;
  return words[key] === ENGLISH[key]
    ? countOf(count, `more ${unit}`)
    : fill(words[key], 'count', count).replace(/\s+/g, ' ');
}
