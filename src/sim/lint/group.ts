import type { LintFinding } from './report.ts';

/** Findings with the same cause, together, in the order of the first of each. */
export function groupByCause(findings: readonly LintFinding[]): [LintFinding, ...LintFinding[]][] {
  const groups = new Map<string, [LintFinding, ...LintFinding[]]>();
  for (const finding of findings) {
    const group = groups.get(finding.why);
    if (group) group.push(finding);
    else groups.set(finding.why, [finding]);
  }
  return [...groups.values()];
}
