import type { Line } from '../format/document.ts';
import { countOf } from '../units.ts';
import type { Boundary, Budget, Cut } from './chunk.ts';
import type { PageEnd } from './paginator.ts';
import { sourceOffset } from './position.ts';

const PLACES: Record<Boundary, string> = {
  block: 'the edge of a code block',
  paragraph: 'a paragraph break',
  line: 'a line break',
  sentence: 'a sentence end',
  space: 'a space',
  hard: 'the last character that fits',
};

const BUDGET_UNITS: Record<Budget, [unit: string, plural?: string]> = {
  chunk_size: ['character'],
  last_chunk_size: ['character'],
  entities: ['entity', 'entities'],
  link_targets: ['byte'],
  payload_bytes: ['byte'],
  rich_chunk_size: ['character'],
  blocks: ['block'],
};

/** A table or a formula that the dialect draws moves whole as code does. */
function placeOf(lines: readonly Line[], { choice, next }: PageEnd): string {
  if (choice.boundary !== 'block') return PLACES[choice.boundary];
  let index = Math.min(next.line, lines.length - 1);
  while (index < lines.length - 1 && !lines[index]?.code) index++;
  if (lines[index]?.cells) return 'the edge of a table';
  return lines[index]?.code?.isMath ? 'the edge of a formula' : PLACES.block;
}

function reason({ limit, choice, makesRoom }: PageEnd): string {
  const budget = `${limit.name ?? limit.budget} (${countOf(limit.limit, ...BUDGET_UNITS[limit.budget])})`;
  if (makesRoom) return `the rest and the footer or note under it would pass ${budget}`;
  if (choice.boundary === 'block') return `the block would pass ${budget}, so it moves whole`;
  return `what follows would pass ${budget}`;
}

export function explainCut(lines: readonly Line[], end: PageEnd, contentLength: number): Cut {
  const { limit, choice } = end;
  const used = limit.used(choice.message);
  const passedOver = choice.passedOver.map(({ boundary, next, fill }) => ({
    boundary,
    offset: sourceOffset(lines, next) ?? contentLength,
    fill,
  }));
  const sentences = [
    `Cut at ${placeOf(lines, end)} after ${countOf(used, ...BUDGET_UNITS[limit.budget])}: ${reason(end)}.`,
    ...passedOver.map(
      ({ boundary, fill }) =>
        `Cutting at ${PLACES[boundary]} would have left the message only ${Math.floor(fill * 100)}% full.`,
    ),
  ];
  return {
    offset: sourceOffset(lines, end.next) ?? contentLength,
    boundary: choice.boundary,
    budget: limit.budget,
    limit: limit.limit,
    used,
    passedOver,
    why: sentences.join(' '),
  };
}
