import type { Screen } from '../../sources/terminal/screen/emulator.ts';
import { RGB, type Color, type Span } from '../../sources/terminal/screen/row.ts';

const FLAGS = [
  ['bold', 1],
  ['dim', 2],
  ['italic', 3],
  ['underline', 4],
  ['inverse', 7],
  ['strike', 9],
] as const;

function colorCodes(lead: 38 | 48, color: Color | undefined): number[] {
  if (color === undefined) return [];
  return color < RGB
    ? [lead, 5, color]
    : [lead, 2, (color >> 16) & 255, (color >> 8) & 255, color & 255];
}

function paintSpan({ text, style }: Span): string {
  const flags = FLAGS.filter(([name]) => style[name]).map(([, code]) => code);
  const codes = [0, ...flags, ...colorCodes(38, style.color), ...colorCodes(48, style.background)];
  return `\x1b[${codes.join(';')}m${text}`;
}

/**
 * Draws a screen from its cells, with positions and styles alone. None of the capture's own
 * sequences gets this far, so it cannot open a link, set the title or touch the clipboard.
 */
export function paint(rows: Screen['rows']): string {
  const lines = rows.map(
    (row, y) => `\x1b[${y + 1}H\x1b[0m\x1b[2K${row.spans.map(paintSpan).join('')}`,
  );
  return `\x1b[?25l\x1b[?7l${lines.join('')}`;
}
