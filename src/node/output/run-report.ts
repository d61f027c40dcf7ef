import { PLATFORM_NAMES } from '../../core/platform.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import type { Finding, Metrics, Trace } from '../../sim/trace/trace.ts';
import { EXIT, type ExitCode, type OptionValues } from '../command.ts';
import { columns, print, printJson } from './print.ts';

export const REPORT_OPTIONS = {
  json: { type: 'boolean', help: 'Print the trace, which the app opens' },
} as const;

const MOST_FINDINGS = 20;

function headline({ platform, settings, verdict, messages }: Trace): string {
  const chat = platform === 'telegram' ? ` (${settings.telegram.chat} chat)` : '';
  const isTruncated = verdict.warnings.some(({ kind }) => kind === 'truncated');
  const delivered = isTruncated ? 'answer delivered up to max_chunks' : 'whole answer delivered';
  const outcome = verdict.ok ? delivered : countOf(verdict.problems.length, 'problem');
  return `${verdict.ok ? '✓' : '✗'} ${PLATFORM_NAMES[platform]}${chat}: ${outcome} · ${countOf(messages.length, 'message')}`;
}

function metricRows(metrics: Metrics): [string, string][] {
  const time = (ms: number | null): string => (ms === null ? 'none' : formatDuration(ms));
  const calls = Object.entries(metrics.calls).filter(([, count]) => count > 0);
  return [
    ['Calls', calls.map(([kind, count]) => `${count} ${kind}`).join(', ') || 'none'],
    ['429s', String(metrics.floods)],
    ['Calls slowed', String(metrics.stalls)],
    ['First text', time(metrics.firstTextMs)],
    [
      'Lag',
      `${time(metrics.lagMedianMs)} median, ${time(metrics.lagP95Ms)} at the 95th percentile`,
    ],
    ['Longest freeze', time(metrics.longestFreezeMs)],
    ['Last token to done', time(metrics.finishMs)],
  ];
}

function section(title: string, rows: [string, string][]): string[] {
  if (rows.length === 0) return [];
  const more = rows.length - MOST_FINDINGS;
  const rest = more > 0 ? [`  … and ${more} more; --json has them all`] : [];
  return [`\n${title}`, columns(rows.slice(0, MOST_FINDINGS)), ...rest];
}

function findingRows(findings: readonly Finding<string>[]): [string, string][] {
  return findings.map(({ kind, at, why }) => [`${kind} at ${formatDuration(at)}`, why]);
}

function undeliveredRows({ replies }: Trace): [string, string][] {
  return replies
    .flatMap(({ undelivered }) => undelivered)
    .map(({ chunk, source, why }) => [
      `message ${chunk + 1}`,
      `Characters ${source.start} to ${source.end}. ${why}`,
    ]);
}

/** Prints a run's verdict and metrics, or its trace, and gives the exit status that goes with it. */
export function report(trace: Trace, { json }: OptionValues<typeof REPORT_OPTIONS>): ExitCode {
  const { origin, verdict, metrics } = trace;
  if (json) printJson(trace);
  else {
    const lines = [
      headline(trace),
      `  Read as ${origin.label}. ${origin.notes.join(' ')}`.trimEnd(),
      ...section('Problems', findingRows(verdict.problems)),
      ...section('Reported as not delivered', undeliveredRows(trace)),
      ...section('Warnings', findingRows(verdict.warnings)),
      ...section('Metrics', metricRows(metrics)),
    ];
    print(lines.join('\n'));
  }
  return verdict.ok ? EXIT.ok : EXIT.failed;
}
