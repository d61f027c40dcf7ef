import type { IBufferCell, IBufferLine, Terminal } from '@xterm/headless';
import { lineOf, RGB, type Row, type Span, type Style } from './row.ts';

/** xterm.js has no public way to read a link's target, or to compare a line quickly. */
declare module '@xterm/headless' {
  interface Terminal {
    _core: { _oscLinkService: { getLinkData(id: number): { uri: string } | undefined } };
  }
  interface IBufferLine {
    _line: { _data: Uint32Array; _combined: Record<number, string> };
  }
  interface IBufferCell {
    fg: number;
    bg: number;
    extended: { urlId: number };
    hasExtendedAttrs(): number;
  }
}

interface Seen {
  cells: Uint32Array;
  /** Characters of several code points, which are kept apart from the cells. */
  clusters: string;
  row: Row;
}

function linkIdOf(cell: IBufferCell): number {
  return cell.hasExtendedAttrs() ? cell.extended.urlId : 0;
}

function styleOf(cell: IBufferCell, terminal: Terminal): Style {
  const style: Style = {};
  if (cell.isBold()) style.bold = true;
  if (cell.isItalic()) style.italic = true;
  if (cell.isDim()) style.dim = true;
  if (cell.isUnderline()) style.underline = true;
  if (cell.isStrikethrough()) style.strike = true;
  if (cell.isInverse()) style.inverse = true;
  if (!cell.isFgDefault()) style.color = cell.getFgColor() + (cell.isFgRGB() ? RGB : 0);
  if (!cell.isBgDefault()) style.background = cell.getBgColor() + (cell.isBgRGB() ? RGB : 0);
  const link = terminal._core._oscLinkService.getLinkData(linkIdOf(cell));
  if (link) style.link = link.uri;
  return style;
}

export function readRow(line: IBufferLine, terminal: Terminal): Row {
  const cell = terminal.buffer.active.getNullCell();
  const spans: Span[] = [];
  let [fg, bg, linkId, width] = [-1, -1, -1, 0];
  let span: Span = { text: '', style: {} };
  for (let x = 0; x < terminal.cols && line.getCell(x, cell); x += cell.getWidth() || 1) {
    if (cell.fg !== fg || cell.bg !== bg || linkIdOf(cell) !== linkId) {
      [fg, bg, linkId] = [cell.fg, cell.bg, linkIdOf(cell)];
      span = { text: '', style: styleOf(cell, terminal) };
      spans.push(span);
    }
    const characters = cell.getChars();
    const isSpace = characters === '' || characters === ' ' || characters === '\u00a0';
    span.text += isSpace ? ' ' : characters;
    if (!isSpace) width = x + cell.getWidth();
  }
  while (spans.at(-1)?.text.trimEnd() === '') spans.pop();
  const last = spans.at(-1);
  if (last) last.text = last.text.trimEnd();
  return {
    text: lineOf(spans).text,
    spans,
    width,
    columns: terminal.cols,
    continues: line.isWrapped,
  };
}

function sameCells(a: Uint32Array, b: Uint32Array): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** Reads the screen. A line that has not changed, or has only moved, gives the same `Row` again. */
export class ChangedLines {
  #seen: Seen[] = [];

  read(terminal: Terminal): Row[] {
    const buffer = terminal.buffer.active;
    const before = this.#seen;
    this.#seen = [];
    for (let y = 0; y < terminal.rows; y++) {
      const line = buffer.getLine(buffer.baseY + y);
      if (!line) break;
      const cells = line._line._data;
      const clusters = Object.values(line._line._combined).join();
      const isSame = (seen: Seen | undefined): boolean =>
        seen?.clusters === clusters &&
        seen.row.continues === line.isWrapped &&
        sameCells(seen.cells, cells);
      const known = isSame(before[y]) ? before[y] : before.find(isSame);
      this.#seen.push(known ?? { cells: cells.slice(), clusters, row: readRow(line, terminal) });
    }
    return this.#seen.map((seen) => seen.row);
  }
}
