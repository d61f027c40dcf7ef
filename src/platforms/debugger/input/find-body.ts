import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { InputError } from '../../../core/input-error.ts';
import type { Range } from '../../../core/range.ts';
import { DEBUGGERS } from '../../mocks.ts';
import { partOf, unquoted, type Excerpt } from './excerpt.ts';

/** A JSON object in the input, with any quoting around it undone. Its root is at offset 0. */
interface FoundBody {
  json: Excerpt;
  root: Node;
  broken?: BrokenJson;
}

const OBJECT_START = /\{\s*(\\?)"/g;
const MAX_OBJECTS_TRIED = 20;
/** Within a shell's double quotes or a JSON string; and within a shell's single quotes. */
const IN_DOUBLE_QUOTES = /\\(["\\$`])/g;
const IN_SINGLE_QUOTES = /'\\(')'|'"(')"'/g;

const TEXT_FIELDS = [...DEBUGGERS.flatMap(({ textFields }) => textFields), 'embeds', 'components'];
/** Only a request has these. A message that a bot received may have `entities` or `embeds` too. */
const REQUEST_FIELDS = ['chat_id', 'parse_mode', 'allowed_mentions'];
/** Only what a bot received, a button, or a message for a model has these. */
export const NOT_SENT = [
  'date',
  'from',
  'from_user',
  'author',
  'callback_data',
  'url',
  'role',
  'type',
];

/** JSON that cannot be read, and where. */
export class BrokenJson extends InputError {
  readonly range: Range;

  constructor(cause: string, range: Range) {
    super(cause);
    this.range = range;
  }
}

/** The request's body: the whole input, or a part of a log line or of a `curl` command. */
export function findBody(input: Excerpt): FoundBody {
  const starts = [...input.text.matchAll(OBJECT_START)].slice(0, MAX_OBJECTS_TRIED);
  const objects = starts.flatMap(({ index, 1: backslash }) =>
    readObject(input, index, Boolean(backslash)),
  );
  const withText = objects.filter(({ root }) => hasField(root, TEXT_FIELDS));
  const body =
    withText.find(({ root }) => hasField(root, REQUEST_FIELDS)) ??
    withText.find(({ root }) => !hasField(root, NOT_SENT));
  const broken = (body ?? objects[0])?.broken;
  if (broken) throw broken;
  if (body) return body;
  throw new InputError(
    'There is no JSON object here with "text" or "rich_message" (Telegram) or "content" (Discord) that a bot would send.',
  );
}

function readObject(input: Excerpt, at: number, isEscaped: boolean): FoundBody[] {
  const isInShell = input.text[at - 1] === "'";
  const quoting = isEscaped ? IN_DOUBLE_QUOTES : isInShell ? IN_SINGLE_QUOTES : /(?!)/g;
  const rest = unquoted(partOf(input, at), quoting, ([, one, other]) => one ?? other ?? '');
  const errors: ParseError[] = [];
  const root = parseShallow(rest.text, errors);
  if (!root) return [];
  const body = { json: partOf(rest, 0, root.length), root };
  // Whatever follows the object is the rest of the log line or of the command.
  const error = errors.find(
    ({ error: code, offset }) =>
      offset < root.length || printParseErrorCode(code) === 'CloseBraceExpected',
  );
  if (!error) return [body];
  const words = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const range = rest.inputRange({ start: error.offset, end: error.offset + error.length });
  return [{ ...body, broken: new BrokenJson(`This is not valid JSON: ${words}.`, range) }];
}

function parseShallow(json: string, errors: ParseError[]): Node | undefined {
  try {
    return parseTree(json, errors, { disallowComments: true });
  } catch (error) {
    if (error instanceof RangeError)
      throw new InputError('This JSON is nested too deeply to be a request.');
    throw error;
  }
}

function hasField({ children = [] }: Node, names: string[]): boolean {
  return children.some((property) => names.includes(property.children?.[0]?.value));
}
