import type { Token } from 'markdown-it';
import type { JsonObject } from '../../../../core/json.ts';
import { shift, type Range } from '../../../../core/range.ts';
import { rangesOf } from '../../../../sim/markup/scan.ts';
import type { Element } from './elements.ts';
import type { Tree } from './html.ts';
import { createParser, type Definitions } from './markdown-rules.ts';

// Adds Markdown to the same tree that HTML builds. markdown-it gives lines but no columns, so a
// cursor follows the tokens through the source to find where each stands.

let parser: ReturnType<typeof createParser> | undefined;

/** No Markdown is read inside these. */
const OPAQUE =
  /^\s*<\/?(?:h[1-6]|p|pre|footer|[uo]l|li|blockquote|aside|table|t[rhd]|thead|tbody|figure|script|tg-math-block)[\s/>]/i;
/** Blocks of Markdown are read between these. */
const CONTAINER =
  /(<\/?(?:details|tg-collage|tg-slideshow)\b[^<>]*>|<summary>[^]{0,2000}?<\/summary>)/i;
const TASK_BOX = /^\[([ xX])\](?: +|$)/;
const PIPES = /(?<!\\)\|+/g;

class MarkdownReader {
  readonly #parser = (parser ??= createParser());
  readonly #tree: Tree;
  readonly #source: string;
  readonly #env: Definitions = { notes: new Set() };
  readonly #notes = new Map<string, { content: string; range: Range }>();
  /** By label, in the order of first use: how often a footnote is marked. */
  readonly #marks = new Map<string, { number: number; uses: number }>();
  #cursor = 0;

  constructor(tree: Tree, source: string) {
    this.#tree = tree;
    this.#source = source;
  }

  read(): void {
    this.#blocks(this.#source, 0);
    this.#tree.finish();
    this.#footer();
  }

  /** Where the source next has this text. The cursor moves past it. */
  #find(text: string): Range {
    const firstLine = text.startsWith('\n') ? text : (text.split('\n', 1)[0] ?? '');
    const start = this.#source.indexOf(firstLine, this.#cursor);
    if (start < 0) return { start: this.#cursor, end: this.#cursor };
    this.#cursor = start + (this.#source.startsWith(text, start) ? text : firstLine).length;
    return { start, end: this.#cursor };
  }

  #element(
    name: string,
    range: Range,
    children: Element['children'] = [],
    attributes: JsonObject = {},
  ): Element {
    return { name, attributes, children, range, isMarkdown: true };
  }

