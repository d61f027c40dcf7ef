import { partitionPoint } from '../../../../core/range.ts';
import type { Format } from '../../../../sim/markup/reading.ts';
import { matchAt, skip, skipBack } from '../../../../sim/markup/scan.ts';
import type { EntityType } from '../../../../sim/rich-text.ts';
import type { Construct, Scope } from './scope.ts';

const FENCE = '```';
const FENCE_HEADS = [/```(?:([\w+\-.#]+)\n)?\n*/y, /```/y];
export const TICKS = /`+/y;

/** Finds the code of one text. */
export class CodeFinder {
  readonly #text: string;
  /** Where the runs of backticks start, by their length. */
  #runs: Map<number, number[]> | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  at(start: number): Construct | undefined {
    return this.#block(start) ?? this.#span(start);
  }

  /** The very next three backticks close a block, however many opened it. */
  #block(start: number): Construct | undefined {
    const text = this.#text;
    for (const pattern of FENCE_HEADS) {
      const [head, language] = matchAt(pattern, text, start) ?? [];
      if (!head) return undefined;
      const innerStart = start + head.length;
      const closer = text.indexOf(FENCE, innerStart + 1);
      if (closer < 0) continue;
      const inner = { start: innerStart, end: skipBack('\n', text, closer, innerStart + 1) };
      const format = { type: 'pre' as const, ...(language && { language }) };
      return { format, start, end: closer + FENCE.length, inner };
    }
    return undefined;
  }

  /** A run as long as the opening one closes a span. Failing that, a shorter one does. */
  #span(start: number): Construct | undefined {
    const text = this.#text;
    const runEnd = skip(TICKS, text, start);
    for (let length = runEnd - start; length > 0; length--) {
      const starts = this.#runsOf(length);
      const closer = starts[partitionPoint(starts, (at) => at < runEnd)];
      if (closer === undefined) continue;
      // One space may keep a backtick in the code apart from the markers.
      const inner = { start: start + length, end: closer };
      if (skip(/ +`/y, text.slice(inner.start, closer), 0) > 0) inner.start++;
      const lastMark = skipBack(' ', text, closer, inner.start) - 1;
      if (lastMark >= inner.start && text[lastMark] === '`') inner.end--;
      return { format: { type: 'code' }, start, end: closer + length, inner };
    }
    return undefined;
  }

  #runsOf(length: number): number[] {
    if (!this.#runs) {
      this.#runs = new Map();
      for (const run of this.#text.matchAll(/`+/g)) {
        const starts = this.#runs.get(run[0].length) ?? [];
        starts.push(run.index);
        this.#runs.set(run[0].length, starts);
      }
    }
    return this.#runs.get(length) ?? [];
  }
}

interface Style {
  type: EntityType;
  opener: RegExp;
  /** One step through the inside. Where there is none, the style is not closed. */
  step: RegExp;
  closer: RegExp;
}

// The longest match wins; of two as long, the earlier one here.
const STYLES: Style[] = [
  {
    type: 'italic',
    opener: /\*(?=\S)/y,
    step: /\s*(?:\*\*|\\.|[^\s*\\]+)/sy,
    closer: /\*(?!\*)/y,
  },
  { type: 'italic', opener: /_/y, step: /__|\\.|[^_\\]+/sy, closer: /_\b/y },
  { type: 'bold', opener: /\*\*/y, step: /\*|\\.|[^*\\]+/sy, closer: /\*\*(?!\*)/y },
  { type: 'underline', opener: /__/y, step: /_|\\.|[^_\\]+/sy, closer: /__(?!_)/y },
  { type: 'strikethrough', opener: /~~/y, step: /~|[^~]+/y, closer: /~~(?!_)/y },
  { type: 'spoiler', opener: /\|\|/y, step: /\||[^|]+/y, closer: /\|\|/y },
];

/** Finds the styles of one text. It remembers the dead ends, so that no stretch is searched twice. */
export class StyleFinder {
  readonly #text: string;
  readonly #deadEnds = new Map<Style, Set<number>>();

  constructor(text: string) {
    this.#text = text;
  }

  at(start: number): Construct | undefined {
    let best: Construct | undefined;
    for (const style of STYLES) {
      const found = this.#match(style, start);
      if (found && found.end > (best?.end ?? 0)) best = found;
    }
    return best;
  }

  #match(style: Style, start: number): Construct | undefined {
    const text = this.#text;
    const innerStart = skip(style.opener, text, start);
    if (innerStart === start) return undefined;

