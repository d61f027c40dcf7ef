import type { Range } from '../../../../core/range.ts';
import { utf8Length } from '../../../../core/text.ts';

export type MarkupFaultKind =
  | 'unsupported_tag'
  | 'malformed_tag'
  | 'unquoted_value'
  | 'plain_span'
  | 'unexpected_end_tag'
  | 'unmatched_end_tag'
  | 'unclosed_element'
  | 'bad_attribute'
  | 'surrogate_reference'
  | 'reserved_character'
  | 'unclosed_entity'
  | 'unclosed_url'
  | 'bad_emoji_link';

type TextFaultKind =
  | 'empty'
  | 'blank'
  | 'too_many_bytes'
  | 'too_long'
  | 'entities_too_long'
  | 'bad_encoding'
  | 'bad_parse_mode'
  | 'bad_entity';

/** Telegram's reason to refuse a text. The message is the Bot API's `description`. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly kind: MarkupFaultKind | TextFaultKind;
  /** The place at fault, in the text as it was sent. */
  readonly range: Range | undefined;

  constructor(kind: Refusal['kind'], words: string, range?: Range) {
    super(`Bad Request: ${words}`);
    this.kind = kind;
    this.range = range;
  }
}

export class MarkupFault extends Refusal {
  declare readonly kind: MarkupFaultKind;
  declare readonly range: Range;
  /** The markers that were open at the time, outermost first. */
  readonly open: readonly Range[];

  constructor(kind: MarkupFaultKind, words: string, range: Range, open: readonly Range[] = []) {
    super(kind, `can't parse entities: ${words}`, range);
    this.open = open;
  }
}

/** Errors count UTF-8 bytes, while entities count UTF-16 units. */
export function atByte(source: string, offset: number): string {
  return `at byte offset ${utf8Length(source.slice(0, offset))}`;
}

export type Answer<Value> = ({ ok: true } & Value) | { ok: false; description: string };

export function answer<Value extends object>(work: () => Value): Answer<Value> {
  const result = attempt(work);
  return result instanceof Refusal
    ? { ok: false, description: result.message }
    : { ok: true, ...result };
}

export function attempt<Value>(work: () => Value): Value | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
