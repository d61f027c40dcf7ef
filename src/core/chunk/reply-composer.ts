import { detach } from '../detach.ts';
import type { Line } from '../format/document.ts';
import { Reader, type Document } from '../format/reader.ts';
import type { Range } from '../range.ts';
import type { PlatformSettings } from '../settings/schema.ts';
import { footerLines, noteLines, THINKING_QUOTE, thinkingTitle } from './added-lines.ts';
import type { Chunk, Cut } from './chunk.ts';
import type { Composer, Layout, ReplyText } from './composer-contract.ts';
import { EMPTY_DRAFT, linesOf, writeAll, type Dialect, type Draft } from './dialect.ts';
import { clipToMessage, finishPages } from './ending.ts';
import { explainCut } from './explain-cut.ts';
import { OmittedPart } from './omitted-part.ts';
import type { Page } from './page.ts';
import { Paginator } from './paginator.ts';
import { plainText } from './plain-text.ts';
import { Room } from './room.ts';
import { newestText } from './tail.ts';
import { ThoughtQuote } from './thought.ts';

const NO_SOURCE: Range = { start: 0, end: 0 };

function toChunk(draft: Draft, { size, dialect }: Room, source: Range, cut?: Cut): Chunk {
  const toPlainText = (): string => plainText(linesOf(draft), size);
  const whole = draft.body + draft.closing;
  const payload = detach(cut ? whole : dialect.trimEnd(whole));
  const length = draft.length - (whole.length - payload.length);
  const chunk = { payload, length, source, toPlainText };
  return cut ? { ...chunk, cut } : chunk;
}

function isSameChunk(a: Chunk, b: Chunk): boolean {
  return (
    a.source.start === b.source.start &&
    a.source.end === b.source.end &&
    a.cut?.why === b.cut?.why &&
    a.payload === b.payload &&
    JSON.stringify(a.cut) === JSON.stringify(b.cut)
  );
}

export class ReplyComposer implements Composer {
  private readonly settings: PlatformSettings;
  private readonly room: Room;
  private readonly windowRoom: Room;
  private readonly mostPages: number;
  private readonly reader: Reader;
  private readonly thinkingReader: Reader;
  private readonly thought: ThoughtQuote;
  private readonly paginator: Paginator;
  private shown: { pages: readonly Page[]; chunks: readonly Chunk[] } = { pages: [], chunks: [] };
  private readonly omittedPart = new OmittedPart();

  constructor(dialect: Dialect, settings: PlatformSettings) {
    const size = settings.chunk_size;
    const options = {
      toolOutput: settings.tool_output,
      foldsToolOutput: dialect.foldsToolOutput,
      canLink: (href: string, label: string) => dialect.canLink(href, label, size),
    };
    this.settings = settings;
    this.room = new Room(dialect, size);
    this.windowRoom = new Room(dialect, Math.min(settings.tail_window, size));
    this.mostPages = settings.max_chunks || Infinity;
    this.reader = new Reader(options);
    this.thinkingReader = new Reader({ ...options, toolOutput: 'full' });
    this.thought = new ThoughtQuote(this.room, this.thinkingReader);
    this.paginator = new Paginator(this.room, this.mostPages);
  }

  compose(reply: ReplyText): Layout {
    const document = this.read(reply);
    const { lines } = document;
    const { content } = reply;
    const { note, footer } = this.closingLines(reply, document);
    if (lines.length + note.length === 0) return { chunks: [], omitted: 0 };
    const filled = this.paginator.paginate(lines, this.thought.draftFor(reply.thought));
    const { pages, shownEnd, omitted } = finishPages(lines, filled, {
      room: this.room,
      lines: [...note, ...footer],
      textSize: footer.length > 0 ? this.settings.last_chunk_size : Infinity,
      mostPages: this.mostPages,
      contentLength: content.length,
      codePointsFrom: (offset) => this.omittedPart.count(content, offset),
    });
    return { chunks: this.chunksOf(pages, lines, shownEnd), omitted };
  }

  tail(reply: ReplyText): Chunk | undefined {
    const document = this.read(reply);
    const { note, footer } = this.closingLines(reply, document);
    if (document.lines.length + note.length === 0) return undefined;
    const { dialect, size } = this.windowRoom;
    const thought = this.thought.draftFor(reply.thought);
    const head = thought.length <= size / 2 ? thought : EMPTY_DRAFT;
    const closingRoom = new Room(dialect, head.length + Math.floor(size / 3));
    const closing = clipToMessage([...note, ...footer], closingRoom, head);
    const { draft, sourceStart } = newestText(
      document.lines,
      this.windowRoom.reserving(closing),
      head,
    );
    const end = reply.content.length;
    return toChunk(writeAll(dialect, draft, closing), this.windowRoom, {
      start: sourceStart ?? end,
      end,
    });
  }

  thinking(text: string): Chunk {
    const { lines } = this.thinkingReader.read({ content: text, partial: true });
    const title = this.room.dialect.write(EMPTY_DRAFT, thinkingTitle());
    const { draft } = newestText(lines, this.windowRoom, title, THINKING_QUOTE);
    return toChunk(draft, this.windowRoom, NO_SOURCE);
  }

  placeholder(): Chunk {
    const draft = writeAll(this.room.dialect, EMPTY_DRAFT, noteLines('Thinking...'));
    return toChunk(draft, this.room, NO_SOURCE);
  }

  private read(reply: ReplyText): Document {
    const document = this.reader.read(reply);
    this.paginator.noteChange(document.changed);
    this.omittedPart.noteChange(document.sameContent);
    return document;
  }

  private closingLines(
    reply: ReplyText,
    { toolResults }: Document,
  ): { note: Line[]; footer: Line[] } {
    const note = reply.note ? noteLines(reply.note) : [];
    if (reply.partial || !this.settings.footer) return { note, footer: [] };
    const calls = reply.toolRanges?.filter(({ kind, waiting }) => kind === 'call' && !waiting);
    // Text that marks no calls still has a result for each.
    const steps = calls?.length || toolResults;
    return { note, footer: footerLines(this.settings.footer, { steps, ...reply.meta }) };
  }

  /** A chunk that has not changed since the last call is the same object. */
  private chunksOf(pages: readonly Page[], lines: readonly Line[], shownEnd: number): Chunk[] {
    const before = this.shown;
    // Pages are kept from the front, so all before one that stands are as they were.
    const kept = pages.findLastIndex((page, index) => page.end && page === before.pages[index]) + 1;
    const chunks = before.chunks.slice(0, kept);
    for (const page of pages.slice(kept)) {
      const cut = page.end && explainCut(lines, page.end, shownEnd);
      const source = { start: chunks.at(-1)?.source.end ?? 0, end: cut?.offset ?? shownEnd };
      const chunk = toChunk(page.draft, this.room, source, cut);
      const old = before.chunks[chunks.length];
      chunks.push(old && isSameChunk(old, chunk) ? old : chunk);
    }
    this.shown = { pages: [...pages], chunks };
    return chunks;
  }
}
