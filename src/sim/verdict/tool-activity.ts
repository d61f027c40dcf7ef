import type { Range } from '../../core/range.ts';
import { skip } from '../markup/scan.ts';
import type { RunLog } from '../trace/trace.ts';
import type { Source } from './source.ts';

/** All that Discord's folding has to leave of a result. */
const FIRST_TEN_LINES = /(?:[^\n]*\n?){10}/y;

/**
 * The tool calls and results that `tool_output` promises, in offsets. Someone else's bot, which
 * logs no phases, never saw the settings and may show what it likes.
 */
export function promisedToolActivity({ content, markup }: Source, log: RunLog): Range[] {
  const { platform, settings, phases } = log;
  const level = phases.length > 0 ? settings[platform].tool_output : 'off';
  return markup.tools.flatMap(({ kind, start, end }) => {
    if (kind === 'call') return level === 'off' ? [] : [{ start, end }];
    if (level !== 'full') return [];
    const fold = platform === 'discord' ? skip(FIRST_TEN_LINES, content, start) : end;
    return [{ start, end: Math.min(fold, end) }];
  });
}