    const deadEnds = this.#deadEnds.get(style) ?? new Set();
    const visited: number[] = [];
    for (let at = innerStart; !deadEnds.has(at);) {
      visited.push(at);
      const next = skip(style.step, text, at);
      if (next === at) break;
      const end = skip(style.closer, text, next);
      if (end > next) {
        return {
          format: { type: style.type },
          start,
          end,
          inner: { start: innerStart, end: next },
        };
      }
      at = next;
    }
    for (const at of visited) deadEnds.add(at);
    this.#deadEnds.set(style, deadEnds);
    return undefined;
  }
}

const LABEL = String.raw`(?:\\.|\[[^[\]]*\]|[^[\]\\])*`;
const TARGET = String.raw`(?:\\.|\([^\s()]*\)|[^\s()<>\\])*`;
const MASKED = new RegExp(
  String.raw`\[(${LABEL})\]\( ?<?(${TARGET})>?(?: +(?:"[^"]*"|'[^']*'))? ?\)`,
  'sy',
);
const WEB_ADDRESS = /https?:\/\/\S/i;
const BARE = /https?:\/\/[^\s<]+[^<.,:;"')\]\s]/y;
const WITHOUT_PREVIEW = /<(https?:\/\/[^\s<>]+)>/y;

/** `[label](target)`. One that a client would show as typed is noted in the reading. */
export function maskedLinkAt(scope: Scope, start: number): Construct | undefined {
  const [whole, label = '', escapedTarget = ''] = matchAt(MASKED, scope.text, start) ?? [];
  if (!whole || scope.isIn('text_link')) return undefined;
  const end = start + whole.length;
  const target = escapedTarget.replace(/\\([^\da-zA-Z\s])/g, '$1');
  const reason = refusalOf(label, target);
  if (reason) {
    scope.reading.droppedLinks.push({ target, reason, range: scope.sourceRange({ start, end }) });
    return undefined;
  }
  const inner = { start: start + 1, end: start + 1 + label.length };
  return { format: { type: 'text_link', url: target }, start, end, inner };
}

function refusalOf(label: string, target: string): string | undefined {
  if (target.search(WEB_ADDRESS) !== 0) return 'its target is not an http or https address';
  if (WEB_ADDRESS.test(label)) return 'its label is itself an address';
  return label.trim() === '' ? 'its label is blank' : undefined;
}

/** An address in the text, alone or in the angle brackets that turn its preview off. */
export function addressAt(text: string, start: number): Construct | undefined {
  const format = { type: 'url' } as const;
  const bracketed = matchAt(WITHOUT_PREVIEW, text, start)?.[0];
  if (bracketed) {
    const end = start + bracketed.length;
    return { format, start, end, inner: { start: start + 1, end: end - 1 } };
  }
  const bare = matchAt(BARE, text, start)?.[0];
  if (!bare) return undefined;
  // A guess: the address takes a closing bracket if it opened one, as in `/wiki/Set_(game)`.
  const isOpen = bare.lastIndexOf('(') > bare.lastIndexOf(')');
  const end = start + bare.length + (isOpen && text[start + bare.length] === ')' ? 1 : 0);
  return { format, start, end, inner: { start, end } };
}

interface Token {
  format: Format;
  shown: string;
}

const mention = (shown: string): Token => ({ format: { type: 'mention' }, shown });

// A client shows a name for an id, and its reader's own time. Here the id stays, and time is UTC.
const TOKENS: [RegExp, (first: string, second: string) => Token][] = [
  [/(@everyone|@here)/y, mention],
  [/<(@|#)(?:(?<=@)[!&])?(\d{17,20})>/y, (sign, id) => mention(sign + id)],
  [/<(\/[-_'\p{L}\p{N} ]{1,98}):\d{17,21}>/uy, mention],
  [
    /<a?(:\w{2,32}:)(\d{17,21})>/y,
    (name, id) => ({ format: { type: 'custom_emoji', custom_emoji_id: id }, shown: name }),
  ],
  [
    /<t:(-?\d{1,12})(?::([tTdDfFR]))?>/y,
    (seconds, style) => ({
      format: { type: 'date_time', unix_time: Number(seconds), date_time_format: style },
      shown: new Date(Number(seconds) * 1000).toUTCString(),
    }),
  ],
];

/** A mention, a command, a custom emoji or a time. */
export function tokenAt(text: string, start: number): (Token & { end: number }) | undefined {
  for (const [pattern, read] of TOKENS) {
    const [whole, first = '', second = ''] = matchAt(pattern, text, start) ?? [];
    if (whole) return { ...read(first, second), end: start + whole.length };
  }
  return undefined;
}
