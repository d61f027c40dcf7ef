import type { AuditReport, ScenarioResult } from '../../library/replay-page.ts';
import { inert } from '../output/print.ts';
import { detailsOf } from './print-audit.ts';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\n': '&#10;',
};

/** XML 1.0 cannot hold control characters or half a surrogate pair, even as references. */
function xml(text: string): string {
  return inert(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"\n]/g, (character) => ENTITIES[character] ?? '');
}

/** A scenario whose fault was not met has tested nothing of it, so CI shows it as skipped. */
function testCase(scenario: ScenarioResult): string {
  const { id, why, result, cause = '', problems, unmet, durationMs } = scenario;
  const details = detailsOf(scenario);
  const text = xml(
    [why, ...details, ...problems.map((each) => `${each.kind}: ${each.why}`)].join('\n'),
  );
  const skipped = unmet ? `<skipped message="${xml(unmet)}"></skipped>` : '';
  const inner = {
    pass: details.length > 0 ? `${skipped}<system-out>${text}</system-out>` : '',
    fail: `<failure message="${xml(cause)}" type="${problems[0]?.kind ?? 'formatter'}">${text}</failure>`,
    unjudged: `<error message="${xml(cause)}" type="unjudged">${text}</error>`,
  }[result];
  return `    <testcase classname="streamscope.audit" name="${id}" time="${durationMs / 1000}">${inner}</testcase>`;
}

export function junitOf({ subject, target, scenarios, durationMs }: AuditReport): string {
  const count = (wanted: string): number =>
    scenarios.filter(({ result }) => result === wanted).length;
  const skipped = scenarios.filter(({ unmet }) => unmet).length;
  const totals = `tests="${scenarios.length}" failures="${count('fail')}" errors="${count('unjudged')}" skipped="${skipped}" time="${durationMs / 1000}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="streamscope audit" ${totals}>`,
    `  <testsuite name="${xml(`${subject} · ${target}`)}" ${totals}>`,
    ...scenarios.map(testCase),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
