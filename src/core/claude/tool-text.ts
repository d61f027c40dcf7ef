/** Turns a tool call's input and its result into the text that the chat shows. */

import { isObject, type JsonObject, objectOf, objectsOf, stringOf } from '../json.ts';
import { shorten } from '../text.ts';
import { countMore, ENGLISH, type Words } from '../words.ts';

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

/** What a slash command of Claude Code's own printed, as text for the reader. */
export function commandOutput(output: string): string {
  const text = output.replace(/<\/?local-command-std(?:out|err)>/g, '');
  return text.split('\n').map(plainLine).join('\n').trim();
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

/** An underscore inside a word, as in `web_search`, is no marker and needs no escape. */
function literal(text: string): string {
  return oneLine(text).replace(/[\\`*[\]<&~]|(?<=^|\s)_|_(?=\s|$)|^[#>+-]/g, '\\$&');
}

/** A tool call as one line of Markdown: ``● **Bash** `cat src/cart.js` ``. */
export function toolCallText(name: string, argument = '', words = ENGLISH): string {
  const label = literal(name) || literal(words.unnamed_tool);
  const shown = oneLine(argument);
  return shown === '' ? `● **${label}**` : `● **${label}** ${codeSpan(shown)}`;
}

/** A tool's output as `⎿ first line` with the later lines indented, shortened if very long. */
export function toolResultText(output: string, words = ENGLISH): string {
  const lines = output.split('\n').map(plainLine);
  const first = lines.findIndex((line) => line !== '');
  if (first < 0) return `⎿ (${oneLine(words.no_output)})`;
  const body = lines.slice(first, lines.findLastIndex((line) => line !== '') + 1);
  const shown = body.slice(0, RESULT_LINES).map((line) => shortenResultLine(line, words));
  const omitted = body.length - shown.length;
  if (omitted > 0) shown.push(`… ${countMore(omitted, 'line', words)}`);
  return `⎿ ${shown.join('\n  ')}`;
}

function shortenResultLine(line: string, words: Words): string {
  const shown = shorten(line, RESULT_LINE_LENGTH);
  if (shown === line) return line;
  return `${shown} (${countMore(line.length - shown.length + 1, 'character', words)})`;
}

/** The arguments that say most about a call, best first. */
const TELLING_ARGUMENTS = [
  'command',
  'pattern',
  'query',
  'url',
  'file_path',
  'path',
  'subject',
  'description',
];

/** What Claude Code adds to a result for the model's eyes only. */
const WRAPPING = /<system-reminder>[^]*?(?:<\/system-reminder>|$)|<\/?tool_use_error>/g;

const TODO_STATES = new Map<unknown, [mark: string, word: keyof Words]>([
  ['pending', ['☐', 'todo_pending']],
  ['in_progress', ['◐', 'todo_in_progress']],
  ['completed', ['☑', 'todo_completed']],
]);

function texts(...values: unknown[]): string[] {
  return values.map(stringOf).filter(Boolean);
}

function singleSpaced(value: unknown): string {
  return stringOf(value).trim().replace(/\s+/g, ' ');
}

export function tellingArgument(input: unknown): string {
  const named = objectOf(input);
  // An editor's `command` is only a verb, such as `create`.
  if (/^\w+$/.test(stringOf(named.command))) {
    return texts(named.command, named.path ?? named.title).join(' ');
  }
  const candidates = [...TELLING_ARGUMENTS.map((key) => named[key]), ...Object.values(named)];
  return candidates.map(stringOf).find(Boolean) ?? '';
}

function questionMarkdown({ question, options, multiSelect }: JsonObject, words: Words): string {
  const choices = objectsOf(options).map(
    ({ label, description }) =>
      `- ${texts(singleSpaced(label), singleSpaced(description)).join(' — ')}`,
  );
  const hint = multiSelect === true && literal(words.multiple_choice);
  return texts(question, choices.join('\n'), hint).join('\n\n');
}

/** The Markdown of a call that is addressed to the reader: a plan, or questions. Else empty. */
export function wordsForReader(name: string, input: unknown, words = ENGLISH): string {
  const { plan, questions } = objectOf(input);
  if (name === 'ExitPlanMode' || name === 'exit_plan_mode') return stringOf(plan).trim();
  if (name !== 'AskUserQuestion') return '';
  return objectsOf(questions)
    .map((each) => questionMarkdown(each, words))
    .join('\n\n');
}

/** A call's to-do list, which says more than the tool's stock answer. Else empty. */
export function todoList(name: string, input: unknown, words = ENGLISH): string {
  const todos = name === 'TodoWrite' ? objectsOf(objectOf(input).todos) : [];
  return todos
    .map(({ content, status }) => {
      const [mark = '☐', word] = TODO_STATES.get(status) ?? [];
      const state = word ? words[word] : singleSpaced(status).replaceAll('_', ' ');
      return `${mark} ${singleSpaced(content)}${state && ` (${state})`}`;
    })
    .join('\n');
}

/** Goes by a block's fields, since each tool and each of its versions has types of its own. */
function blockOutput(block: JsonObject, words: Words): string {
  if ('encrypted_stdout' in block)
    return texts(`(${words.encrypted_output})`, block.stderr).join('\n');
  if ('stdout' in block) return texts(block.stdout, block.stderr).join('\n');
  if ('error_code' in block)
    return texts(words.tool_error, block.error_code, block.error_message).join(': ');
  if ('is_file_update' in block)
    return block.is_file_update ? words.file_updated : words.file_created;
  if ('old_start' in block || 'lines' in block) {
    return [words.file_updated, ...[block.lines].flat().map(stringOf)].join('\n');
  }
  if ('url' in block)
    return texts(block.title ?? objectOf(block.content).title, block.url).join(' — ');
  if (block.type === 'text') return stringOf(block.text);
  if (block.type === 'image' || block.file_type === 'image') return `(${words.image_output})`;
  if (block.file_type === 'pdf') return `(${words.pdf_output})`;
  if ('tool_references' in block) {
    return objectsOf(block.tool_references)
      .map((tool) => stringOf(tool.tool_name))
      .join('\n');
  }
  const { text, content, tool_name: tool, title, uri } = { ...objectOf(block.resource), ...block };
  if (typeof content === 'string') return content;
  return texts(text, tool, title, uri)[0] ?? `(${words.other_output})`;
}

/** The text of a result's `content`: a string, blocks, or a server tool's own object. */
export function toolOutput(content: unknown, words = ENGLISH): string {
  const blocks = isObject(content) ? [content] : objectsOf(content);
  return (stringOf(content) || blocks.map((block) => blockOutput(block, words)).join('\n')).replace(
    WRAPPING,
    '',
  );
}
