/**
 * Builds a rich message from its placed lines. Telegram refuses a block with nothing in it, and a
 * formula must be whole. So what has not fully arrived, or was cut, shows as text.
 */

import { isBlank } from '../../../core/format/characters.ts';
import {
  BOLD,
  CODE,
  ITALIC,
  LINK,
  MATH,
  NOTE_MARK,
  STRIKE,
  textOf,
  type Run,
  type Style,
} from '../../../core/format/document.ts';
import { isWholeLatex, readFormula, withPercentSigns } from '../../../core/format/math.ts';
import type { RichBlock, RichCell, RichInline, RichListItem } from '../rich-message.ts';
import type { RichMessage, RichStyle } from '../rich-message.ts';
import { isSameList, type Box, type Placement } from './rich-placement.ts';

/** Outermost first. */
const NESTING = [LINK, BOLD, ITALIC, STRIKE, CODE];
const STYLES: Record<Style, RichStyle> = {
  [BOLD]: 'bold',
  [ITALIC]: 'italic',
  [STRIKE]: 'strikethrough',
  [CODE]: 'code',
};
const ALIGNMENTS = ['left', 'center', 'right'] as const;
/** Telegram silently drops a link whose address holds one of these. */
const BREAKS_A_URL = /[\s"<>]/g;
/** Any other label may be a class of characters, unless the message has both its mark and its note. */
const NOTE_NUMBER = /^[1-9]\d{0,2}$/;
const RIGHT_TO_LEFT = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}]/gu;
const LETTER = /\p{L}/gu;

const plainRun = (text: string): Run => ({ text, style: 0, href: '' });
const isMark = ({ style }: Run): boolean => (style & (NOTE_MARK | LINK)) === NOTE_MARK;
const labelOf = ({ text }: Run): string => text.slice('[^'.length, -1);
const nameOf = (mark: Run): string => `fn-${labelOf(mark).toLowerCase()}`;

/** Splits a list before each element for which `starts` holds. */
function splitBefore<Item>(
  items: readonly Item[],
  starts: (item: Item, previous: Item) => boolean,
): [Item, ...Item[]][] {
  const groups: [Item, ...Item[]][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (!group || starts(item, group.at(-1) ?? item)) groups.push([item]);
    else group.push(item);
  }
  return groups;
}

/** Telegram cuts the spaces at a block's end, so an edit that added only those would change nothing. */
function trimmed(runs: readonly Run[]): readonly Run[] {
  const end = runs.findLastIndex(({ text }) => text.trimEnd() !== '');
  const last = runs[end];
  return last ? [...runs.slice(0, end), { ...last, text: last.text.trimEnd() }] : [];
}

function runsOfLines(lines: readonly Placement[]): readonly Run[] {
  const runs: Run[] = [];
  lines.forEach(({ line, cells }, index) => {
    if (index > 0) runs.push(plainRun('\n'.repeat(line.breaks)));
    for (const run of cells[0] ?? []) runs.push(run);
  });
  return trimmed(runs);
}

/** Joins adjacent strings, and unwraps a list of one. */
function compact(parts: readonly RichInline[]): RichInline {
  const joined: RichInline[] = [];
  const add = (part: RichInline): void => {
    const last = joined.at(-1);
    if (Array.isArray(part)) part.forEach(add);
    else if (typeof part !== 'string' || typeof last !== 'string') joined.push(part);
    else joined[joined.length - 1] = last + part;
  };
  parts.forEach(add);
  return joined.length > 1 ? joined : (joined[0] ?? '');
}

class BlockWriter {
  /** The names of the footnotes that this message holds, and of those that it refers to. */
  private readonly notes = new Set<string>();
  private readonly marks = new Set<string>();

  constructor(lines: readonly Placement[]) {
    for (const { leaf, joins, cells } of lines) {
      const own = leaf === 'note' && !joins ? cells[0]?.[0] : undefined;
      for (const runs of cells) {
        for (const run of runs) {
          if (isMark(run)) (run === own ? this.notes : this.marks).add(nameOf(run));
        }
      }
    }
  }

