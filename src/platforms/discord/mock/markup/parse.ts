import { Reading } from '../../../../sim/markup/reading.ts';
import { skip } from '../../../../sim/markup/scan.ts';
import type { RichText } from '../../../../sim/rich-text.ts';
import { CodeFinder, TICKS, addressAt, maskedLinkAt, StyleFinder, tokenAt } from './inline.ts';
import { headingAt, ListFinder, quoteAt } from './lines.ts';
import { Scope, type Construct } from './scope.ts';

const PLAIN = /(?:[^\n\\`*_~|[<@¯h]|h(?!ttps?:))+|¯\\_\(ツ\)_\/¯/y;
const ESCAPE = /\\[^\da-zA-Z\s]/y;

/**
 * A message as a Discord client shows it. Discord publishes no grammar, so this is a model: it
 * follows the rules of the client's imitations. Nothing is an error; what does not pair up is text.
 */
export function parseDiscord(content: string): RichText {
  return shownOf(readDiscord(content));
}

export function shownOf({ text, spans }: Reading): RichText {
  // Spans close from the inside out, so of two over the same text the later one is the outer.
  const entities = spans.map(({ entity }) => entity).reverse();
  return { text, entities: entities.sort((a, b) => a.offset - b.offset || b.length - a.length) };
}

export function readDiscord(content: string): Reading {
  const reading = new Reading(content);
  parse(new Scope(reading).without(/\r(?=\n)/g));
  return reading;
}

function parse(scope: Scope): void {
  if (!scope.canNest) return showAsTyped(scope);
  const parser = new ScopeParser(scope);
  for (let at = 0; at < scope.text.length;) at = parser.step(at);
}

function showAsTyped(scope: Scope): void {
  scope.copy(0, scope.text.length);
}

/** Each method reads what starts at an offset and returns its end, or nothing if it is not there. */
class ScopeParser {
  readonly #scope: Scope;
  readonly #styles: StyleFinder;
  readonly #code: CodeFinder;
  readonly #lists: ListFinder;

  constructor(scope: Scope) {
    this.#scope = scope;
    this.#styles = new StyleFinder(scope.text);
    this.#code = new CodeFinder(scope.text);
    this.#lists = new ListFinder(scope.text);
  }

  step(at: number): number {
    const { text, startsLine } = this.#scope;
    const isLineStart = at === 0 ? startsLine : text[at - 1] === '\n';
    return (
      (isLineStart ? this.#line(at) : undefined) ??
      this.#plain(PLAIN, at) ??
      this.#escape(at) ??
      this.#wrap(this.#code.at(at) ?? addressAt(text, at), showAsTyped) ??
      this.#wrap(this.#styles.at(at) ?? maskedLinkAt(this.#scope, at), parse) ??
      this.#token(at) ??
      this.#plain(TICKS, at) ??
      this.#copy(at, at + 1)
    );
  }

  #line(at: number): number | undefined {
    const scope = this.#scope;
    const item = this.#lists.at(at);
    const quote = scope.isIn('blockquote') ? undefined : quoteAt(scope.text, at);
    if (quote) return scope.wrap(quote, (inside) => parse(inside.without(quote.prefix)));
    return this.#wrap(item ?? headingAt(scope.text, at), parse);
  }

  #escape(start: number): number | undefined {
    const end = skip(ESCAPE, this.#scope.text, start);
    if (end === start) return undefined;
    this.#scope.put(this.#scope.text.charAt(start + 1), { start, end });
    return end;
  }

  #token(start: number): number | undefined {
    const token = tokenAt(this.#scope.text, start);
    if (!token) return undefined;
    const { format, shown, end } = token;
    const whole = { start, end };
    return this.#wrap({ format, ...whole, inner: whole }, () => this.#scope.put(shown, whole));
  }

  #plain(pattern: RegExp, start: number): number | undefined {
    const end = skip(pattern, this.#scope.text, start);
    return end > start ? this.#copy(start, end) : undefined;
  }

  #copy(start: number, end: number): number {
    this.#scope.copy(start, end);
    return end;
  }

  #wrap(construct: Construct | undefined, fill: (inside: Scope) => void): number | undefined {
    return construct && this.#scope.wrap(construct, fill);
  }
}