  #blocks(text: string, offset: number): void {
    const tree = this.#tree;
    const starts = [0, ...rangesOf(/\n/g, text).map(({ end }) => end)];
    const linesOf = ({ map }: Token): Range =>
      shift(
        { start: starts[map?.[0] ?? 0] ?? 0, end: (starts[map?.[1] ?? 0] ?? text.length + 1) - 1 },
        offset,
      );
    let columns: unknown[] = [];
    let isInBody = false;
    for (const token of this.#parser.parse(text, this.#env)) {
      const { type, tag, content, info, nesting } = token;
      const range = token.map ? linesOf(token) : { start: this.#cursor, end: this.#cursor };
      if (token.map) this.#cursor = range.start;
      if (tag === 'tbody') isInBody = nesting > 0;
      else if (isInBody) {
        if (type === 'tr_open') this.#row(range, columns);
      } else if (type === 'inline') this.#inline(token.children ?? []);
      else if (type === 'html_block') this.#htmlBlock(content, range);
      else if (type === 'note') this.#notes.set(info, { content, range });
      else if (type === 'tight_heading') {
        tree.note('tight_heading', this.#find(info));
        this.#wrapped(this.#element(`h${info.length}`, range), content);
      } else if (type === 'math_block' || (type === 'fence' && info.trim() === 'math')) {
        tree.add(this.#element('tg-math-block', range, [content]));
      } else if (tag === 'code') {
        const language = { class: `language-${info.trim().split(' ')[0]}` };
        const code = this.#element('code', range, [content.replace(/\n$/, '')], language);
        tree.add(this.#element('pre', range, [code]));
      } else if (tag === 'hr') tree.add(this.#element(tag, range));
      else if (nesting < 0) tree.close(tag);
      else if (nesting > 0 && tag !== 'thead') {
        const align = String(token.attrGet('style') ?? '').split(':')[1];
        if (tag === 'table') columns = [];
        if (tag === 'th') columns.push(align);
        const attributes = { align, start: token.attrGet('start'), bordered: '', striped: '' };
        tree.open(this.#element(tag, range, [], attributes));
      }
    }
  }

  #wrapped(element: Element, markdown: string): void {
    this.#tree.open(element);
    this.#inlineText(markdown);
    this.#tree.close(element.name);
  }

  #inlineText(markdown: string): void {
    this.#inline(this.#parser.parseInline(markdown, this.#env)[0]?.children ?? []);
  }

  #htmlBlock(html: string, { start }: Range): void {
    if (OPAQUE.test(html)) return this.#tree.html(html, start);
    const parts = html.split(CONTAINER);
    if (parts.length === 1)
      return this.#wrapped(this.#element('p', { start, end: start }), html.trim());
    let offset = start;
    for (const [index, part] of parts.entries()) {
      this.#cursor = offset;
      if (index % 2 === 0) this.#blocks(part, offset);
      else this.#inlineText(part);
      // A stream passes through a `<details>` that is still empty.
      if (this.#tree.top.name === 'details') this.#tree.top.isMarkdown = true;
      offset += part.length;
    }
  }

  /** Pipes that touch are one. Cells past the header's are dropped, and missing ones are padded. */
  #row(range: Range, columns: readonly unknown[]): void {
    const tree = this.#tree;
    const line = this.#source.slice(range.start, range.end).trimEnd();
    const first = line.search(/[^\s>]|$/);
    const pipes = rangesOf(PIPES, line);
    const cells = [{ end: first }, ...pipes]
      .map(({ end }, index) => ({ start: end, end: pipes[index]?.start ?? line.length }))
      .filter(({ start, end }) => end > start);
    for (const pipe of pipes)
      if (pipe.end - pipe.start > 1) tree.note('pipes_merged', shift(pipe, range.start));
    const start = cells[columns.length]?.start ?? line.length;
    if (/[^\s|]/.test(line.slice(start)))
      tree.note('cells_dropped', shift({ start, end: line.length }, range.start));
    tree.open(this.#element('tr', range));
    for (const [column, align] of columns.entries()) {
      const cell = cells[column];
      const markdown = cell ? line.slice(cell.start, cell.end).trim().replaceAll('\\|', '|') : '';
      this.#cursor = range.start + (cell?.start ?? 0);
      this.#wrapped(
        this.#element('td', range, [], { align, valign: cell ? 'middle' : 'top' }),
        markdown,
      );
    }
    tree.close('tr');
  }

  #inline(tokens: readonly Token[]): void {
    const tree = this.#tree;
    for (const token of tokens) {
      const { type, tag, content, markup, nesting } = token;
      if (type === 'text') {
        this.#find(content);
        tree.add(token === tokens[0] ? this.#withoutTaskBox(content) : content);
      } else if (type === 'html_inline') tree.html(content, this.#find(content).start);
      else if (tag === 'br') {
        const range = this.#find('\n');
        if (type === 'softbreak') tree.note('line_joined', range);
        tree.add(type === 'softbreak' ? ' ' : '\n');
      } else if (type === 'code_inline') {
        const range = this.#find(markup);
        this.#find(markup);
        tree.addUnstyled(this.#element('code', range, [content]));
      } else if (type === 'image') this.#image(token, tokens.length === 1);
      else if (tag === 'a') this.#link(token);
      else if (nesting > 0) tree.open(this.#element(tag, this.#find(markup)));
      else if (nesting < 0) {
        const { end } = this.#find(markup);
        const start = tree.close(tag)?.range.start;
        if (start !== undefined) tree.note('style', { start, end });
      } else this.#departure(token, this.#find(markup));
    }
  }

  #withoutTaskBox(text: string): string {
    const [box, tick] = TASK_BOX.exec(text) ?? [];
    const item = this.#tree.parent;
    if (!box || item.name !== 'li' || item.children.length > 1) return text;
    item.children.unshift(
      this.#element('input', item.range, [], {
        type: 'checkbox',
        ...(tick !== ' ' && { checked: '' }),
      }),
    );
    return text.slice(box.length);
  }

  #departure({ type, markup, content }: Token, range: Range): void {
    const tree = this.#tree;
    if (type === 'math' || type === 'math_block') {
      if (markup.startsWith('$')) tree.note('formula', range);
      return tree.add(
        this.#element(type === 'math' ? 'tg-math' : 'tg-math-block', range, [content]),
      );
    }
    if (type === 'note_mark') {
      const mark = this.#markOf(content);
      const anchor = this.#element('a', range, [], { name: `fnref-${mark.number}-${++mark.uses}` });
      const link = this.#element('a', range, [String(mark.number)], { href: `#fn-${mark.number}` });
      return tree.add(this.#element('sup', range, [anchor, link]));
    }
    if (type === 'backslash') tree.note('backslash_shown', range);
    if (type === 'entity' && content === markup) tree.note('unknown_entity', range);
    tree.add(content);
  }

  /** Moves the cursor past a link's or an image's target, if that comes next. */
  #passTarget(): void {
    this.#cursor +=
      /^\]\((?:[^()\n]|\([^()\n]*\))*\)/.exec(
        this.#source.slice(this.#cursor, this.#cursor + 2000),
      )?.[0].length ?? 0;
  }