  /** The blocks of lines that share their first `depth` boxes. */
  blocks(lines: readonly Placement[], depth: number): RichBlock[] {
    const groups = splitBefore(lines, ({ boxes, joins }, previous) =>
      boxes[depth] ? boxes[depth] !== previous.boxes[depth] : !joins,
    );
    const blocks: RichBlock[] = [];
    let lastBox: Box | undefined;
    for (const group of groups) {
      const box = group[0].boxes[depth];
      const block = box ? this.container(box, group, depth + 1) : this.leaf(group);
      if (!block) continue;
      const last = blocks.at(-1);
      if (box && block.type === 'list' && last?.type === 'list' && isSameList(lastBox, box)) {
        last.items.push(...block.items);
      } else {
        blocks.push(block);
      }
      lastBox = box;
    }
    // Telegram takes dividers alone for no content.
    if (blocks.some(({ type }) => type !== 'divider')) return blocks;
    return lines.filter(({ leaf }) => leaf === 'rule').map((line) => this.paragraph([line]));
  }

  private container(box: Box, lines: readonly Placement[], depth: number): RichBlock | undefined {
    const isTitle = ({ leaf, boxes }: Placement): boolean =>
      boxes.length === depth && (leaf === 'summary' || leaf === 'marker');
    const title = lines.filter(isTitle);
    const blocks = this.blocks(
      lines.filter((line) => !isTitle(line)),
      depth,
    );
    if (blocks.length === 0) {
      if (isBlank(textOf(runsOfLines(title)))) return undefined;
      return this.paragraph(title, box.type === 'details' ? BOLD : 0);
    }
    if (box.type === 'item') return { type: 'list', items: [itemOf(box, blocks)] };
    if (box.type !== 'details') return { type: box.type, blocks };
    const summary = this.inline(runsOfLines(title));
    return { type: 'details', summary, blocks, is_open: box.isOpen || undefined };
  }

  private leaf(lines: [Placement, ...Placement[]]): RichBlock | undefined {
    const [{ leaf, line }] = lines;
    if (leaf === 'table') return this.table(lines);
    const runs = runsOfLines(lines);
    const typed = textOf(runs);
    if (isBlank(typed)) return undefined;
    switch (leaf) {
      case 'rule':
        return { type: 'divider' };
      case 'heading':
        return { type: leaf, text: this.inline(runs), size: line.level };
      case 'footer':
      case 'thinking':
        return { type: leaf, text: this.inline(runs) };
      case 'note':
        return this.note(runs);
      case 'pre':
        return preformatted(typed, line.code?.language);
      case 'formula': {
        const { expression } = readFormula(typed) ?? {};
        return expression ? formulaOf(expression) : this.paragraph(lines);
      }
      default:
        return { type: 'paragraph', text: this.inline(runs) };
    }
  }

  private paragraph(lines: readonly Placement[], added: Style = 0): RichBlock {
    const runs = runsOfLines(lines).map((run) => ({ ...run, style: run.style | added }));
    return { type: 'paragraph', text: this.inline(runs) };
  }

  private table(rows: readonly Placement[]): RichBlock | undefined {
    const cells = rows.map(({ line, cells: texts }) => {
      const { alignments = [], isHeader = false } = line.cells ?? {};
      const length = Math.max(texts.length, alignments.length);
      return Array.from({ length }, (_, column): RichCell => ({
        text: this.inline(trimmed(texts[column] ?? [])),
        is_header: isHeader || undefined,
        align: ALIGNMENTS[(alignments[column] ?? 0) * 2] ?? 'left',
        valign: 'top',
      }));
    });
    if (cells.every((row) => row.every(({ text }) => text === ''))) return undefined;
    return { type: 'table', cells, is_bordered: true, is_striped: true };
  }

  /** `[^1]: text` becomes `1. text`, in small print. */
  private note(runs: readonly Run[]): RichBlock {
    const [mark, colon, ...rest] = runs;
    const words = colon ? [{ ...colon, text: colon.text.replace(/^:\s*/, '') }, ...rest] : [];
    const isNote = mark && (NOTE_NUMBER.test(labelOf(mark)) || this.marks.has(nameOf(mark)));
    if (!isNote || isBlank(textOf(words))) {
      const typed = runs.map((run) => (run === mark ? plainRun(run.text) : run));
      return { type: 'paragraph', text: this.inline(typed) };
    }
    const text = this.inline(words.filter((run) => run.text !== ''));
    const reference: RichInline = { type: 'reference', text, name: nameOf(mark) };
    return { type: 'footer', text: [`${labelOf(mark)}. `, reference] };
  }

