import { spotsOf, type Spot, type Track } from '../lanes/lanes.ts';
import type { Target } from '../lanes/mark.ts';

export const LISTS = {
  calls: { label: 'Calls', noun: 'call', kinds: ['call'] },
  decisions: { label: 'Decisions', noun: 'decision', kinds: ['decision'] },
  freezes: { label: 'Freezes', noun: 'freeze', kinds: ['freeze'] },
  findings: { label: 'Findings', noun: 'finding', kinds: ['problem', 'warning'] },
} satisfies Record<string, { label: string; noun: string; kinds: Target['kind'][] }>;

export type List = (typeof LISTS)[keyof typeof LISTS];

/** The marks of one list, in order of time, that hold every word of `query`. */
export function rowsOf(tracks: readonly Track[], { kinds }: List, query: string): Spot[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ track, mark }: Spot): boolean => {
    const text = [track.run.label, mark.title, mark.detail, mark.why].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const listed = spotsOf(tracks).filter(
    ({ mark }) => !mark.isPart && kinds.some((kind) => kind === mark.target?.kind),
  );
  return words.length > 0 ? listed.filter(matches) : listed;
}
