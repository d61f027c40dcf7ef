import stringWidth from 'string-width';
import type { Range } from '../../core/range.ts';
import { countOf } from '../../core/units.ts';
import { PAYLOAD_KINDS } from '../../platforms/debugger/detect.ts';
import { isClean, maskTokens } from '../../platforms/debugger/report.ts';
import type {
  DialectResult,
  LintFinding,
  LintReport,
  RepairedMessage,
} from '../../platforms/debugger/report.ts';
import { PLATFORM_NAMES } from '../../platforms/index.ts';
import { groupByCause } from '../../sim/trace/trace.ts';
import { columns, inert } from './print.ts';

/** Up to 40 characters of a line on each side of a place, and what lies beyond them. */
const BEFORE = /(.??)(.{0,40})$/u;
const AFTER = /^(.{0,40})(.?)/u;
const WINDOW = 100;
const MOST_FURTHER_PLACES = 8;

/** The debugger's report for a terminal. */
export function describeLint(report: LintReport, input: string, file: string): string {
  const text = maskTokens(input);
  const reports = [report, ...(report.further ?? [])];
  return reports
    .flatMap((each, index) => [
      ...(reports.length > 1 ? [`══ failure ${index + 1} of ${reports.length} ══`] : []),
      headline(each),
      ...groupByCause(each.findings).map((group) => describeCause(group, text, file)),
      ...(each.dialects ? [describeDialects(each.dialects)] : []),
      ...each.repaired.map(describeRepair),
    ])
    .join('\n\n');
}

function headline(report: LintReport): string {
  const readAs = `(read as ${report.readAs})`;
  if (report.status === 'unjudged') return `? Cannot tell whether this is accepted ${readAs}`;
  if (report.status === 'unreadable') return `? The text is missing ${readAs}`;
  const platform = PLATFORM_NAMES[report.platform];
  const unchecked = report.unchecked ? `\n  Not checked: ${report.unchecked.join(', ')}` : '';
  if (report.status === 'refused') {
    return `✗ ${platform} refuses this ${readAs}\n  ${report.error}${unchecked}`;
  }
  const { length } = report.findings;
  const warnings = length > 0 ? ` · ${countOf(length, 'warning')}` : '';
  const what = report.unchecked ? 'what was checked' : 'this';
  return `${isClean(report) ? '✓' : '!'} ${platform} accepts ${what} ${readAs}${warnings}${unchecked}`;
}

function describeDialects(dialects: DialectResult[]): string {
  const rows = dialects.map(({ kind, status, detail }) => {
    const result = status === 'refused' ? 'refuses it' : 'accepts it';
    return [PAYLOAD_KINDS[kind], detail ? `${result}: ${detail}` : result] as const;
  });
  return `${columns(rows)}\n\nGive --as html, markdownv2, markdown or discord, or add the line with Telegram’s error.`;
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
