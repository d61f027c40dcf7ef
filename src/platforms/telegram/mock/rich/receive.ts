import { isObject, parseIfJson, tryParseJson, type JsonObject } from '../../../../core/json.ts';
import type { Range } from '../../../../core/range.ts';
import { MappedText } from '../../../../sim/markup/reading.ts';
import type { MessageContent } from '../../../../sim/trace/trace.ts';
import type { MockRow } from '../../../../sim/world/mock.ts';
import type { RichBlock } from '../../rich-message.ts';
import { BlockReader } from './blocks.ts';
import { Converter } from './elements.ts';
import { Findings, RICH_LIMITS, type Place, type RichChange, type RichFault } from './findings.ts';
import { Tree } from './html.ts';
import { layOut } from './layout.ts';
import { addMarkdown } from './markdown.ts';
import { Walk, type WalkOptions } from './walk.ts';

/** The first of these that is given counts, even an empty list of blocks. */
export const CONTENT_FIELDS = ['blocks', 'markdown', 'html'] as const;

export interface RichDelivery {
  /** Telegram reports one of them. That it is the first in the text is a guess. */
  faults: RichFault[];
  changes: RichChange[];
  /** What the reader sees, or would see of the sound parts if the message were not refused. */
  message: MessageContent;
  /** The `rich_message` of the Message that Telegram returns. */
  returned: { blocks: RichBlock[]; is_rtl?: true };
}

function parseMarkup(
  given: string,
  name: 'markdown' | 'html',
  findings: Findings,
): { blocks: JsonObject[]; markup: WalkOptions['markup'] } {
  const field = [name];
  const { text, sourceRange } = findings.clean(given, field);
  const tree = new Tree();
  if (name === 'markdown') addMarkdown(tree, text);
  else tree.html(text, 0);
  tree.finish();
  const place = (range: Range): Place => {
    const { start, end } = sourceRange(range);
    return { field, range: { start, end } };
  };
  for (const { kind, range } of tree.changes) findings.changes.push({ kind, ...place(range) });
  const converter = new Converter(tree.root);
  const placeOf = (node: unknown): Place | undefined => {
    const range = converter.ranges.get(node);
    return range && place(range);
  };
  return { blocks: converter.blocks(tree.root.children), markup: { field, placeOf } };
}

/** Everything that Telegram does to a `rich_message`, which is given as JSON. */
export function receiveRichMessage({
  json,
  isDraft,
}: {
  json: string;
  isDraft: boolean;
}): RichDelivery {
  const findings = new Findings();
  const parsed = json === '' ? {} : tryParseJson(json);
  const given = isObject(parsed) ? parsed : {};
  const [name, ...ignored] = CONTENT_FIELDS.filter(
    (field) => (given[field] ?? undefined) !== undefined,
  );
  for (const field of ignored) findings.changes.push({ kind: 'field_ignored', field: [field] });

  const content = name && given[name];
  let source: JsonObject = { blocks: [] };
  let markup: WalkOptions['markup'];
  if (!name) findings.refuse(isObject(parsed) ? 'no_content' : 'malformed', { field: [] });
  else if (name === 'blocks') source = given;
  else if (typeof content !== 'string') findings.refuse('malformed', { field: [name] });
  else if (name === 'markdown' && content === '')
    findings.refuse('empty_markdown', { field: [name] });
  else ({ markup, ...source } = parseMarkup(content, name, findings));

  const detectsEntities = given.skip_entity_detection !== true;
  const walk = new Walk(findings, { isDraft, detectsEntities, markup });
  const blocks = new BlockReader(walk).blocksOf(source);
  const { faults, changes } = findings;
  if (faults.length === 0 && blocks.every(({ type }) => type === 'divider' || type === 'anchor'))
    findings.refuse('empty', { field: name ? [name] : [] });
  const isRtl = given.is_rtl === true;
  return {
    faults,
    changes,
    message: {
      ...layOut(blocks),
      ...(isRtl && { isRtl }),
      payload: json,
      length: walk.counts.characters,
      cap: RICH_LIMITS.characters,
    },
    returned: { blocks, ...(isRtl && { is_rtl: isRtl }) },
  };
}

/** The parameter as JSON. A form has it as a string already. */
export function richPayloadOf(parameter: unknown): string {
  try {
    return JSON.stringify(parseIfJson(parameter)) ?? '';
  } catch (error) {
    // It is nested too deeply to be written out, and is refused as malformed.
    if (error instanceof RangeError) return 'null';
    throw error;
  }
}

const JSON_STRING = /(?:"(\w+)"\s*:\s*)?"((?:[^"\\]|\\.)*)"(?!\s*:)|"\w+"\s*:/g;
const SHOWN_FIELD = /^(?:text|expression|summary|caption|credit|alternative_text|)$/;

/** Where each part of a message's text is in the JSON of its blocks. A list's markers are nowhere. */
function mapToBlocks(text: string, json: string): MappedText {
  const map = new MappedText(json);
  let at = 0;
  let written = 0;
  for (const { 0: whole, 1: field = '', 2: literal, index } of json.matchAll(JSON_STRING)) {
    if (literal === undefined || !SHOWN_FIELD.test(field)) continue;
    const value = String(tryParseJson(`"${literal}"`));
    const found = text.indexOf(value, written);
    if (found < 0) continue;
    map.put(text.slice(written, found), at, at);
    written = found + value.length;
    at = index + whole.length - literal.length - 1;
    for (const [part] of literal.matchAll(/\\(?:u.{4}|.)|[^\\]+/g)) {
      if (part.startsWith('\\')) map.put(String(tryParseJson(`"${part}"`)), at, at + part.length);
      else map.copy(at, at + part.length);
      at += part.length;
    }
  }
  map.put(text.slice(written), at, at);
  return map;
}

/** Throws Telegram's error if the blocks are refused. */
export function readRich(json: string): ReturnType<MockRow['read']> {
  const { faults, message } = receiveRichMessage({ json, isDraft: false });
  if (faults[0]) throw new Error(faults[0].error);
  const map = mapToBlocks(message.text, json);
  return { message, sourceRange: (range) => map.sourceRange(range) };
}
