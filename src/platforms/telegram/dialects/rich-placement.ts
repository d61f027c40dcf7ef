/** Decides where each line goes in a rich message: in which containers, and in what kind of block. */

import { prefixOf } from '../../../core/chunk/plain-text.ts';
import { expandTabs, isBlank } from '../../../core/format/characters.ts';
import {
  BOLD,
  BULLET,
  CHECK_BOXES,
  CODE,
  isSameBlock,
  LINK,
  MATH,
  NO_PREVIEW,
  NOTE_MARK,
  textOf,
  type Container,
  type Line,
  type Run,
  type Span,
} from '../../../core/format/document.ts';
import { readFormula } from '../../../core/format/math.ts';
import { splitAtFileNames } from './file-names.ts';

/**
 * Telegram allows 16 levels. The leaf block takes one, a footnote with every style six, and a
 * mention or an address that the server detects one more.
 */
const DEEPEST = 8;
const WIDEST_INDENT = 32;
/** `007.` would lose its zeros. */
const NUMBER = /^(?:0|[1-9]\d*)[.)]$/;
const NOTE_COLON = /^:(?:\s|$)/;

/** A container that is drawn as one. */
export type Box =
  | { type: 'item'; value: number | undefined; isChecked: boolean | undefined }
  | { type: 'blockquote' | 'expandable_blockquote' }
  | { type: 'details'; isOpen: boolean };

type Source = Container | { kind: 'fold'; start: number; isOpen?: undefined };

/** A container as this message has it. */
interface Frame {
  source: Source;
  box?: Box;
  /** An item that is laid out as text: it is too deep, or its marker is one that no list has. */
  indent?: number;
}

export type Leaf =
  | 'paragraph'
  | 'heading'
  | 'pre'
  | 'formula'
  | 'table'
  | 'rule'
  | 'footer'
  | 'note'
  | 'thinking'
  | 'summary'
  | 'marker';

export interface Placement {
  line: Line;
  frames: readonly Frame[];
  /** Outermost first. Lines in one container have the same object for it. */
  boxes: readonly Box[];
  leaf: Leaf;
  /** It goes on in the block of the line before. */
  joins: boolean;
  /** The runs of each cell. A line that is no table row has one. */
  cells: readonly (readonly Run[])[];
  /** The blocks that it adds, at most. */
  blocks: number;
  /** Characters of the line that are in no run: a check box, and the spaces between cells. */
  undrawnLength: number;
}

/** Tool output and reasoning are not in the path, as they are no part of the answer's own nesting. */
function sourcesOf({ path, quote }: Line): readonly Source[] {
  const isFolded = quote && !quote.isPassing && (quote.literal || !path);
  return isFolded ? [...(path ?? []), { kind: 'fold', start: quote.start }] : (path ?? []);
}

function checkBoxOf({ spans }: Line): boolean | undefined {
  const [first, ...rest] = spans;
  if (!first || first.end > first.start || rest.every(({ text }) => isBlank(text)))
    return undefined;
  if (first.text === `${CHECK_BOXES.done} `) return true;
  return first.text === `${CHECK_BOXES.open} ` ? false : undefined;
}

function markerOf({ role, marker, spans }: Line): string {
  return role === 'marker' ? textOf(spans) : marker;
}

/** `marker` is empty for an item that started in an earlier message, which keeps no number. */
function itemFrame(source: Source, marker: string, line: Line, canNest: boolean): Frame {
  const value = NUMBER.test(marker) ? parseInt(marker, 10) : undefined;
  const isDrawn = canNest && (marker === '' || marker === BULLET || value !== undefined);
  if (!isDrawn) return { source, indent: marker.length + 1 };
  const isChecked = marker ? checkBoxOf(line) : undefined;
  return { source, box: { type: 'item', value, isChecked } };
}

/** The rest of a `<details>` has no summary in this message, so it goes in an expandable quote. */
function boxOf({ kind, isOpen = false }: Source, hasSummary: boolean): Box {
  if (kind === 'quote') return { type: 'blockquote' };
  return kind === 'details' && hasSummary
    ? { type: 'details', isOpen }
    : { type: 'expandable_blockquote' };
}

