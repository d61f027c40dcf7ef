import type { Recording, Splice } from '../../core/recording/recording.ts';
import { Recorder, type FormatName, type RecordingOptions } from '../recorder.ts';
import { redrawsOf, type WritePlace } from './capture/capture.ts';
import { Conversation } from './reply/conversation.ts';
import { screenState, type ScreenState } from './reply/blocks.ts';
import { Emulator, type Screen, type Size } from './screen/emulator.ts';
import { bareLayout, BULLET, findLayout, MARGIN, type ScreenLayout } from './screen/layout.ts';
import { indentRow, isBlank, type Row } from './screen/row.ts';
import { Transcript } from './screen/stitch.ts';

const NOT_CLAUDE_CODE =
  "This does not look like Claude Code's screen, so all of its text is taken as one reply.";

/** A fully drawn screen, and what the stages made of it. */
export interface Frame extends WritePlace {
  screen: Screen;
  state: ScreenState;
  /** The screen's rows above this one are the conversation. */
  contentEnd: number;
  /** How the stitched rows changed. */
  transcript?: Splice<readonly Row[]>;
}

function hasBullet(rows: readonly Row[]): boolean {
  return rows.some(({ text }) => BULLET.test(text));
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
  #layout: ScreenLayout | undefined;
  #state: ScreenState = 'idle';
  #place: WritePlace = {};
  #inputRead = 0;
  #failure: { error: unknown } | undefined;

  constructor(size: Size, onFrame?: (frame: Frame) => void) {
    this.#emulator = new Emulator(size);
    this.#onFrame = onFrame;
  }

  /** Queues output, which may end anywhere. Await `settled` now and then. */
  write(data: string, place: WritePlace = {}): void {
    for (const { start, end } of redrawsOf(data)) {
      this.#emulator.write(data.slice(start, end), () => this.#onDrawn(place));
    }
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

  recording(name: FormatName, options: RecordingOptions): Recording {
    return this.#recorder.recording(name, options);
  }

  #onDrawn(place: WritePlace): void {
    this.#place = place;
    try {
      if (!this.#failure) this.#readScreen();
    } catch (error) {
      this.#failure = { error };
    }
  }

  #readScreen(): void {
    if (this.#emulator.isRedrawing) return;
    const screen = this.#emulator.screen();
    const layout = findLayout(screen.rows);
    // A redraw goes from the top down and leaves the cursor in the input box, or under it.
    if (!layout || screen.cursorRow < layout.panelStart + 1) return;
    const history = this.#emulator.takeHistory();
    this.#record(screen, layout, this.#transcript.update(screen, layout, history));
  }

  #readBareScreen(): void {
    const screen = this.#emulator.screen();
    const { scrolledOff } = this.#emulator.takeHistory();
    const layout = bareLayout(screen.rows);
    const rows = [...scrolledOff, ...screen.rows.slice(0, layout.contentEnd)];
    const isClaudeCode = hasBullet(rows);
    if (!isClaudeCode) this.note(NOT_CLAUDE_CODE);
    const view = isClaudeCode
      ? rows
      : rows.map((row) => (isBlank(row) || row.continues ? row : indentRow(row, MARGIN)));
    this.#record(screen, layout, this.#transcript.follow(view, scrolledOff.length));
  }

  #record(screen: Screen, layout: ScreenLayout, changedRow: number | undefined): void {
    const { rows } = this.#transcript;
    // A menu that opens while nothing is going on is about settings.
    const wasWorking = this.#layout ? this.#state !== 'idle' : hasBullet(rows);
    const question = wasWorking ? layout.question : undefined;
    const isStale = changedRow !== undefined || question !== this.#layout?.question;
    const hasGrown = isStale && this.#readRows(changedRow ?? rows.length, question);
    this.#moveTo(1);
    this.#layout = { ...layout, question };
    const state = screenState(this.#layout, this.#conversation.lastBlock, hasGrown);
    this.#state = state;
    if (state === 'idle') this.#conversation.turn.rest();
    else this.#conversation.turn.resume(state === 'approval');
    // A prompt that was waiting under the reply counts from now.
    if (state === 'idle' && wasWorking) this.#readRows(rows.length, undefined);
    const transcript =
      changedRow === undefined ? undefined : { keep: changedRow, add: rows.slice(changedRow) };
    this.#onFrame?.({ ...this.#place, screen, state, contentEnd: layout.contentEnd, transcript });
  }

  /** One write may hold a whole answer, so its blocks each get their share of the input. */
  #readRows(from: number, question: string | undefined): boolean {
    const { rows } = this.#transcript;
    this.#moveTo(0);
    return this.#conversation.update(rows, from, question, ({ end }) =>
      this.#moveTo((end - from) / (rows.length - from || 1)),
    );
  }

  /** What is recorded next was read from this share of the current write. */
  #moveTo(share: number): void {
    const { time, receivedAt, input } = this.#place;
    const offset = input ? Math.round(input.start + (input.end - input.start) * share) : 0;
    const range = { start: this.#inputRead, end: Math.max(this.#inputRead, offset) };
    this.#inputRead = range.end;
    this.#recorder.moveTo({ input: input && range, receivedAt });
    this.#recorder.stampLine(time);
  }
}
