import type { Range } from '../../../core/range.ts';
import { countOf } from '../../../core/units.ts';
import {
  barePercentSignsIn,
  isMeantAsFormula,
  isWrap,
  standsApart,
} from '../../../sim/markup/intent.ts';
import { rangesOf, skip } from '../../../sim/markup/scan.ts';
import { quoted } from '../../../sim/quoted.ts';
import { unescapeAll } from '../../../sim/verdict/words.ts';
import { insert, replace, textAt, type Edit } from '../../debugger/edits.ts';
import { PYTHON_NAME } from '../../debugger/markers.ts';
import type { Note } from '../../debugger/payload.ts';
import type { KnownError } from '../../debugger/row.ts';
import { REFUSALS, RICH_LIMITS, type RichChange, type RichFault } from '../mock/rich/findings.ts';
import { beginsElement, isTypeParameter, nameAt, whyUnclosed } from './html-tags.ts';

// Explains each refusal and each silent change that the mock finds in a rich message.

const { bytes, characters, blocks, depth, columns, media, spans } = RICH_LIMITS;

const CAUSES: Record<RichFault['kind'], string> = {
  no_content: 'A rich message needs blocks, markdown or html.',
  malformed: 'This does not have the shape that the Bot API gives it.',
  bad_encoding: 'This has half of a surrogate pair: the text was cut in the middle of a character.',
  empty_list: 'A list needs an item.',
  mixed_list: 'Either every item of a list has a type, or none has.',
  empty_markdown: 'The Markdown is empty.',
  empty:
    'The message has no blocks, or only dividers. An empty list of blocks overrides markdown and html.',
  empty_block:
    'A heading, a footer, a code block, a table, details or a list’s item has nothing in it.',
  too_long: `A rich message holds ${countOf(characters, 'character')}, formulas included.`,
  too_many_blocks: `A rich message holds ${countOf(blocks, 'block')}. Nested blocks, list items and table rows count.`,
  too_deep: `A rich message has ${countOf(depth, 'level')}. Each container, the block and each style count.`,
  too_many_columns: `A table holds ${countOf(columns, 'column')}.`,
  too_many_media: `A rich message holds ${countOf(media, 'image')} and other files.`,
  too_many_styles: `A rich message holds about ${countOf(spans, 'styled run')}.`,
  thinking_in_message: 'Only a draft may have a thinking block.',
  local_link: 'A link to a local path refuses the whole message.',
  bad_email: 'A link to something that is no email address refuses the whole message.',
  bad_image: 'An image needs a web address, or the whole message is refused.',
  image_not_found:
    'Telegram fetches each image, and refuses the whole message if it cannot reach one.',
};