  private inline(runs: readonly Run[]): RichInline {
    if (!runs.some(({ style }) => style & NOTE_MARK)) return this.nest(runs, 0);
    // A mark that stands after a space is a footnote's only if its note is here.
    const judged = runs.flatMap((run, index): Run[] => {
      if (!(run.style & NOTE_MARK)) return [run];
      const before = runs[index - 1];
      const isAttached = /\S/.test(before?.text.slice(-1) ?? '') && NOTE_NUMBER.test(labelOf(run));
      const isWhole = isMark(run) && /^\[\^.+\]$/.test(run.text);
      if (!isWhole || !(isAttached || this.notes.has(nameOf(run)))) {
        return [{ ...run, style: run.style & ~NOTE_MARK }];
      }
      // Marks 1 and 2 must not read as 12.
      return before && isMark(before) ? [plainRun(' '), run] : [run];
    });
    return this.nest(judged, 0);
  }

  /** Wraps each stretch of runs that has the outermost style from `from` on, and then those inside. */
  private nest(runs: readonly Run[], from: number): RichInline {
    const styles = runs.reduce((all, { style }) => all | style, 0);
    const level = NESTING.findIndex((each, index) => index >= from && styles & each);
    const flag = NESTING[level];
    if (flag === undefined) return compact(runs.map((run) => this.atom(run)));
    const stretches = splitBefore(
      runs,
      (run, previous) => ((run.style ^ previous.style) & flag) !== 0 || run.href !== previous.href,
    );
    return compact(
      stretches.map((stretch): RichInline => {
        const [{ style, href }] = stretch;
        const text = this.nest(stretch, level + 1);
        if (!(style & flag)) return text;
        const type = STYLES[flag];
        if (type) return { type, text };
        return { type: 'url', text, url: href.replace(BREAKS_A_URL, encodeURIComponent) };
      }),
    );
  }

  private atom(run: Run): RichInline {
    if (run.style & NOTE_MARK) {
      const [text, name] = [labelOf(run), nameOf(run)];
      const link: RichInline = { type: 'reference_link', text, reference_name: name };
      return { type: 'superscript', text: this.notes.has(name) ? link : text };
    }
    const formula = (run.style & (MATH | LINK)) === MATH ? readFormula(run.text) : undefined;
    return formula ? formulaOf(formula.expression) : run.text;
  }
}

function formulaOf(latex: string): Extract<RichBlock, { type: 'mathematical_expression' }> {
  return { type: 'mathematical_expression', expression: withPercentSigns(latex) };
}

function itemOf({ value, isChecked }: Box & { type: 'item' }, blocks: RichBlock[]): RichListItem {
  return {
    blocks,
    ...(value !== undefined && { type: '1', value }),
    ...(isChecked !== undefined && { has_checkbox: true }),
    ...(isChecked && { is_checked: true }),
  };
}

function preformatted(text: string, language: string | undefined): RichBlock {
  if (language === 'math' && isWholeLatex(text)) return formulaOf(text);
  return { type: 'pre', text, language: language || undefined };
}

/** A rich message has one direction, which Telegram does not work out from its text. */
function isRightToLeft(lines: readonly Placement[]): boolean {
  let text = '';
  for (const { leaf, line } of lines) {
    if (leaf !== 'pre' && leaf !== 'formula') text += textOf(line.spans);
  }
  const rightToLeft = text.match(RIGHT_TO_LEFT)?.length ?? 0;
  return rightToLeft > 0 && rightToLeft * 2 > (text.match(LETTER)?.length ?? 0);
}

/** Its fields that are undefined are left out of its JSON. */
export function richMessageOf(lines: readonly Placement[]): RichMessage {
  const blocks = new BlockWriter(lines).blocks(lines, 0);
  return { blocks, is_rtl: isRightToLeft(lines) || undefined };
}
