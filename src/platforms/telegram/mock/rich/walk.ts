import { objectOf, type JsonObject } from '../../../../core/json.ts';
import { lengthOf } from '../../../../sim/world/chat.ts';
import { needsCleaning, RICH_LIMITS } from './findings.ts';
import type { Findings, Path, Place, RichChange, RichFault } from './findings.ts';

/** Arrays do not count as levels, so they have a bound of their own. */
const LONGEST_PATH = 200;
/** A refused message is read on for its other faults, up to this many nodes. */
const MOST_NODES = 50_000;

export interface WalkOptions {
  isDraft: boolean;
  detectsEntities: boolean;
  /** Where each block and span is in the Markdown or HTML that gave it. */
  markup?: { field: Path; placeOf: (node: unknown) => Place | undefined };
}

/**
 * A pass through the JSON of a message's blocks. It keeps the path to the node that is being read,
 * such as `blocks.2.text`, so that each finding has its place, and it counts towards Telegram's limits.
 */
export class Walk {
  readonly counts = { characters: 0, blocks: 0, media: 0, spans: 0 };
  readonly options: WalkOptions;
  readonly #findings: Findings;
  readonly #path: Path = [];
  readonly #nodes: unknown[] = [];
  #nodesRead = 0;
  #depth = 0;

  constructor(findings: Findings, options: WalkOptions) {
    this.#findings = findings;
    this.options = options;
  }

  get isRefused(): boolean {
    return this.#findings.faults.length > 0;
  }

  get isPathTooLong(): boolean {
    return this.#path.length > LONGEST_PATH;
  }

  #place(): Place {
    const { markup } = this.options;
    if (!markup) return { field: [...this.#path] };
    return this.#nodes.map(markup.placeOf).findLast(Boolean) ?? { field: markup.field };
  }

  refuse(kind: RichFault['kind'], words?: string): [] {
    this.#findings.refuse(kind, this.#place(), words);
    return [];
  }

  note(kind: RichChange['kind']): void {
    this.#findings.changes.push({ kind, ...this.#place() });
  }

  malformed(what: string, words: string): [] {
    return this.refuse('malformed', `can't parse ${what}: ${words}`);
  }

  count(what: keyof Walk['counts'], more: number, fault: RichFault['kind']): void {
    const before = this.counts[what];
    this.counts[what] += more;
    if (before <= RICH_LIMITS[what] && before + more > RICH_LIMITS[what]) this.refuse(fault);
  }

  /** Reads the node that lies one step further along the path. */
  at<Result>(step: string | number, node: unknown, read: () => Result): Result {
    this.#nodesRead++;
    this.#path.push(step);
    this.#nodes.push(node);
    const result = read();
    this.#path.pop();
    this.#nodes.pop();
    return result;
  }

  /** Reads a node that counts as a level of nesting. */
  deeper<Item>(read: () => Item | Item[]): Item[] {
    if (this.#depth === RICH_LIMITS.depth) return this.refuse('too_deep');
    this.#depth++;
    const result = read();
    this.#depth--;
    return Array.isArray(result) ? result : [result];
  }

  each<Item>(
    parent: JsonObject,
    key: string,
    read: (item: JsonObject, index: number) => Item,
  ): Item[] {
    return this.list(key, parent[key], (item, index) => read(objectOf(item), index));
  }

  list<Item>(
    step: string | number,
    list: unknown,
    read: (item: unknown, index: number) => Item,
  ): Item[] {
    return this.at(step, list, () => {
      if (!Array.isArray(list))
        return this.malformed('InputRichBlock', `Field "${step}" must be of type Array`);
      const items: Item[] = [];
      for (const [index, item] of list.entries()) {
        if (this.#nodesRead > MOST_NODES && this.isRefused) break;
        items.push(this.at(index, item, () => read(item, index)));
      }
      return items;
    });
  }

  /** A string as the reader gets it. It counts towards the message's length. */
  shown(given: string): string {
    // Markdown and HTML were cleaned as a whole, before they were parsed.
    const isRaw = !this.options.markup && needsCleaning(given);
    const text = isRaw ? this.#findings.clean(given, [...this.#path]).text : given;
    this.count('characters', lengthOf(text), 'too_long');
    return text;
  }
}
