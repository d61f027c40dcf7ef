import stringWidth from 'string-width';

const JOINER = 0x200d;
const EMOJI_SELECTOR = 0xfe0f;
const EXTENDS = /[\p{Mn}\p{Me}\p{Cf}\p{Emoji_Modifier}\u1160-\u11ff]/u;
const FLAG_LETTER = /\p{Regional_Indicator}/u;
const PICTURE = /\p{Extended_Pictographic}/u;
const WIDE_EMOJI = /\p{Emoji_Presentation}/u;

/** What a cell is waiting for. */
const NOTHING = 0;
const SECOND_PICTURE = 1;
const SECOND_FLAG_LETTER = 2;

function widthOf(character: string): 1 | 2 {
  // string-width takes `⏺`, `✳` and `©` for wide emoji; terminals draw them in one cell.
  if (PICTURE.test(character)) return WIDE_EMOJI.test(character) ? 2 : 1;
  return stringWidth(character) > 1 ? 2 : 1;
}

/** xterm.js keeps a state, a width and "joins the cell before" in one number. */
function pack(awaits: number, width: number, joins: boolean): number {
  return (awaits << 3) | (width << 1) | Number(joins);
}

function computeProperties(code: number, preceding: number): number {
  const character = String.fromCodePoint(code);
  const [awaits, width] = [preceding >> 3, (preceding >> 1) & 3];
  if (FLAG_LETTER.test(character)) {
    return awaits === SECOND_FLAG_LETTER
      ? pack(NOTHING, 2, true)
      : pack(SECOND_FLAG_LETTER, 1, false);
  }
  const joins = EXTENDS.test(character) || (awaits === SECOND_PICTURE && PICTURE.test(character));
  if (!joins || width === 0) return pack(NOTHING, widthOf(character), false);
  return pack(
    code === JOINER ? SECOND_PICTURE : NOTHING,
    code === EMOJI_SELECTOR ? 2 : width,
    true,
  );
}

const known = new Map<number, number>();

function charProperties(code: number, preceding: number): number {
  if (code < 0x7f) return pack(NOTHING, 1, false);
  const key = (code << 5) | preceding;
  const properties = known.get(key) ?? computeProperties(code, preceding);
  if (known.size < 50_000) known.set(key, properties);
  return properties;
}

/**
 * Cell widths by grapheme, for xterm.js. Its own tables count an emoji as one cell, and its
 * graphemes add-on misreads its data under Node (it ignores a pooled Buffer's offset).
 */
export const CELL_WIDTHS = {
  version: 'graphemes',
  charProperties,
  wcwidth: (code: number): 1 | 2 => widthOf(String.fromCodePoint(code)),
};

export function cellWidth(text: string): number {
  let total = 0;
  let preceding = 0;
  for (const character of text) {
    const properties = charProperties(character.codePointAt(0) ?? 0, preceding);
    total += ((properties >> 1) & 3) - (properties & 1 ? (preceding >> 1) & 3 : 0);
    preceding = properties;
  }
  return total;
}
