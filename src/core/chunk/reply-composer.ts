import { countCodePoints } from '../format/characters.ts';
import { addedSpan, createLine, textOf, type Line } from '../format/document.ts';
import { Reader, type Document } from '../format/reader.ts';
import type { Range } from '../range.ts';
import type { PlatformSettings } from '../settings/schema.ts';
import { footerLines, noteLines, THINKING_QUOTE, thinkingTitle } from './added-lines.ts';
import type { Chunk, Cut } from './chunk.ts';
import type { Composer, Layout, ReplyText } from './composer-contract.ts';
import { EMPTY_DRAFT, linesOf, writeAll, type Dialect, type Draft } from './dialect.ts';
import { clipToMessage, finishPages } from './ending.ts';
import { explainCut } from './explain-cut.ts';
import type { Page } from './page.ts';
import { Paginator } from './paginator.ts';
import { plainText } from './plain-text.ts';
import { sourceOffset } from './position.ts';
import { Room } from './room.ts';
import { newestText } from './tail.ts';

const LONGEST_THOUGHT = 300;
const NO_SOURCE: Range = { start: 0, end: 0 };

function toChunk(draft: Draft, { size }: Room, source: Range, cut?: Cut): Chunk {
  const toPlainText = (): string => plainText(linesOf(draft), size);
  const chunk = { payload: draft.body + draft.closing, length: draft.length, source, toPlainText };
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
  private readonly paginator: Paginator;
  private shown: { pages: readonly Page[]; chunks: readonly Chunk[] } = { pages: [], chunks: [] };
  private thought = { text: '', durationMs: NaN, draft: EMPTY_DRAFT };
  /** Code points of the content in a range, kept so that a growing omitted part is counted once. */
  private counted = { start: 0, end: 0, codePoints: 0 };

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
    this.paginator = new Paginator(this.room, this.mostPages);
  }

  compose(reply: ReplyText): Layout {
    const document = this.read(reply);
    const { lines } = document;
    const { content } = reply;
    const { note, footer } = this.closingLines(reply, document);
    if (lines.length + note.length === 0) return { chunks: [], omitted: 0 };
    const { pages, omitted } = finishPages(
      lines,
      this.paginator.paginate(lines, this.head(reply)),
      {
        room: this.room,
        lines: [...note, ...footer],
        textSize: footer.length > 0 ? this.settings.last_chunk_size : Infinity,
        mostPages: this.mostPages,
        contentLength: content.length,
        omittedAfter: ({ end }) => this.countFrom(content, end && sourceOffset(lines, end.next)),
      },
    );
    return { chunks: this.chunksOf(pages, lines, content.length), omitted };
  }

  tail(reply: ReplyText): Chunk | undefined {
    const document = this.read(reply);
    const { note, footer } = this.closingLines(reply, document);
    if (document.lines.length + note.length === 0) return undefined;
    const { dialect, size } = this.windowRoom;
    const thought = this.head(reply);
    const head = thought.length <= size / 2 ? thought : EMPTY_DRAFT;
    const closing = clipToMessage([...note, ...footer], new Room(dialect, Math.floor(size / 3)));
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
    if (document.sameContent < this.counted.end) this.counted = { start: 0, end: 0, codePoints: 0 };
    return document;
  }

  private closingLines(
    reply: ReplyText,
    { toolResults }: Document,
  ): { note: Line[]; footer: Line[] } {
    const note = reply.note ? noteLines(reply.note) : [];
    if (reply.partial || !this.settings.footer) return { note, footer: [] };
    const steps = reply.toolRanges?.filter(({ kind }) => kind === 'call').length ?? toolResults;
    return { note, footer: footerLines(this.settings.footer, { steps, ...reply.meta }) };
  }

  /** The thought's quote: the same draft for as long as the thought is the same. */
  private head({ thought }: ReplyText): Draft {
    if (!thought) return EMPTY_DRAFT;
    const text = thought.text.slice(0, 2 * LONGEST_THOUGHT);
    const { durationMs } = thought;
    if (text === this.thought.text && durationMs === this.thought.durationMs)
      return this.thought.draft;
    const { lines } = this.thinkingReader.read({ content: text, partial: text !== thought.text });
    const words = lines.map(({ spans }) => textOf(spans).trim()).join(' ');
    const start = words ? [createLine([addedSpan(words)], { quote: THINKING_QUOTE })] : [];
    const { dialect, size } = this.room;
    const room = new Room(dialect, Math.min(LONGEST_THOUGHT, Math.floor(size / 4)));
    const draft = writeAll(
      dialect,
      EMPTY_DRAFT,
      clipToMessage([thinkingTitle(durationMs), ...start], room),
    );
    this.thought = { text, durationMs, draft };
    return draft;
  }

  private countFrom(content: string, start = content.length): number {
    const known = this.counted.start === start ? this.counted : { end: start, codePoints: 0 };
    // Counting from one unit back joins a surrogate pair that arrived in halves.
    const overlap = known.end > start ? 1 : 0;
    const codePoints =
      known.codePoints + countCodePoints(content.slice(known.end - overlap)) - overlap;
    this.counted = { start, end: content.length, codePoints };
    return codePoints;
  }

  private chunksOf(pages: readonly Page[], lines: readonly Line[], contentLength: number): Chunk[] {
    const before = this.shown;
    let start = 0;
    const chunks = pages.map((page, index) => {
      const old = before.chunks[index];
      if (old && page.end && page === before.pages[index]) {
        start = old.source.end;
        return old;
      }
      const cut = page.end && explainCut(lines, page.end, contentLength);
      const chunk = toChunk(
        page.draft,
        this.room,
        { start, end: cut?.offset ?? contentLength },
        cut,
      );
      start = chunk.source.end;
      return old && isSameChunk(old, chunk) ? old : chunk;
    });
    this.shown = { pages: [...pages], chunks };
    return chunks;
  }
}
