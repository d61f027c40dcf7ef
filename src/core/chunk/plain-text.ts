import { expandTabs } from '../format/characters.ts';
import { runsOf, type Line } from '../format/document.ts';

function lineText({ spans, indent, marker }: Line, withTargets: boolean): string {
  const words = runsOf(spans).map(({ text, href }, index, runs) => {
    const endsLink = withTargets && href && href !== text && runs[index + 1]?.href !== href;
    return endsLink ? `${text} (${href})` : text;
  });
  return ' '.repeat(indent) + (marker && `${marker} `) + words.join('');
}

/** The lines without markup. Link targets are written out, and tabs expanded, if `size` allows. */
export function plainText(lines: readonly Line[], size: number): string {
  const join = (show: (line: Line) => string): string =>
    lines.map((line, index) => '\n'.repeat(index > 0 ? line.breaks : 0) + show(line)).join('');
  const full = join((line) => expandTabs(lineText(line, true)));
  return full.length <= size ? full : join((line) => lineText(line, false));
}
