/**
 * Quicker ways to make markdown-it's tokens and its block state. Its build sets each field of a new
 * object through a helper, and it finds rows by reading every character. Together those took a
 * quarter of all formatting time. A test compares what is made here with the library's own.
 */

import MarkdownIt from 'markdown-it';
import type { Env, MarkdownIt as Parser, StateBlock, Token } from 'markdown-it';

type Nesting = Token['nesting'];

const SPACE = 0x20;
const TAB = 0x09;

function createToken(type: string, tag: string, nesting: Nesting, level: number): Token {
  const token: Token = Object.create(MarkdownIt.Token.prototype);
  token.type = type;
  token.tag = tag;
  token.nesting = nesting;
  token.level = level;
  token.content = token.markup = token.info = '';
  token.attrs = token.map = token.children = token.meta = null;
  token.block = token.hidden = false;
  return token;
}

function addRow(
  state: StateBlock,
  start: number,
  end: number,
  indent: number,
  columns: number,
): void {
  state.bMarks.push(start);
  state.eMarks.push(end);
  state.tShift.push(indent);
  state.sCount.push(columns);
  state.bsCount.push(0);
}

/** What `new md.block.State(src, md, env, [])` gives. */
export function createBlockState(src: string, md: Parser, env: Env): StateBlock {
  const state: StateBlock = Object.create(md.block.State.prototype);
  state.src = src;
  state.md = md;
  state.env = env;
  state.tokens = [];
  state.Token = MarkdownIt.Token;
  state.bMarks = [];
  state.eMarks = [];
  state.tShift = [];
  state.sCount = [];
  state.bsCount = [];
  state.blkIndent = state.line = state.level = 0;
  state.tight = false;
  state.listIndent = -1;
  state.parentType = 'root';
  for (let start = 0; start < src.length;) {
    let at = start;
    let columns = 0;
    for (; at < src.length; at++) {
      const code = src.charCodeAt(at);
      if (code !== SPACE && code !== TAB) break;
      columns += code === TAB ? 4 - (columns % 4) : 1;
    }
    // Spaces at the very end are no row.
    if (at === src.length) break;
    const lineBreak = src.indexOf('\n', at);
    const end = lineBreak < 0 ? src.length : lineBreak;
    addRow(state, start, end, at - start, columns);
    start = end + 1;
  }
  state.lineMax = state.bMarks.length;
  // The rules may look at one row past the last.
  addRow(state, src.length, src.length, 0, 0);
  return state;
}

export function quickStates(md: Parser): void {
  md.block.State = class extends md.block.State {
    override push(type: string, tag: string, nesting: Nesting): Token {
      const token = createToken(type, tag, nesting, this.level + Math.min(nesting, 0));
      token.block = true;
      this.level += nesting;
      this.tokens.push(token);
      return token;
    }
  };

  md.inline.State = class extends md.inline.State {
    override pushPending(): Token {
      const token = createToken('text', '', 0, this.pendingLevel);
      token.content = this.pending;
      this.pending = '';
      this.tokens.push(token);
      return token;
    }

    override push(type: string, tag: string, nesting: Nesting): Token {
      // Only links nest at this stage, and they are few.
      if (nesting !== 0) return super.push(type, tag, nesting);
      if (this.pending) this.pushPending();
      const token = createToken(type, tag, nesting, this.level);
      this.tokens.push(token);
      return token;
    }
  };
}