  #link(token: Token): void {
    if (token.nesting > 0) {
      const range = this.#find(token.markup === 'autolink' ? '<' : '[');
      return this.#tree.open(this.#element('a', range, [], { href: token.attrGet('href') }));
    }
    this.#passTarget();
    const link = this.#tree.close('a');
    if (link) link.range = { start: link.range.start, end: this.#cursor };
  }

  /** In a sentence, an image loses its caption. */
  #image(token: Token, isAlone: boolean): void {
    const { start } = this.#find(`![${token.content}`);
    this.#passTarget();
    const caption = isAlone && token.attrGet('title');
    const attributes = {
      src: token.attrGet('src'),
      alt: token.content,
      ...(caption && { caption }),
    };
    this.#tree.add(this.#element('img', { start, end: this.#cursor }, [], attributes));
  }

  /** That notes are numbered by first use, as on GitHub, is a guess. */
  #markOf(label: string): { number: number; uses: number } {
    const mark = this.#marks.get(label) ?? { number: this.#marks.size + 1, uses: 0 };
    this.#marks.set(label, mark);
    return mark;
  }

  /** That a note which nothing marks is kept is a guess. */
  #footer(): void {
    const tree = this.#tree;
    for (const label of this.#notes.keys()) this.#markOf(label);
    for (const [label, { number, uses }] of this.#marks) {
      const { content, range } = this.#notes.get(label) ?? { content: '', range: tree.root.range };
      if (number === 1) tree.open(this.#element('footer', range));
      tree.add(`${number > 1 ? '\n' : ''}${number}. `);
      this.#cursor = range.start;
      this.#wrapped(
        this.#element('tg-reference', range, [], { name: `fn-${number}` }),
        content.replace(/\n\n+/g, '  \n'),
      );
      if (uses === 0) continue;
      tree.add(' ');
      tree.add(this.#element('a', range, ['↩'], { href: `#fnref-${number}-1` }));
    }
  }
}

export function addMarkdown(tree: Tree, source: string): void {
  new MarkdownReader(tree, source).read();
}
