import type { Recorder } from '../../recorder.ts';
import { reflow } from '../markdown/reflow.ts';
import { squash, type Row } from '../screen/row.ts';
import { nextBlock, type Block } from './blocks.ts';
import { Turn } from './turn.ts';

/** A prompt is wrapped in a box that is a little narrower than the screen. */
const PROMPT_PADDING = 4;

interface PlacedTurn {
  turn: Turn;
  /** The index of its reply's first block. */
  start: number;
}

function promptOf({ rows }: Block): string {
  const narrowed = rows.map((row) => ({ ...row, columns: row.columns - PROMPT_PADDING }));
  return reflow(narrowed)
    .map((line) => line.text)
    .join('\n');
}

/** Keeps a transcript's blocks, and a turn for each prompt among them. */
export class Conversation {
  readonly #recorder: Recorder;
  readonly #blocks: Block[] = [];
  readonly #turns: PlacedTurn[];
  #current: PlacedTurn;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.#current = { turn: new Turn('', recorder), start: 0 };
    this.#turns = [this.#current];
  }

  get turn(): Turn {
    return this.#current.turn;
  }

  get lastBlock(): Block | undefined {
    return this.#blocks.at(-1);
  }

  /** Reads the rows from `changedRow` on again. Says whether the current reply's text changed. */
  update(
    rows: readonly Row[],
    changedRow: number,
    question: string | undefined,
    onBlock: (block: Block) => void,
  ): boolean {
    const keep = this.#readBlocks(rows, changedRow);
    const redrawn = this.#turns.splice(this.#turns.findLastIndex(({ start }) => start <= keep) + 1);
    let from = keep;
    this.#current = this.#turns.at(-1) ?? this.#current;
    for (const [offset, block] of this.#blocks.slice(keep).entries()) {
      if (block.kind !== 'prompt' && block.kind !== 'banner') continue;
      // What a shell printed above the banner is no reply.
      if (block.kind === 'prompt' || this.#turns.length > 1)
        this.#write(from, keep + offset, undefined, onBlock);
      from = keep + offset + 1;
      this.#open(block, from, redrawn);
    }
    for (const { turn } of redrawn) turn.close();
    return this.#write(from, this.#blocks.length, question, onBlock);
  }

  /** Gives how many blocks stayed. */
  #readBlocks(rows: readonly Row[], changedRow: number): number {
    const blocks = this.#blocks;
    // The block above a change may be read otherwise now, as a call is once a result stands under it.
    const lastWhole = blocks.findLastIndex(({ end }) => end < changedRow);
    const above = blocks[lastWhole];
    blocks.length = Math.max(0, lastWhole);
    for (let block = nextBlock(rows, blocks.at(-1)); block; block = nextBlock(rows, block)) {
      blocks.push(block);
    }
    const reread = blocks[lastWhole];
    const keep = lastWhole + Number(reread?.end === above?.end && reread?.kind === above?.kind);
    // A prompt typed during a reply waits under it, and the reply still grows.
    const isQueued = (): boolean =>
      blocks.length > Math.max(keep, this.#current.start) && blocks.at(-1)?.kind === 'prompt';
    while (this.turn.isUnderWay && isQueued()) blocks.pop();
    return keep;
  }

  /** A turn that is only drawn again stays the same turn. */
  #open(block: Block, start: number, redrawn: PlacedTurn[]): void {
    const prompt = block.kind === 'prompt' ? promptOf(block) : '';
    const index = redrawn.findIndex(({ turn }) => squash(turn.prompt) === squash(prompt));
    const known = redrawn.splice(0, index + 1);
    const turn = known.pop()?.turn ?? new Turn(prompt, this.#recorder);
    for (const passed of [this.#current, ...known]) passed.turn.close();
    this.#current = { turn, start };
    this.#turns.push(this.#current);
  }

  #write(
    from: number,
    to: number,
    question: string | undefined,
    onBlock: (block: Block) => void,
  ): boolean {
    const { turn, start } = this.#current;
    return turn.write(from - start, this.#blocks.slice(from, to), question, onBlock);
  }
}
