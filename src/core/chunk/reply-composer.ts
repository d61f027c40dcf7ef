import { detach } from '../text.ts';
import type { Line } from '../format/document.ts';
import { IncrementalParser, type Document } from '../format/incremental-parser.ts';
import { dialectOf, type PlatformRow } from '../platform.ts';
import type { Range } from '../range.ts';
import { sharedPrefixLength } from '../recording/snapshot.ts';
import { overwrite, SecretTracker } from '../secrets/find.ts';
import {
  blankHidden,
  MarkFinder,
  maskToolActivity,
  type ToolLevel,
} from '../secrets/tool-activity.ts';
import type { PlatformSettings } from '../settings/schema.ts';
import { ENGLISH, type Words } from '../words.ts';
import {
  DRAFT_THINKING,
  footerLines,
  noteLines,
  THINKING_QUOTE,
  thinkingTitle,
  ThoughtQuote,
} from './added-lines.ts';
import type { Chunk, Composer, Cut, Layout, ReplyText } from './chunk.ts';
import {
  EMPTY_MESSAGE,
  linesOf,
  sizeOf,
  writeAll,
  type Dialect,
  type PartialMessage,
} from './dialect.ts';
import { finishPages, OmittedPart, type Finished } from './ending.ts';
import { explainCut } from './explain-cut.ts';
import { Paginator, type Page } from './paginator.ts';
import { plainText, plainTextDropsLinks } from './plain-text.ts';
import { clipToMessage, Room } from './room.ts';
import { newestText } from './tail.ts';

const NO_SOURCE: Range = { start: 0, end: 0 };

