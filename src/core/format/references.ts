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
  private readonly inOrder: LabelSite[] = [];
  private readonly byLabel = new Map<string, LabelSite>();

  get(label: string): LabelSite | undefined {
    return this.byLabel.get(label);
  }

  /** Replaces the sites from `start` on. Returns the labels that were added, removed or changed. */
  replaceFrom(start: number, sites: readonly LabelSite[]): string[] {
    const { inOrder, byLabel } = this;
    if (inOrder.length + sites.length === 0) return [];
    const old = inOrder.splice(partitionPoint(inOrder, ({ offset }) => offset < start));
    for (const { label } of old) byLabel.delete(label);
    const changed = new Map(old.map(({ label, href }) => [label, href]));
    for (const site of sites) {
      const { label, href } = site;
      if (byLabel.has(label)) continue;
      byLabel.set(label, site);
      inOrder.push(site);
      if (changed.get(label) === href) changed.delete(label);
      else changed.set(label, href);
    }
    return [...changed.keys()];
  }
}

function earliest(labels: string[], offsetOf: (label: string) => number | undefined): number {
  return labels.reduce((least, label) => Math.min(least, offsetOf(label) ?? Infinity), Infinity);
}

/**
 * A reply's link definitions and their uses. Both can change lines before a checkpoint: a
 * definition makes links of earlier text, and a link hides its definition. `define` and `use`
 * replace what is known from `start` on, and return the offset from which lines are out of date, or
 * `Infinity`.
 */
export class References {
  private readonly definitions = new FirstSites();
  private readonly uses = new FirstSites();
  /** For each label, the first block in which the parser has looked it up. */
  private readonly askedFrom = new Map<string, number>();
  /** Where the block that is being written starts. */
  blockStart = 0;

  /** Where markdown-it looks labels up. */
  readonly table: Env['references'] = new Proxy({}, { get: (_, key) => this.lookUp(String(key)) });

  define(start: number, definitions: readonly LabelSite[]): number {
    const changed = this.definitions.replaceFrom(start, definitions);
    return earliest(changed, (label) => this.askedFrom.get(label));
  }

  use(start: number, uses: readonly LabelSite[]): number {
    const changed = this.uses.replaceFrom(start, uses);
    return earliest(changed, (label) => this.definitions.get(label)?.offset);
  }

  /** Only a label's first definition counts, so a second one stays in view. */
  isUsed(label: string, offset: number): boolean {
    return this.definitions.get(label)?.offset === offset && this.uses.get(label) !== undefined;
  }

  private lookUp(label: string): LabelSite | undefined {
    this.askedFrom.set(label, Math.min(this.askedFrom.get(label) ?? Infinity, this.blockStart));
    return this.definitions.get(label);
  }
}
