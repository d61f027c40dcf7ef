import type { Range } from '../../../../core/range.ts';
import { without, type MappedText } from '../../../../sim/markup/reading.ts';
import { offsetPastBytes, rangesOf, skip } from '../../../../sim/markup/scan.ts';
import { REMOVED, TURNED_TO_SPACE } from '../markup/clean.ts';

// Telegram's servers parse rich messages, so nothing offline can check this folder. It is modelled
// on the Bot API's documentation and on what others have published of its answers. Where they say
// nothing, a comment calls the choice a guess.

export const RICH_LIMITS = {
  /** Of any one string. TDLib cuts it at the first edge of a character from here on. */
  bytes: 34_996,
  characters: 32_768,
  blocks: 500,
  depth: 16,
  columns: 20,
  media: 50,
  /** Observed only roughly. */
  spans: 5850,
} as const;

export type Path = (string | number)[];

/** A field of the `rich_message`, and a part of it if it is a string. */
export interface Place {
  field: Path;
  range?: Range | undefined;
}

/** Telegram's words for each refusal, after `Bad Request: `. */
export const REFUSALS = {
  no_content: 'rich message must be non-empty',
  // The words for JSON of the wrong shape are a guess, apart from those for an unknown block.
  malformed: "can't parse InputRichMessage JSON object",
  bad_encoding: 'strings must be encoded in UTF-8',
  empty_list: 'list must be non-empty',
  mixed_list: 'list must be either ordered or unordered',
  empty_markdown: 'RICH_MESSAGE_MARKDOWN_INVALID',
  empty: 'RICH_MESSAGE_EMPTY',
  empty_block: 'RICH_MESSAGE_CONTENT_REQUIRED',
  too_long: 'RICH_MESSAGE_TEXT_TOO_LONG',
  too_many_blocks: 'RICH_MESSAGE_BLOCKS_TOO_MANY',
  too_deep: 'RICH_MESSAGE_DEPTH_INVALID',
  too_many_columns: 'RICH_MESSAGE_TABLE_COLS_TOO_MANY',
  too_many_media: 'RICH_MESSAGE_MEDIA_TOO_MANY',
  too_many_styles: 'RICH_MESSAGE_TOO_LARGE',
  thinking_in_message: 'RICH_MESSAGE_BLOCK_UNSUPPORTED',
  local_link: 'RICH_MESSAGE_URL_INVALID',
  bad_email: 'RICH_MESSAGE_EMAIL_INVALID',
  bad_image: 'RICH_MESSAGE_PHOTO_URL_INVALID',
  image_not_found: 'RICH_MESSAGE_PHOTO_NO_MEDIA_FOUND',
} as const;

export interface RichFault extends Place {
  kind: keyof typeof REFUSALS;
  error: string;
}

/** What Telegram does without a word. Some of it, such as a formula, is usually meant. */
export interface RichChange extends Place {
  kind:
    | 'cut'
    | 'field_ignored'
    | 'text_missing'
    | 'tab'
    | 'character_removed'
    | 'dropped_link'
    | 'image'
    | 'line_joined'
    | 'unknown_tag'
    | 'unclosed_tag'
    | 'script'
    | 'unknown_entity'
    | 'formula'
    | 'formula_comment'
    | 'style'
    | 'tight_heading'
    | 'backslash_shown'
    | 'cells_dropped'
    | 'pipes_merged';
}

const MOST_FAULTS = 200;

const MAY_BE_CLEANED = new RegExp(`${REMOVED.source}|${TURNED_TO_SPACE.source}|[\\ud800-\\udfff]`);

/** False only where `Findings.clean` would find nothing. A UTF-16 unit takes at most three bytes. */
export function needsCleaning(text: string): boolean {
  return text.length * 3 >= RICH_LIMITS.bytes || MAY_BE_CLEANED.test(text);
}

export class Findings {
  readonly faults: RichFault[] = [];
  readonly changes: RichChange[] = [];

  refuse(kind: RichFault['kind'], place: Place, words: string = REFUSALS[kind]): void {
    if (this.faults.length < MOST_FAULTS)
      this.faults.push({ kind, ...place, error: `Bad Request: ${words}` });
  }

  /** What TDLib leaves of a string before the server sees it. */
  clean(given: string, field: Path): Pick<MappedText, 'text' | 'sourceRange'> {
    if (/\p{Surrogate}/u.test(given)) this.refuse('bad_encoding', { field });
    const kept = without(REMOVED, given);
    const last = offsetPastBytes(kept.text, RICH_LIMITS.bytes - 1);
    const end = last === undefined ? kept.text.length : skip(/./suy, kept.text, last);
    const lostFrom = kept.sourceRange({ start: end, end }).start;
    const isCut = end < kept.text.length;
    if (isCut)
      this.changes.push({ kind: 'cut', field, range: { start: lostFrom, end: given.length } });
    // oxlint-disable-next-line no-control-regex -- Those that show as a space, and those that vanish.
    const changed = /\t+|[\0-\b\v\f\x0e-\x1f\u2028-\u202e]+|\u030a|\u0333|\u033f/g;
    for (const range of rangesOf(changed, isCut ? given.slice(0, lostFrom) : given)) {
      const kind = given[range.start] === '\t' ? 'tab' : 'character_removed';
      this.changes.push({ kind, field, range });
    }
    return {
      text: kept.text.slice(0, end).replace(TURNED_TO_SPACE, ' '),
      sourceRange: (range) => kept.sourceRange(range),
    };
  }
}