export const RICH_ERRORS = Object.entries(REFUSALS)
  .map(([kind, words]): KnownError => {
    const pattern =
      kind === 'malformed' ? /can\\*['’]t parse (?:InputRich\w+|RichText)/ : RegExp(words);
    return [`rich_${kind}`, pattern, CAUSES[kind as RichFault['kind']]];
  })
  .filter(([kind]) => kind !== 'rich_bad_encoding');

const MARKDOWN_LINK = /^!?\[(.*)\]\(<?(.*?)>?(?: ".*")?\)$/s;

/** The string that a finding is in, and which markup it is, if any. */
export interface Context {
  source: string;
  range: Range;
  markup: string | undefined;
}

function escaped(text: string): string {
  return text.replace(/[\\`*_~=|$[#]/g, '\\$&').replaceAll('<', '&lt;');
}

/** In Markdown, a link becomes its label with the address after it. */
function unlinked({ source, range, markup }: Context): Edit[] {
  const [, label, address] = MARKDOWN_LINK.exec(textAt(source, range)) ?? [];
  if (markup !== 'markdown' || address === undefined) return [];
  return [replace(range, `${label} (\`${address}\`)`.trimStart())];
}

/** Why a fault refuses the message, and how to mend it. */
export function causeOf(kind: RichFault['kind'], context: Context): Note {
  const edits = /link|image|email/.test(kind) ? unlinked(context) : [];
  return { kind: `rich_${kind}`, why: CAUSES[kind], edits };
}

/**
 * The dollars of a formula that are meant as text. Telegram runs on past a dollar that cannot close,
 * so in `$5, where $x$` the price opens a formula which only the real one's end closes.
 */
function strayDollars({ source, range }: Context): number[] {
  const typed = textAt(source, range);
  if (!typed.startsWith('$') || typed.startsWith('$$')) return [];
  const dollars = rangesOf(/(?<!\\)\$/g, typed).map(({ start }) => range.start + start);
  const start = dollars.findLast((at) => at < range.end - 1) ?? range.start;
  return isMeantAsFormula(source, { start, end: range.end })
    ? dollars.filter((at) => at < start)
    : dollars;
}

/** What to say of a change, and how to undo it. Nothing, if the author meant it. */
export function damageOf(kind: RichChange['kind'], context: Context): Note | undefined {
  const { source, range, markup } = context;
  const typed = textAt(source, range);
  const note = (name: string, why: string, ...edits: Edit[]): Note => ({ kind: name, why, edits });
  const asText = replace(range, `&lt;${typed.slice(1)}`);
  switch (kind) {
    case 'cut':
      return note(
        kind,
        `Telegram keeps about ${countOf(bytes + 4, 'byte')} of a string. It drops the rest from here on, and reports success.`,
      );
    case 'field_ignored':
      return note(kind, 'Only the first of blocks, markdown and html counts, so this is ignored.');
    case 'text_missing':
      return note(
        kind,
        'This shows no text, since the field for it is missing. Check the spelling of its fields: one that Telegram does not know is ignored.',
      );
    case 'tab':
      return note(
        kind,
        'A tab becomes one space, in code too.',
        replace(range, '    '.repeat(typed.length)),
      );
    case 'character_removed':
      return note('character_changed', 'Telegram removes this character, or makes it a space.');
    case 'dropped_link':
      return note(
        kind,
        'This link is lost. It needs a web address with no space, quote or angle bracket in it.',
        ...unlinked(context),
      );
    case 'image':
      return note(
        'image_fetched',
        'Telegram fetches this file, and refuses the whole message if that fails. The debugger has not fetched it.',
      );
    case 'line_joined': {
      if (isWrap(source, range.start)) return undefined;
      const [how, text] = markup === 'html' ? ['<br>', '<br>'] : ['two spaces before it', '  '];
      const at = range.start - Number(source[range.start - 1] === '\r');
      return note(
        'lines_joined',
        `One line break shows as a space. To keep it, write ${how}.`,
        insert(at, text),
      );
    }
    case 'unknown_tag':
      return note(
        'tag_eaten',
        `Telegram takes ${quoted(typed)} for an unknown tag, and drops it. As text, write its < as “&lt;”.`,
        ...(markup === 'html' && source.includes(`</${/[\w-]+/.exec(typed)?.[0]}>`)
          ? []
          : [asText]),
      );
    case 'unclosed_tag':
      if (!typed.startsWith('</') && !isTypeParameter(source, range)) {
        const close = insert(source.length, `</${nameAt(source, range)}>`);
        const edit = markup === 'html' && beginsElement(source, range) ? close : asText;
        return note('tag_eaten', whyUnclosed(source, range), edit);
      }
      return note(
        'tag_eaten',
        `Telegram takes ${quoted(typed)} for a tag, though it has no partner. As text, write its < as “&lt;”.`,
        asText,
      );
    case 'script':
      return note('tag_eaten', 'A script vanishes with all that is in it.', asText);
    case 'unknown_entity':
      return note(
        'shown_as_typed',
        `${quoted(typed)} shows as typed. Telegram knows only 16 named entities, and numbers.`,
        replace(range, unescapeAll(typed)),
      );
    case 'formula': {
      const dollars = strayDollars(context);
      if (dollars.length === 0) return undefined;
      return note(
        'false_formula',
        'Telegram takes this dollar sign for the start of a formula, which runs to a later one, and both vanish. Write each dollar sign that is text as “\\$”.',
        ...dollars.map((at) => insert(at, '\\')),
      );
    }
    case 'formula_comment': {
      // Escaping the dollars of a false formula is the whole cure.
      if (strayDollars(context).length > 0) return undefined;
      return note(
        kind,
        'In a formula, % starts a comment, which hides it and the rest of its line. For the sign, write “\\%”.',
        ...barePercentSignsIn(typed).map((at) => insert(range.start + at, '\\')),
      );
    }
    case 'style': {
      const marker = /^(?:\*\*?|__?|==|\|\||~~)/.exec(typed)?.[0] ?? '';
      const isInName =
        !standsApart(source, range) && /^\S*$/.test(typed) && !/^\*\*\p{L}{2}/u.test(typed);
      const isGlob = /^\*\.\w|^\*+\/|\/\*+$/.test(typed);
      if (!isInName && !isGlob && skip(PYTHON_NAME, source, range.start) === range.start)
        return undefined;
      const ends = [range.start, range.end - marker.length].map((start) =>
        replace({ start, end: start + marker.length }, escaped(marker)),
      );
      return note(
        'markers_eaten',
        `This ${quoted(marker)} and the next one vanish, since Telegram reads styles inside words too. If they are text, escape them.`,
        ...ends,
      );
    }
    case 'tight_heading':
      return note(
        'false_heading',
        'A line that opens with # is a heading even without a space, and loses its #.',
        insert(range.start, '\\'),
      );
    case 'backslash_shown':
      return note(
        'shown_as_typed',
        'A backslash does not escape <, and shows. Write “&lt;”.',
        replace({ start: range.start, end: range.end + 1 }, '&lt;'),
      );
    case 'cells_dropped':
      return note(
        kind,
        'This row has more cells than the header, and these are dropped. A pipe in a cell needs a backslash, in code too.',
      );
    case 'pipes_merged':
      return note(
        kind,
        'Pipes that touch count as one, so the next cells move left. For an empty cell, put a space between them.',
        replace(range, typed.split('').join(' ')),
      );
  }
}
