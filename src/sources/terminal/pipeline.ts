import type { Range } from '../../core/range.ts';
import type { Recording, Splice } from '../../core/recording/recording.ts';
import { Recorder, type FormatName } from '../recorder.ts';
import type { Block } from './blocks.ts';
import { Conversation } from './conversation.ts';
import { Emulator, type Screen, type Size } from './emulator.ts';
import { BULLET, MARGIN } from './glyphs.ts';
import { bareLayout, findLayout, type Layout } from './layout.ts';
import { indentRow, isBlank, type Row } from './row.ts';
import { screenState, type ScreenState } from './screen-state.ts';
import { Transcript } from './stitch.ts';

/** When bytes were written, and where they stand in a file. */
export interface WritePlace {
  /** Milliseconds by the capture's clock. Without any, times are invented. */
  time?: number;
  /** Instead of `time` for a live feed, whose idle time is not shortened. */
  receivedAt?: number;
  input?: Range;
}

/** A fully drawn screen, and what the stages made of it. */
export interface Frame extends WritePlace {
  screen: Screen;
  state: ScreenState;
  /** The screen's rows above this one are the conversation. */
  contentEnd: number;
  /** How the stitched rows changed. */
  transcript?: Splice<readonly Row[]>;
}

/**
 * Turns what Claude Code writes to a terminal into a recording, a write at a time:
 * bytes → screen → layout → stitched rows → blocks → Markdown.
 */
export class TerminalPipeline {
  readonly #emulator: Emulator;
  readonly #onFrame: ((frame: Frame) => void) | undefined;
  readonly #recorder = new Recorder();
  readonly #transcript = new Transcript();
  readonly #conversation = new Conversation(this.#recorder);
  #layout: Layout | undefined;
  #state: ScreenState = 'idle';
  #view: readonly Row[] = [];
  #place: WritePlace = {};
  #inputRead = 0;
  #failure: { error: unknown } | undefined;

  constructor(size: Size, onFrame?: (frame: Frame) => void) {
    this.#emulator = new Emulator(size);
    this.#onFrame = onFrame;
  }

  /** Queues bytes, which may end anywhere. Await `settled` now and then. */
  write(data: string | Uint8Array, place: WritePlace = {}): void {
    this.#emulator.write(data, () => {
      this.#place = place;
      try {
        if (!this.#failure) this.#readScreen();
      } catch (error) {
        this.#failure = { error };
      }
    });
  }

  resize(size: Size): void {
    this.#emulator.resize(size);
  }

  /** Resolves once all that was queued has been read. Rejects if that passed a limit. */
  async settled(): Promise<void> {
    await new Promise<void>((resolve) => this.#emulator.write('', resolve));
    if (this.#failure) throw this.#failure.error;
  }

  /** No more bytes will come. A capture that never showed an input box is read now. */
  async end(): Promise<void> {
    await this.settled();
    if (!this.#layout) this.#readBareScreen();
    for (const doubt of this.#transcript.doubts) this.note(doubt);
  }

  note(sentence: string): void {
    this.#recorder.note(sentence);
  }

  /** What has been read so far. Give `openUntil` while more may come. */
  recording(name: FormatName, options: { charsPerSecond: number; openUntil?: number }): Recording {
    return this.#recorder.recording(name, options.charsPerSecond, options.openUntil);
  }

  #readScreen(): void {
    if (this.#emulator.isRedrawing) return;
    const screen = this.#emulator.screen();
    const layout = findLayout(screen.rows);
    // A redraw goes from the top down and leaves the cursor in the input box, or under it.
    if (!layout || screen.cursorRow < layout.panelStart + 1) return;
    const { scrolledOff, isUnbroken } = this.#emulator.takeHistory();
    const view = [
      ...(screen.isAlternate ? [] : scrolledOff),
      ...screen.rows.slice(0, layout.contentEnd),
    ];
    const scrolled = view.length - layout.contentEnd;
    const isSame =
      isUnbroken &&
      scrolled === 0 &&
      view.length === this.#view.length &&
      view.every((row, y) => row === this.#view[y]);
    this.#view = view;
    const stitch = isUnbroken && !screen.isAlternate ? 'follow' : 'align';
    this.#record(screen, layout, isSame ? undefined : this.#transcript[stitch](view, scrolled));
  }

  #readBareScreen(): void {
    const screen = this.#emulator.screen();
    const { scrolledOff } = this.#emulator.takeHistory();
    const layout = bareLayout(screen.rows);
    const rows = [...scrolledOff, ...screen.rows.slice(0, layout.contentEnd)];
    const isClaudeCode = rows.some(({ text }) => BULLET.test(text));
    if (!isClaudeCode)
      this.note(
        "This does not look like Claude Code's screen, so all of its text is taken as one reply.",
      );
    const view = isClaudeCode
      ? rows
      : rows.map((row) => (isBlank(row) || row.continues ? row : indentRow(row, MARGIN)));
    this.#record(screen, layout, this.#transcript.follow(view, scrolledOff.length));
  }

  #record(screen: Screen, layout: Layout, changedRow: number | undefined): void {
    const { rows } = this.#transcript;
    const conversation = this.#conversation;
    const from = changedRow ?? rows.length;
    // A menu that opens while nothing is going on is about settings.
    const isWorking = this.#layout
      ? this.#state !== 'idle'
      : rows.some(({ text }) => BULLET.test(text));
    const question = isWorking ? layout.question : undefined;
    const isStale = changedRow !== undefined || question !== this.#layout?.question;
    const { start = 0, end = 0 } = this.#place.input ?? {};
    const onBlock = (block: Block): void =>
      this.#moveTo(
        start + ((end - start) * Math.max(0, block.end - from)) / (rows.length - from || 1),
      );
    this.#moveTo(start);
    const hasGrown = isStale && conversation.update(rows, from, question, onBlock);
    this.#moveTo(end);
    this.#layout = { ...layout, question };
    this.#state = screenState(this.#layout, conversation.lastBlock, hasGrown);
    if (this.#state === 'idle') {
      conversation.turn.rest();
      // A prompt that was waiting under the reply counts from now.
      if (isWorking) conversation.update(rows, rows.length, undefined, onBlock);
    } else conversation.turn.resume(this.#state === 'approval');
    const transcript = changedRow === undefined ? undefined : { keep: from, add: rows.slice(from) };
    this.#onFrame?.({
      ...this.#place,
      screen,
      state: this.#state,
      contentEnd: layout.contentEnd,
      transcript,
    });
  }

  /** One write may hold a whole answer, so its blocks each get their share of the input. */
  #moveTo(offset: number): void {
    const { time, receivedAt, input } = this.#place;
    const range = { start: this.#inputRead, end: Math.max(this.#inputRead, Math.round(offset)) };
    this.#inputRead = range.end;
    this.#recorder.moveTo({ input: input && range, receivedAt });
    this.#recorder.stampLine(time);
  }
}
