import { countOf, formatDuration } from '../../core/units.ts';
import { findingsOf, gridOf, markOf, MARKS, remarkOn, tallyOf } from '../../library/replay-page.ts';
import type { AuditReport, ScenarioResult } from '../../library/replay-page.ts';
import { quoteOutput } from '../processes.ts';

const MOST_SHOWN = 400;

function grid(scenarios: readonly ScenarioResult[]): string[] {
  const { conditions, rows } = gridOf(scenarios);
  const width = Math.max(...rows.map(({ answer }) => answer.length));
  const line = (head: string, cells: string[]): string =>
    [head.padEnd(width), ...cells].join('  ').trimEnd();
  const centred = (sign: string, { length }: string): string =>
    sign.padStart(Math.ceil(length / 2)).padEnd(length);
  return [
    line('', conditions),
    ...rows.map(({ answer, cells }) =>
      line(
        answer,
        cells.map((cell, at) =>
          centred(cell ? MARKS[markOf(cell)].sign : '', conditions[at] ?? ''),
        ),
      ),
    ),
  ].map((each) => `  ${each}`);
}

function quoted(text: string): string {
  const shown = JSON.stringify(text.slice(0, MOST_SHOWN));
  return text.length > MOST_SHOWN ? `${shown}… (${countOf(text.length, 'character')})` : shown;
}

export function detailsOf(scenario: ScenarioResult): string[] {
  const { remedy, output, reduced } = scenario;
  return [
    remarkOn(scenario),
    output && quoteOutput(output),
    reduced && `Reduced input: ${quoted(reduced.input)}`,
    reduced?.payloads.length
      ? `Its output:    ${reduced.payloads.slice(0, 3).map(quoted).join(' ')}`
      : '',
    remedy && `Remedy: ${remedy}`,
  ].filter((line): line is string => Boolean(line));
}

function entries(scenarios: readonly ScenarioResult[]): string[] {
  return findingsOf(scenarios).map((group) => {
    const { sign } = MARKS[markOf(group[0])];
    const details = detailsOf(group[0]).join('\n');
    const isAll = group.length > 1 && group.length === scenarios.length;
    const ids = isAll ? 'Every scenario' : group.map(({ id }) => id).join(', ');
    return `\n${sign} ${ids}\n${details.replace(/^/gm, '  ')}`;
  });
}

export function describeAudit({ subject, target, scenarios, durationMs }: AuditReport): string {
  const isJudged = scenarios.some(({ result }) => result !== 'unjudged');
  const tally = tallyOf(scenarios).map(
    ([mark, count]) => `${MARKS[mark].sign} ${count} ${MARKS[mark].words}`,
  );
  return [
    `${subject} · ${target} · ${countOf(scenarios.length, 'scenario')} in ${formatDuration(durationMs)}`,
    ...(isJudged ? ['', ...grid(scenarios)] : []),
    ...entries(scenarios),
    `\n${tally.join('   ')}`,
  ].join('\n');
}