function toChunk(
  message: PartialMessage,
  { size, dialect }: Room,
  source: Range,
  cut?: Cut,
): Chunk {
  const toPlainText = (): string => plainText(linesOf(message), size);
  const plainDropsLinks = (): boolean => plainTextDropsLinks(linesOf(message), size);
  const whole = detach(dialect.assemble?.(message) ?? message.body + message.closing);
  const payload = cut ? whole : (dialect.trimEnd?.(whole) ?? whole);
  const length = message.length - (whole.length - payload.length);
  const plain = { payload, length, source, toPlainText, plainDropsLinks };
  const chunk = dialect.id ? { ...plain, dialect: dialect.id } : plain;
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

/** What `tool_output` is lowered to, step by step, while a reply is over `max_chunks`. */
const LOWER_LEVELS = { full: ['summary', 'off'], summary: ['off'], off: [] } as const;

/** The reply as it reads at one level of `tool_output`, with the work that is kept for it. */
interface Edition {
  level: ToolLevel;
  parser: IncrementalParser;
  paginator: Paginator;
  omittedPart: OmittedPart;
}

interface Paged extends Finished {
  lines: readonly Line[];
}

export class ReplyComposer implements Composer {
  private readonly settings: PlatformSettings;
  private readonly words: Words;
  private readonly room: Room;
  private readonly windowRoom: Room;
  private readonly mostPages: number;
  private readonly asSet: Edition;
  private readonly lowered: (Edition & { level: Layout['yieldedTo'] })[];
  private readonly thinkingParser: IncrementalParser;
  private readonly thought: ThoughtQuote;
  private readonly secrets = { content: new SecretTracker(), thinking: new SecretTracker() };
  private readonly prefixLength = sharedPrefixLength();
  private readonly marks = new MarkFinder(this.prefixLength);
  private shown: { pages: readonly Page[]; chunks: readonly Chunk[] } = { pages: [], chunks: [] };

  readonly fallback: Composer | undefined;

  constructor(dialect: Dialect, settings: PlatformSettings, words = ENGLISH) {
    this.fallback = dialect.fallback && new ReplyComposer(dialect.fallback, settings, words);
    const size = sizeOf(dialect, settings);
    const level = settings.tool_output;
    const parserAt = (toolOutput: ToolLevel, draws = dialect.draws): IncrementalParser =>
      new IncrementalParser(
        {
          toolOutput,
          foldsToolOutput: dialect.foldsToolOutput,
          words,
          draws,
          canLink: (href, label) => dialect.canLink(href, label, size),
        },
        this.prefixLength,
      );
    const fresh = (): Pick<Edition, 'paginator' | 'omittedPart'> => ({
      paginator: new Paginator(this.room, this.mostPages),
      omittedPart: new OmittedPart(),
    });
    this.settings = settings;
    this.words = words;
    this.room = new Room(dialect, size);
    this.windowRoom = new Room(dialect, Math.min(settings.tail_window, size));
    this.mostPages = settings.max_chunks || Infinity;
    // Marked tool activity is blanked before parsing, so the parser's level only affects unmarked
    // activity.
    const parser = parserAt(settings.tool_output_scope === 'all' ? level : 'full');
    this.asSet = { level, parser, ...fresh() };
    this.lowered = LOWER_LEVELS[level].map((lower) => ({
      level: lower,
      parser: parserAt(lower),
      ...fresh(),
    }));
    // Reasoning goes into one quote, so all of it is laid out as text.
    this.thinkingParser = parserAt('full', {});
    this.thought = new ThoughtQuote(this.room, this.thinkingParser, words);
  }

  compose(reply: ReplyText): Layout {
    if (reply.linksAsText) {
      const unlinked = new ReplyComposer(
        { ...this.room.dialect, canLink: () => false },
        this.settings,
        this.words,
      );
      return unlinked.compose({ ...reply, linksAsText: false });
    }
    const masked = maskToolActivity(reply, this.secrets.content, this.marks);
    const document = this.read(this.asSet, reply, masked);
    const { note, footer } = this.closingLines(reply, document);
    if (document.lines.length + note.length === 0) return { chunks: [], omitted: 0 };
    const paginate = (
      { paginator, omittedPart }: Edition,
      lines: readonly Line[],
      notes: Line[],
    ): Paged => ({
      lines,
      ...finishPages(lines, paginator.paginate(lines, this.thought.messageFor(reply.thought)), {
        room: this.room,
        lines: [...notes, ...footer],
        textSize:
          footer.length > 0 && !this.room.dialect.size ? this.settings.last_chunk_size : Infinity,
        mostPages: this.mostPages,
        words: this.words,
        contentLength: reply.content.length,
        codePointsFrom: (offset) => omittedPart.count(reply.content, offset),
      }),
    });

    let paged = paginate(this.asSet, document.lines, note);
    let yieldedTo: Layout['yieldedTo'];
    const hasTools = document.toolResults > 0 || reply.toolRanges?.some(({ waiting }) => !waiting);
    for (const edition of this.lowered) {
      if (paged.omitted === 0 || !hasTools) break;
      const { lines } = this.read(edition, reply, masked);
      // A reply of nothing but tool output has no answer to make room for.
      if (lines.length === 0) break;
      yieldedTo = edition.level;
      paged = paginate(edition, lines, [...noteLines(`(${this.words.tools_omitted})`), ...note]);
      // If the answer is cut short even so, the note gives up its room.
      if (paged.omitted > 0) paged = paginate(edition, lines, note);
    }
    const chunks = this.chunksOf(paged.pages, paged.lines, paged.shownEnd);
    return { chunks, omitted: paged.omitted, yieldedTo };
  }

  tail(reply: ReplyText): Chunk | undefined {
    const document = this.read(
      this.asSet,
      reply,
      maskToolActivity(reply, this.secrets.content, this.marks),
    );
    const { note, footer } = this.closingLines(reply, document);
    if (document.lines.length + note.length === 0) return undefined;
    const { dialect, size } = this.windowRoom;
    const thought = this.thought.messageFor(reply.thought);
    const head = thought.length <= size / 2 ? thought : EMPTY_MESSAGE;
    const closingRoom = new Room(dialect, head.length + Math.floor(size / 3));
    const closing = clipToMessage([...note, ...footer], closingRoom, head);
    const { message, sourceStart } = newestText(
      document.lines,
      this.windowRoom.reserving(closing),
      head,
    );
    const end = reply.content.length;
    return toChunk(writeAll(dialect, message, closing), this.windowRoom, {
      start: sourceStart ?? end,
      end,
    });
  }

  thinking(text: string, isDraft = false): Chunk {
    const content = overwrite(text, this.secrets.thinking.update(text, true));
    const { lines } = this.thinkingParser.read({ content, partial: true });
    const quote = isDraft ? DRAFT_THINKING : THINKING_QUOTE;
    const title = this.room.dialect.write(EMPTY_MESSAGE, { ...thinkingTitle(this.words), quote });
    const { message } = newestText(lines, this.windowRoom, title, quote);
    return toChunk(message, this.windowRoom, NO_SOURCE);
  }

  placeholder(isDraft = false): Chunk {
    // An empty draft is drawn as the platform's own "Thinking…".
    if (isDraft && !this.room.dialect.drawsDraftThinking) {
      return toChunk(EMPTY_MESSAGE, this.room, NO_SOURCE);
    }
    if (isDraft) return this.thinking('', true);
    const message = writeAll(this.room.dialect, EMPTY_MESSAGE, noteLines(this.words.placeholder));
    return toChunk(message, this.room, NO_SOURCE);
  }

  private read(
    edition: Edition,
    { partial, note, toolRanges = [] }: ReplyText,
    masked: string,
  ): Document {
    const content = blankHidden(masked, toolRanges, edition.level);
    const document = edition.parser.read({ content, partial, hasStopped: !!note, toolRanges });
    edition.paginator.noteChange(document.changed);
    edition.omittedPart.noteChange(document.sameContent);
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
    // Pages are kept from the front, so if one is unchanged, so are all before it.
    const kept = pages.findLastIndex((page, index) => page.end && page === before.pages[index]) + 1;
    const chunks = before.chunks.slice(0, kept);
    for (const page of pages.slice(kept)) {
      const cut = page.end && explainCut(lines, page.end, shownEnd);
      const source = { start: chunks.at(-1)?.source.end ?? 0, end: cut?.offset ?? shownEnd };
      const chunk = toChunk(page.message, this.room, source, cut);
      const old = before.chunks[chunks.length];
      chunks.push(old && isSameChunk(old, chunk) ? old : chunk);
    }
    this.shown = { pages: [...pages], chunks };
    return chunks;
  }
}

/** Make one for each reply: it keeps the work that the next snapshot can reuse. */
export function composerOf(row: PlatformRow, settings: PlatformSettings, words?: Words): Composer {
  return new ReplyComposer(dialectOf(row, settings), settings, words);
}
