import type { Range } from '../../../core/range.ts';
import { loneSurrogateIn, matchAt } from '../../../sim/markup/scan.ts';
import { quoted } from '../../../sim/quoted.ts';
import { decodeReferences, TAG_TYPES } from '../mock/markup/html.ts';
import { FENCE } from '../mock/markup/markdown-fence.ts';
import type { MarkupFault } from '../mock/markup/refusal.ts';
import { escapeMarker, insert, textAt, replace, type Edit } from '../../debugger/edits.ts';
import { canOpen } from './markdown-tokens.ts';
import {
  beginsElement,
  isCode,
  isTypeParameter,
  isWebTag,
  nameAt,
  whyUnclosed,
} from './html-tags.ts';

/** Why markup is refused, and the edit that mends it. */
export interface Diagnosis {
  why: string;
  edit: Edit;
  /** Where the cause is, if that is not where Telegram points. */
  culprit?: Range;
}

/** What the author most likely meant by a reserved character. */
const HINTS: Record<string, string> = {
  '#': ' There are no headings.',
  '|': ' There are no tables.',
  '`': ' That holds inside a code block too.',
  '>': ' It begins a quote only at the start of a line.',
};

/** For MarkdownV2 and for legacy Markdown. */
export function diagnoseMarkdown(source: string, { kind, range, open }: MarkupFault): Diagnosis {
  const character = source.charAt(range.start);
  const escapeAt = (start: number): Edit => insert(start, '\\');
  switch (kind) {
    case 'unclosed_url':
      return { why: 'This link’s target has no closing bracket.', edit: escapeAt(range.start - 1) };
    case 'bad_emoji_link':
      return {
        why: 'MarkdownV2 has no images: ![…](…) is for tg://emoji and tg://time. Before a link, a “!” needs a backslash.',
        edit: escapeAt(range.start),
      };
    case 'reserved_character':
      // The link is sound: a marker in its label is what kept the bracket from closing it.
      if (character === ']' && open.some((it) => textAt(source, it) === '[')) {
        return unclosed(source, open.at(-1) ?? range);
      }
      return {
        why: `MarkdownV2 reserves ${quoted(character)}: as text, it needs a backslash before it.${HINTS[character] ?? ''}`,
        edit: escapeAt(range.start),
      };
    default:
      // One stray marker keeps all those around it from closing, and Telegram names the last.
      return unclosed(source, open.find((it) => looksLikeText(source, it)) ?? range);
  }
}

function unclosed(source: string, marker: Range): Diagnosis {
  const spelling = textAt(source, marker);
  if (spelling.startsWith(FENCE)) {
    return {
      why: 'This code block is never closed. A text that was cut to length, or is still arriving, often ends like that.',
      edit: insert(source.length, `\n${FENCE}`),
    };
  }
  const edit = escapeMarker(source, marker);
  return {
    why: `This ${quoted(spelling)} begins formatting that is not closed in time. As text, write ${quoted(edit.text)}.`,
    edit,
    culprit: marker,
  };
}

/** As in `file_name`, `2 * 3`, or a list's bullet. */
function looksLikeText(source: string, marker: Range): boolean {
  const isStyle = /^[*_~]+$/.test(textAt(source, marker));
  return isStyle && !canOpen(source, marker);
}

const TAG = /<(\/?)([a-z][a-z\d-]*)(?:\s[^<>]*|\/)?>/iy;

export function diagnoseHtml(source: string, fault: MarkupFault): Diagnosis {
  const { kind, range } = fault;
  switch (kind) {
    case 'unquoted_value':
      return {
        why: 'An attribute’s value needs quotes unless it is only letters, digits, dots and hyphens.',
        edit: replace(range, `"${textAt(source, range).replaceAll('"', '&quot;')}"`),
      };
    case 'unclosed_element':
      if (isTypeParameter(source, range)) return takenForTag(source, range);
      return {
        why: whyUnclosed(source, range),
        edit: beginsElement(source, range)
          ? insert(source.length, `</${nameAt(source, range)}>`)
          : escapeTag(range),
      };
    case 'bad_attribute':
      return {
        why: '<tg-emoji> needs a number in emoji-id, and the format of a <tg-time> is r, or letters out of wdDtT.',
        edit: escapeTag(range),
      };
    case 'surrogate_reference':
      return surrogate(source, range);
    default:
      return strayTag(source, fault);
  }
}

/** A `<` that begins nothing which may stand here. */
function strayTag(source: string, { kind, range, open }: MarkupFault): Diagnosis {
  const [whole = '', slash, spelling = ''] = matchAt(TAG, source, range.start) ?? [];
  const name = spelling.toLowerCase();
  const tag = { start: range.start, end: range.start + whole.length };
  const escape = (why: string): Diagnosis => ({ why, edit: escapeTag(range) });

  if (!whole) {
    return escape(
      'Telegram takes every < for the start of a tag, and no whole tag follows. As text, write “&lt;”.',
    );
  }
  if (kind === 'malformed_tag') {
    return escape(
      `The tag ${quoted(whole)} is not well formed. Check its quotes; within them, write " as “&quot;”.`,
    );
  }
  const inner = open.at(-1);
  if (slash && inner && open.some((it) => nameAt(source, it) === name)) {
    return crossedTags(source, tag, inner);
  }
  if (inner && isCode(nameAt(source, inner))) {
    return escape(
      'Telegram reads tags inside <code> and <pre> too. Write each < in code as “&lt;”.',
    );
  }
  if (kind === 'plain_span') {
    return {
      why: 'The only <span> that Telegram knows is <span class="tg-spoiler">.',
      edit: escapeTag(range),
    };
  }
  if (slash && TAG_TYPES.has(name)) {
    return {
      why: `This </${name}> closes nothing: no <${name}> is open here.`,
      edit: escapeTag(tag),
    };
  }
  if (!isWebTag(name)) return takenForTag(source, tag);
  return escape(
    `Telegram has no <${name}>. Its tags are b, i, u, s, a, code, pre, blockquote and its own tg- tags; lines break at newlines.`,
  );
}

function takenForTag(source: string, tag: Range): Diagnosis {
  const why = `Telegram takes ${quoted(textAt(source, tag))} for a tag. As text, write its < as “&lt;”.`;
  return { why, edit: escapeTag(tag) };
}

function crossedTags(source: string, endTag: Range, inner: Range): Diagnosis {
  const [outerName, innerName] = [nameAt(source, endTag), nameAt(source, inner)];
  const isClosedLater = source.includes(`</${innerName}>`, endTag.end);
  const why = `This </${outerName}> comes while <${innerName}> is still open. Tags must close in the reverse of the order in which they opened.`;
  if (isCode(outerName) && !isCode(innerName) && !isClosedLater)
    return { why, edit: escapeTag(inner) };
  const reopened = isClosedLater ? textAt(source, inner) : '';
  return { why, edit: replace(endTag, `</${innerName}>${textAt(source, endTag)}${reopened}`) };
}

function surrogate(source: string, range: Range): Diagnosis {
  const pair = matchAt(/(?:&#\w+;){2}/y, source, range.start)?.[0] ?? '';
  const character = decodeReferences(pair);
  const isWhole = pair !== '' && !loneSurrogateIn(character);
  return {
    why: 'This reference is half of a surrogate pair. Give the whole code point, or the character itself.',
    edit: isWhole
      ? replace({ start: range.start, end: range.start + pair.length }, character)
      : replace(range, '\ufffd'),
  };
}

function escapeTag({ start }: Range): Edit {
  return replace({ start, end: start + 1 }, '&lt;');
}
