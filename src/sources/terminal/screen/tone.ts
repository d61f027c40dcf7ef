import { RGB, type Color, type Style } from './row.ts';

/** What a colour does in any theme: it is the text's own, it recedes, or it stands out. */
type Tone = 'plain' | 'muted' | 'hue';

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
const BASIC_GREYS: Record<Color, number> = { 0: 0, 7: 192, 8: 128, 15: 255 };

/** Red, green and blue. Undefined for the basic hues, which each terminal chooses itself. */
function channelsOf(color: Color): number[] | undefined {
  if (color >= RGB) return [16, 8, 0].map((shift) => (color >> shift) & 255);
  if (color >= 232) return [8 + 10 * (color - 232)];
  if (color >= 16)
    return [36, 6, 1].map((step) => CUBE_LEVELS[Math.floor((color - 16) / step) % 6] ?? 0);
  const grey = BASIC_GREYS[color];
  return grey === undefined ? undefined : [grey];
}

export function toneOf({ color, dim }: Style): Tone {
  if (color === undefined) return dim ? 'muted' : 'plain';
  const channels = channelsOf(color);
  if (!channels) return 'hue';
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  if (most - least > 24) return 'hue';
  return dim || (most > 40 && least < 225) ? 'muted' : 'plain';
}

/** The colours of a theme, as far as they tell inline code from highlighted code. */
export type Theme = 'rich' | 'basic' | 'none';

/** Judged by something that every theme colours, such as a block's bullet. */
export function themeOf({ color }: Style): Theme {
  if (color === undefined) return 'none';
  return color < 16 ? 'basic' : 'rich';
}

const BLUES = new Set([4, 12]);

/**
 * The highlighter uses the 16 basic colours, and inline code the theme's accent.
 * In a theme of basic colours that accent is a blue.
 */
export function codeKindOf(style: Style, theme: Theme): 'inline' | 'highlighted' | undefined {
  const { color, link, underline } = style;
  if (color === undefined || link !== undefined || underline) return undefined;
  if (color >= 16) return toneOf(style) === 'hue' ? 'inline' : undefined;
  return theme !== 'rich' && BLUES.has(color) ? 'inline' : 'highlighted';
}