/** The frames of the line before that this one is in too, and then its own. */
function framesOf(line: Line, open: readonly Frame[]): readonly Frame[] {
  const sources = sourcesOf(line);
  const marker = markerOf(line);
  const newItem = marker ? sources.findLastIndex(({ kind }) => kind === 'item') : -1;
  const staysOpen = ({ source, box, indent }: Frame, index: number): boolean => {
    const same = sources[index];
    if (source.kind !== same?.kind || source.start !== same.start) return false;
    const isLeftOut = source.kind === 'item' && !box && indent === undefined;
    return index !== newItem && !(isLeftOut && index < newItem);
  };
  const closed = open.findIndex((frame, index) => !staysOpen(frame, index));
  if (closed < 0 && open.length === sources.length) return open;

  const frames = open.slice(0, closed < 0 ? undefined : closed);
  let depth = frames.filter(({ box }) => box).length;
  let isInText = frames.some(({ indent }) => indent !== undefined);
  for (let index = frames.length, source; (source = sources[index]); index++) {
    let frame: Frame = { source };
    if (source.kind !== 'item') {
      const hasSummary = line.role === 'summary' && index === sources.length - 1;
      if (depth < DEEPEST) frame = { source, box: boxOf(source, hasSummary) };
    } else if (index <= newItem) {
      // An item from an earlier message is opened again only to keep the depth of one inside it.
      const own = index === newItem ? marker : '';
      frame = itemFrame(source, own, line, depth < DEEPEST && !isInText);
    }
    if (frame.box) depth++;
    isInText ||= frame.indent !== undefined;
    frames.push(frame);
  }
  return frames;
}

export function isSameList(a: Box | undefined, b: Box): boolean {
  if (a?.type !== 'item' || b.type !== 'item') return false;
  return (a.value === undefined) === (b.value === undefined);
}

function isNote({ spans: [mark, next], marker }: Line): boolean {
  return !marker && ((mark?.style ?? 0) & NOTE_MARK) !== 0 && NOTE_COLON.test(next?.text ?? '');
}

function isDisplayedFormula({ spans }: Line): boolean {
  const [first, ...rest] = spans.length > 3 ? [] : spans.filter(({ text }) => !isBlank(text));
  return first?.style === MATH && rest.length === 0 && readFormula(first.text)?.isDisplay === true;
}

/** `box` is the innermost one, if the line opens it. */
function leafOf(line: Line, box: Box | undefined, isText: boolean, above?: Leaf): Leaf {
  const { role, code } = line;
  if (line.quote?.isPassing) return 'thinking';
  if (line.cells) return 'table';
  if (code) return code.isMath ? 'formula' : 'pre';
  if (role === 'summary' && (box?.type === 'details' || above === 'summary')) return role;
  if (isText) return 'paragraph';
  if (role === 'heading' || role === 'rule' || role === 'footer') return role;
  if (role === 'marker') return box?.type === 'item' ? role : 'paragraph';
  if (isNote(line) || (above === 'note' && line.breaks === 1)) return 'note';
  return isDisplayedFormula(line) ? 'formula' : 'paragraph';
}

function joinsBlock(line: Line, leaf: Leaf, above: Placement): boolean {
  if (leaf !== above.leaf) return false;
  if (leaf === 'thinking' || leaf === 'summary') return true;
  if (line.code) return isSameBlock(line.code, above.line.code);
  if (leaf === 'note') return !isNote(line);
  const isText = leaf === 'paragraph' || leaf === 'footer';
  return isText && (line.breaks === 1 || (line.quote?.literal ?? false));
}

