import type { Env } from 'markdown-it';
import { partitionPoint } from '../range.ts';

/** A place where a link's label stands: in a definition, or in a link that uses one. */
export interface LabelSite {
  label: string;
  href: string;
  offset: number;
}

/** The first site of each label. */
class FirstSites {
  readonly inOrder: LabelSite[] = [];
  private readonly byLabel = new Map<string, LabelSite>();

  get(label: string): LabelSite | undefined {
    return this.byLabel.get(label);
  }

  /** Replaces the sites from `start` on. Returns those that were added or removed. */
  replaceFrom(start: number, sites: readonly LabelSite[]): LabelSite[] {
    const { inOrder, byLabel } = this;
    if (inOrder.length + sites.length === 0) return [];
    const old = inOrder.splice(partitionPoint(inOrder, ({ offset }) => offset < start));
    for (const { label } of old) byLabel.delete(label);
    const removed = new Map(old.map((site) => [site.label, site]));
    const added: LabelSite[] = [];
    for (const site of sites) {
      const { label, href, offset } = site;
      if (byLabel.has(label)) continue;
      byLabel.set(label, site);
      inOrder.push(site);
      const before = removed.get(label);
      if (before?.href === href && before.offset === offset) removed.delete(label);
      else added.push(site);
    }
    return [...removed.values(), ...added];
  }
}

/** While a reply is arriving, a definition makes links only of blocks that start this near above it. */
export const DEFINITION_REACH = 8192;

/**
 * A label's first link always gets its target. The targets of its later links may come to this many
 * characters in all, and this many more for each character of the reply before them.
 */
const REPEATED_TARGETS = { atFirst: 4096, forEachCharacter: 3 };

interface Use extends LabelSite {
  hasTarget: boolean;
  /** The length of all repeated targets so far. */
  repeated: number;
}

/**
 * A reply's link definitions and their uses. Both can change lines before a checkpoint: a
 * definition makes links of earlier text, and a link hides its definition. So that this stays
 * linear, a long reply that is still arriving is read provisionally: its definitions are held back,
 * and those far below their links take effect at its end.
 *
 * `setProvisional`, `startPass` and `endPass` return the offset from which lines are out of date, or
 * `Infinity`.
 */
export class References {
  private readonly definitions = new FirstSites();
  private readonly firstUses = new FirstSites();
  private readonly uses: Use[] = [];
  /** The first use of each label in this pass. */
  private readonly newUses = new Map<string, Use>();
  private passStart = 0;
  /** For each label, the starts of the blocks in which the parser has looked it up. */
  private readonly askedIn = new Map<string, Set<number>>();
  private isProvisional = false;
  /** Where the block that is being written starts. */
  blockStart = 0;

  /** Where markdown-it looks labels up. */
  readonly table: Env['references'] = new Proxy({}, { get: (_, key) => this.lookUp(String(key)) });

  setProvisional(isProvisional: boolean): number {
    if (isProvisional === this.isProvisional) return Infinity;
    this.isProvisional = isProvisional;
    return earliest(this.definitions.inOrder, ({ label, offset }) => {
      const asked = this.firstAsked(label, 0);
      if (asked < offset - DEFINITION_REACH) return asked;
      return this.firstUses.get(label) ? Infinity : offset;
    });
  }

  /** Replaces the definitions from `start` on, and forgets the uses from there. */
  startPass(start: number, definitions: readonly LabelSite[]): number {
    const { uses } = this;
    this.passStart = start;
    if (uses.length > 0) uses.length = partitionPoint(uses, ({ offset }) => offset < start);
    if (this.newUses.size > 0) this.newUses.clear();
    return earliest(this.definitions.replaceFrom(start, definitions), ({ label, offset }) =>
      this.firstAsked(label, this.isProvisional ? offset - DEFINITION_REACH : 0),
    );
  }

  endPass(): number {
    const changed = this.firstUses.replaceFrom(this.passStart, [...this.newUses.values()]);
    if (this.isProvisional) return Infinity;
    return earliest(changed, ({ label }) => this.definitions.get(label)?.offset ?? Infinity);
  }

  /** Notes a link that uses a definition, and says whether it gets the target or shows only its text. */
  use(label: string, targetLength: number, offset: number): boolean {
    const { uses, newUses, passStart } = this;
    // A table's prelude is read again.
    if (offset < passStart)
      return uses[partitionPoint(uses, (use) => use.offset < offset)]?.hasTarget ?? true;
    const isFirst =
      !newUses.has(label) && (this.firstUses.get(label)?.offset ?? Infinity) >= passStart;
    const before = uses.at(-1)?.repeated ?? 0;
    const repeated = before + (isFirst ? 0 : targetLength);
    const hasTarget =
      repeated <= REPEATED_TARGETS.atFirst + REPEATED_TARGETS.forEachCharacter * offset;
    const use = { label, href: '', offset, hasTarget, repeated: hasTarget ? repeated : before };
    uses.push(use);
    if (isFirst) newUses.set(label, use);
    return hasTarget;
  }

  /** Only a label's first definition counts, so a second one stays in view. */
  isHidden(label: string, offset: number): boolean {
    const isWanted = this.isProvisional || this.firstUses.get(label) !== undefined;
    return isWanted && this.definitions.get(label)?.offset === offset;
  }

  private firstAsked(label: string, from: number): number {
    return earliest(this.askedIn.get(label) ?? [], (start) => (start >= from ? start : Infinity));
  }

  private lookUp(label: string): LabelSite | undefined {
    const { askedIn, blockStart } = this;
    askedIn.set(label, (askedIn.get(label) ?? new Set<number>()).add(blockStart));
    const site = this.definitions.get(label);
    return site && this.isProvisional && site.offset - blockStart > DEFINITION_REACH
      ? undefined
      : site;
  }
}

function earliest<Item>(items: Iterable<Item>, offsetOf: (item: Item) => number): number {
  let least = Infinity;
  for (const item of items) least = Math.min(least, offsetOf(item));
  return least;
}
