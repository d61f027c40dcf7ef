import stringWidth from 'string-width';
import { PLATFORM_NAMES } from '../../core/platform.ts';
import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import {
  groupByCause,
  type LintFinding,
  type LintReport,
  type RepairedMessage,
} from '../../sim/lint/report.ts';
import { inert } from './print.ts';

type Verdict = Exclude<LintReport, { status: 'unreadable' }>;

/** Up to 40 characters of a line on each side of a place, and what lies beyond them. */
const BEFORE = /(.??)(.{0,40})$/u;
const AFTER = /^(.{0,40})(.?)/u;
const WINDOW = 100;
const MOST_FURTHER_PLACES = 8;

/** The debugger's report for a terminal. */
export function describeLint(report: Verdict, text: string, file: string): string {
  return [
    headline(report),
    ...groupByCause(report.findings).map((group) => describeCause(group, text, file)),
    ...report.repaired.map(describeRepair),
  ].join('\n\n');
}

function headline(report: Verdict): string {
  const platform = PLATFORM_NAMES[report.platform];
  if (report.status === 'refused') {
    return `✗ ${platform} refuses this (read as ${report.readAs})\n  ${report.error}`;
  }
  const { length } = report.findings;
  const warnings = length > 0 ? ` · ${countOf(length, 'warning')}` : '';
  return `✓ ${platform} accepts this (read as ${report.readAs})${warnings}`;
}

function describeCause(
  [first, ...others]: [LintFinding, ...LintFinding[]],
  text: string,
  file: string,
): string {
  const place = ({ line, column }: LintFinding): string => `${line}:${column}`;
  if (!first.range) return `${file}: ${first.severity}: ${first.why}`;
  const further = others.slice(0, MOST_FURTHER_PLACES).map(place);
  if (others.length > further.length) further.push('…');
  return [
    `${file}:${place(first)}: ${first.severity}: ${first.why}`,
    excerpt(text, first.range),
    ...(others.length > 0 ? [`  also at ${further.join(', ')}`] : []),
  ].join('\n');
}

/** The place in its line, over carets that line up whatever the width of the characters. */
export function excerpt(text: string, { start, end }: Range): string {
  const [, hiddenBefore, before = ''] =
    BEFORE.exec(text.slice(Math.max(0, start - WINDOW), start)) ?? [];
  const [, after = '', hiddenAfter] = AFTER.exec(text.slice(start, start + WINDOW)) ?? [];
  const shown = (part: string): string => inert(part).replaceAll('\t', '→');
  const lead = shown(`${hiddenBefore ? '…' : ''}${before}`);
  const carets = '^'.repeat(Math.max(1, stringWidth(shown(after.slice(0, end - start)))));
  return `  ${lead}${shown(after)}${hiddenAfter ? '…' : ''}\n  ${' '.repeat(stringWidth(lead))}${carets}`;
}

function describeRepair(
  { payload }: RepairedMessage,
  index: number,
  all: RepairedMessage[],
): string {
  const title = all.length > 1 ? `repaired, message ${index + 1} of ${all.length}` : 'repaired';
  return `── ${title} ──\n${payload.replaceAll('\r\n', '\n')}`;
}
