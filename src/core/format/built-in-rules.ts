import MarkdownIt, { type Ruler, type StateBlock, type StateInline } from 'markdown-it';

const stock = new MarkdownIt();

function ruleOf<Args extends unknown[]>(
  ruler: Ruler<Args, boolean>,
  name: string,
): (...args: Args) => boolean {
  ruler.enableOnly(name);
  const [rule] = ruler.getRules('');
  if (!rule) throw new Error(`markdown-it has no rule named ${name}.`);
  return rule;
}

/** markdown-it exports none of its rules, and ours wrap a few. */
export function builtInInlineRule(name: string): (state: StateInline, silent: boolean) => boolean {
  return ruleOf(stock.inline.ruler, name);
}

export function builtInBlockRule(
  name: string,
): (state: StateBlock, row: number, endRow: number, silent: boolean) => boolean {
  return ruleOf(stock.block.ruler, name);
}
