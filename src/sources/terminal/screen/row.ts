/** A palette index up to 255, or `RGB` plus a 24-bit value. */
export type Color = number;
export const RGB = 1 << 24;

export interface Style {
  bold?: boolean;
  italic?: boolean;
  dim?: boolean;
  underline?: boolean;
  strike?: boolean;
  inverse?: boolean;
  color?: Color;
  background?: Color;
  /** The target of an OSC 8 link. */
  link?: string;
}

export interface Span {
  text: string;
  style: Style;
}

/** Styled text: a row of the screen, a part of one, or several joined. */
export interface Line {
  text: string;
  spans: readonly Span[];
}

/** A row as it was drawn. Never changed, so that frames can share it. */
export interface Row extends Line {
  /** The cells that its text takes. */
  width: number;
  /** The width of the terminal at the time. */
  columns: number;
  /** The terminal itself, not the program, wrapped the row above into this one. */
  continues: boolean;
}

export function lineOf(spans: readonly Span[]): Line {
  return { text: spans.map((span) => span.text).join(''), spans };
}

export function joinLines(lines: readonly Line[], glue: string): Line {
  const gap = glue === '' ? [] : [{ text: glue, style: {} }];
  return lineOf(lines.flatMap(({ spans }, index) => (index === 0 ? spans : [...gap, ...spans])));
}

export function sliceLine(line: Line, start: number, end = line.text.length): Line {
  const spans: Span[] = [];
  let offset = 0;
  for (const { text, style } of line.spans) {
    const part = text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    if (part !== '') spans.push({ text: part, style });
    offset += text.length;
  }
  return { text: line.text.slice(start, end), spans };
}

export function indentOf({ text }: Line): number {
  return text.length - text.trimStart().length;
}

export function trimLine(line: Line): Line {
  return sliceLine(line, indentOf(line), line.text.trimEnd().length);
}

export function indentRow(row: Row, cells: number): Row {
  const spaces = { text: ' '.repeat(cells), style: {} };
  return { ...row, ...lineOf([spaces, ...row.spans]) };
}

export function isBlank({ text }: Line): boolean {
  return text === '';
}

/** Spaces are often cursor moves, so their style means nothing. */
export function inkOf({ spans }: Line): Span[] {
  return spans.filter((span) => span.text.trim() !== '');
}

export function firstStyle(line: Line): Style {
  return inkOf(line)[0]?.style ?? {};
}

/** Text without what wrapping and padding change. */
export function squash(text: string): string {
  return text.replace(/[\s▎]+/g, '');
}
