import { shorten } from '../shorten.ts';
import { countOf } from '../units.ts';

const ARGUMENT_LENGTH = 120;
const RESULT_LINES = 40;
const RESULT_LINE_LENGTH = 240;

/* oxlint-disable no-control-regex -- these are the characters to remove */
/** An operating system command (such as a link), a control sequence, or a short escape. */
const ESCAPE = /\x1b(?:\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*[@-~]|[ -/]*[0-~])/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f]/g;
/* oxlint-enable no-control-regex */

/** A line as a terminal leaves it: without colours, and only the last state of a progress bar. */
function plainLine(line: string): string {
  const text = line.replace(ESCAPE, '').trimEnd();
  return text.slice(text.lastIndexOf('\r') + 1).replace(CONTROL, '');
}

export function codeSpan(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return fence + padding + text + padding + fence;
}

function oneLine(text: string): string {
  const lines = text.split('\n').map(plainLine);
  return shorten(lines.join(' ').replace(/\s+/g, ' ').trim(), ARGUMENT_LENGTH);
}

/** A tool call as one line of Markdown: ``● **Bash** `cat src/cart.js` ``. */
export function toolCallText(name: string, argument = ''): string {
  // An underscore inside a word, as in `web_search`, is no marker and needs no escape.
  const label = oneLine(name).replace(/[\\`*[\]<&~]|^_|_$/g, '\\$&') || 'Tool';
  const shown = oneLine(argument);
  return shown === '' ? `● **${label}**` : `● **${label}** ${codeSpan(shown)}`;
}

/** A tool's output as `⎿ first line` with the later lines indented, shortened if very long. */
export function toolResultText(output: string): string {
  const lines = output.split('\n').map(plainLine);
  const first = lines.findIndex((line) => line !== '');
  if (first < 0) return '⎿ (no output)';
  const body = lines.slice(first, lines.findLastIndex((line) => line !== '') + 1);
  const shown = body.slice(0, RESULT_LINES).map(shortenResultLine);
  const omitted = body.length - shown.length;
  if (omitted > 0) shown.push(`… ${countOf(omitted, 'more line')}`);
  return `⎿ ${shown.join('\n  ')}`;
}

function shortenResultLine(line: string): string {
  const shown = shorten(line, RESULT_LINE_LENGTH);
  if (shown === line) return line;
  return `${shown} (${countOf(line.length - shown.length + 1, 'more character')})`;
}
