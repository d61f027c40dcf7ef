import { isObject, type JsonObject, objectOf, objectsOf, stringOf } from '../json.ts';

/** The arguments that say most about a call, best first. */
const TELLING_ARGUMENTS = [
  'command',
  'pattern',
  'query',
  'url',
  'file_path',
  'path',
  'description',
];

/** What Claude Code adds to a result for the model's eyes only. */
const WRAPPING = /<system-reminder>[^]*?(?:<\/system-reminder>|$)|<\/?tool_use_error>/g;

export function tellingArgument(input: unknown): string {
  const named = objectOf(input);
  const candidates = [...TELLING_ARGUMENTS.map((key) => named[key]), ...Object.values(named)];
  return candidates.map(stringOf).find(Boolean) ?? '';
}

function blockOutput(block: JsonObject): string {
  const lines = (...values: unknown[]): string[] => values.map(stringOf).filter(Boolean);
  if ('stdout' in block) return lines(block.stdout, block.stderr).join('\n');
  if ('error_code' in block) return ['Error', ...lines(block.error_code)].join(': ');
  if ('url' in block) return lines(block.title, block.url).join(' — ');
  if (block.type === 'text') return stringOf(block.text);
  return lines(block.content, block.tool_name)[0] ?? `[${stringOf(block.type) || 'data'}]`;
}

/** The text of a result's `content`: a string, blocks, or a server tool's own object. */
export function toolOutput(content: unknown): string {
  const blocks = isObject(content) ? [content] : objectsOf(content);
  return (stringOf(content) || blocks.map(blockOutput).join('\n')).replace(WRAPPING, '');
}
