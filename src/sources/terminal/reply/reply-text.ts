import { blockMarkdown, closing, type Open } from '../markdown/markdown.ts';
import { BULLET } from '../screen/glyphs.ts';
import type { Block } from './blocks.ts';
import type { Piece } from './draft.ts';
import { approvalMarkdown, callMarkdown, resultMarkdown, thoughtMs, wordsOf } from './tools.ts';

/** What a reply has come to after one of its blocks. */
export interface Written {
  /** What the block adds: the end of a code block before it, then itself. */
  pieces: Piece[];
  /** Pieces up to and with these. */
  pieceCount: number;
  isEmpty: boolean;
  /** Set while a text is open. */
  open?: Open;
  thinking: string;
  thinkingMs: number;
  /** The line that says that the reply was interrupted, or failed. */
  ending?: string;
}

export const NOTHING_WRITTEN: Written = {
  pieces: [],
  pieceCount: 0,
  isEmpty: true,
  thinking: '',
  thinkingMs: 0,
};

function closingPieces({ open }: Written): Piece[] {
  return open && closing(open) !== '' ? [{ text: closing(open) }] : [];
}

function asParagraph(before: Written, piece: Piece): Piece[] {
  return [
    ...closingPieces(before),
    { ...piece, text: before.isEmpty ? piece.text : `\n\n${piece.text}` },
  ];
}

function writeText(block: Block, before: Written): Partial<Written> {
  const continued = BULLET.test(block.rows[0]?.text ?? '') ? undefined : before.open;
  const { text, open } = blockMarkdown(block, continued);
  if (text === '') return {};
  return {
    pieces: continued ? [{ text }] : asParagraph(before, { text }),
    open,
    ending: undefined,
  };
}

function writeCall(block: Block, before: Written): Partial<Written> {
  const text = callMarkdown(block);
  const thinkingMs = before.thinkingMs + thoughtMs(block);
  if (text === '') return { thinkingMs };
  return {
    pieces: asParagraph(before, { text, tool: 'call' }),
    open: undefined,
    thinkingMs,
    ending: undefined,
  };
}

function write(block: Block, before: Written): Partial<Written> {
  switch (block.kind) {
    case 'text':
      return writeText(block, before);
    case 'tool':
    case 'summary':
      return writeCall(block, before);
    case 'result':
      return before.isEmpty || before.open
        ? {}
        : { pieces: [{ text: `\n${resultMarkdown(block)}`, tool: 'result' }] };
    case 'thinking':
      return { thinking: `${before.thinking}\n\n${wordsOf(block)}`.trimStart() };
    case 'ending':
      return { ending: wordsOf(block) };
    default:
      return {};
  }
}

export function writeBlock(block: Block, before: Written): Written {
  const after = { ...before, pieces: [], ...write(block, before) };
  const added = after.pieces.length;
  return {
    ...after,
    pieceCount: before.pieceCount + added,
    isEmpty: before.isEmpty && added === 0,
  };
}

/** What follows the last block. The wait for approval is tool activity, not the model's words. */
export function lastPieces(last: Written, question: string | undefined): Piece[] {
  if (question === undefined) return closingPieces(last);
  return asParagraph(last, { text: approvalMarkdown(question), tool: 'call', waiting: true });
}
