/** `<details>` and `<summary>`: a bold line, and an expandable quote under it. */

import { endsMidRow, type LeafBlock, type BlockJob } from './parse-state.ts';
import { TAG_ATTRIBUTES } from './block-rules.ts';
import { BOLD, CODE, ITALIC, withStyle, type Span, type Style } from './document.ts';
import { parseInline } from './inline.ts';
import type { Row } from './source-window.ts';

const CODE_OR_TAG = new RegExp(
  `\`[^\`]*\`|<(/?)(details|summary|b|strong|i|em|code|h[1-6])${TAG_ATTRIBUTES}>`,
  'gi',
);
const TAG_STYLES: Record<string, Style> = {
  b: BOLD,
  strong: BOLD,
  i: ITALIC,
  em: ITALIC,
  code: CODE,
};

/** Follows the tags through a block's rows, and writes the text between them. */
class DetailsWriter {
  private readonly job: BlockJob;
  private isInSummary = false;
  /** From tags such as `<code>` in the summary. */
  private style: Style = 0;
  private spans: Span[] = [];
  /** Where the source of the next line starts, tags included. */
  private start: number;

  constructor(job: BlockJob, start: number) {
    this.job = job;
    this.start = start;
  }

  writeRow({ text, start }: Row, growing: boolean): void {
    let from = 0;
    for (const { 0: tag, 1: slash, 2: name, index } of text.matchAll(CODE_OR_TAG)) {
      const act = name && this.actionFor(name.toLowerCase(), !slash, tag, start + index);
      if (!act) continue;
      this.addText({ text: text.slice(from, index), start: start + from }, false);
      act();
      from = index + tag.length;
    }
    this.addText({ text: text.slice(from), start: start + from }, growing);
    this.endLine();
  }

  /** What a tag does. A tag that has no meaning here gives undefined, and shows as typed. */
  private actionFor(
    name: string,
    opens: boolean,
    tag: string,
    at: number,
  ): (() => void) | undefined {
    const { out } = this.job;
    if (name !== 'details' && name !== 'summary') {
      const style = TAG_STYLES[name] ?? 0;
      if (!this.isInSummary) return undefined;
      return () => void (this.style = opens ? this.style | style : this.style & ~style);
    }
    if (!out.isInDetails && !(name === 'details' && opens)) return undefined;
    return () => {
      this.endLine();
      this.isInSummary = name === 'summary' && opens;
      if (name !== 'details') return;
      if (opens) out.openDetails(at, /\sopen\b/i.test(tag));
      else out.closeDetails();
    };
  }

  private addText({ text, start }: Row, growing: boolean): void {
    const words = this.spans.length > 0 ? text : text.trimStart();
    const row = { text: words, start: start + text.length - words.length };
    const style = this.isInSummary ? this.style | (this.job.out.drawsNesting ? 0 : BOLD) : 0;
    parseInline([row], this.job.inline, growing).forEach(({ spans }, index) => {
      if (index > 0) this.endLine();
      for (const span of withStyle(spans, style)) this.spans.push(span);
    });
  }

  private endLine(): void {
    const { spans, start } = this;
    const last = spans.at(-1);
    if (!last) return;
    if (this.isInSummary) this.job.out.addSummary(spans, start);
    else this.job.out.add(spans, { start });
    this.spans = [];
    this.start = last.end;
  }
}

export function writeDetailsTags(job: BlockJob, block: LeafBlock): void {
  const rows = job.window.rowsOf(block.content, block.row);
  const writer = new DetailsWriter(job, job.window.startOf(block.row));
  for (const row of rows) writer.writeRow(row, row === rows.at(-1) && endsMidRow(job, block));
}