/** Joins neighbours that look alike, so that a payload never depends on how spans were divided. */
function runsIn(spans: readonly Run[], added: number, isProse: boolean): Run[] {
  const joined: Run[] = [];
  for (const span of spans) {
    const { href } = span;
    const last = joined.at(-1);
    const style = (span.style & ~NO_PREVIEW) | added;
    const isSame = last?.style === style && last.href === href && !(style & (MATH | NOTE_MARK));
    joined[joined.length - (isSame ? 1 : 0)] = {
      text: isSame ? last.text + span.text : span.text,
      style,
      href,
    };
  }
  const runs: Run[] = [];
  for (const { text, style, href } of joined) {
    const shown = expandTabs(text);
    const isWords = isProse && !(style & (CODE | LINK | MATH | NOTE_MARK));
    const parts = (isWords && splitAtFileNames(shown)) || [shown];
    parts.forEach((part, index) => {
      if (part !== '') runs.push({ text: part, style: index % 2 ? style | CODE : style, href });
    });
  }
  return runs;
}

/** A row's spans by column. The space after a cell's text is no part of it. */
function spansByColumn(spans: readonly Span[], starts: readonly number[]): Span[][] {
  const columns: Span[][] = starts.map(() => []);
  for (const span of spans) {
    const column = starts.findLastIndex((start) => start <= span.start);
    columns[Math.max(column, 0)]?.push(span);
  }
  for (const own of columns) {
    const last = own.at(-1);
    if (last?.text === ' ' && last.end === last.start) own.pop();
  }
  return columns;
}

/** The indent and the marker of a line in items that are laid out as text. */
function typedPrefix(line: Line, frames: readonly Frame[]): string {
  if (!line.path) return prefixOf(line);
  const items = frames.filter(({ indent }) => indent !== undefined);
  if (items.length === 0 || line.code || line.quote?.literal) return '';
  const around = markerOf(line) ? items.slice(0, -1) : items;
  const width = around.reduce((sum, { indent = 0 }) => sum + indent, 0);
  return prefixOf({ ...line, indent: Math.min(width, WIDEST_INDENT) });
}

/** What a line's own kind would have shown, where it has to go into a paragraph. */
function styleInPlaceOf({ role, code }: Line, leaf: Leaf): number {
  if (leaf === 'thinking' && code) return CODE;
  const isTitle = role === 'heading' || role === 'summary';
  return isTitle && leaf !== role ? BOLD : 0;
}

export function place(line: Line, above: Placement | undefined): Placement {
  const frames = framesOf(line, above?.frames ?? []);
  const boxes = frames === above?.frames ? above.boxes : frames.flatMap(({ box }) => box ?? []);
  const boxesAbove = above?.boxes ?? [];
  const kept = boxes.filter((box, index) => box === boxesAbove[index]).length;
  const opened = boxes.slice(kept);
  const beside = opened.length === 0 && kept === boxesAbove.length ? above : undefined;

  const prefix = typedPrefix(line, frames);
  const leaf = leafOf(line, opened.at(-1), prefix !== '', beside?.leaf);
  const joins = beside !== undefined && joinsBlock(line, leaf, beside);

  const hasCheckBox = opened.some((box) => box.type === 'item' && box.isChecked !== undefined);
  const spans = hasCheckBox ? line.spans.slice(1) : line.spans;
  const parts = line.cells ? spansByColumn(spans, line.cells.starts) : [spans];
  const isProse = line.cells !== undefined || !(line.code ?? line.quote?.literal);
  const cells = parts.map((part) => runsIn(part, styleInPlaceOf(line, leaf), isProse));
  if (prefix) cells[0]?.unshift({ text: prefix, style: 0, href: '' });

  // An item is one block, and the list around it another.
  const lists = opened.filter(
    (box, index) => box.type === 'item' && (index > 0 || !isSameList(boxesAbove[kept], box)),
  );
  // A table's row is a block too. An item that stays empty is shown as text, which parts its list.
  const own = (joins ? 0 : 1) + (leaf === 'table' || leaf === 'marker' ? 1 : 0);
  const blocks = opened.length + lists.length + own;
  const undrawnLength = line.spans.length - parts.reduce((sum, part) => sum + part.length, 0);
  return {
    line,
    frames,
    boxes,
    leaf,
    joins,
    cells,
    blocks,
    // A check box is one span of two characters.
    undrawnLength: undrawnLength + (hasCheckBox ? 1 : 0),
  };
}
