import { chatChosenBy } from '../../core/platform.ts';
import type { Undelivered } from '../../core/stream/events.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import { RICH_IS_MODELLED } from '../../sim/rich-text.ts';
import { describeFreeze, SHORTEST_FREEZE_MS, withMaxFreeze } from '../../sim/trace/freezes.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import {
  groupByCause,
  type Trace,
  type Diff,
  type Finding,
  type Freeze,
  type Metrics,
  type WarningKind,
} from '../../sim/trace/trace.ts';
import { EXIT, type ExitCode, type OptionValues } from '../command.ts';
import { numberOption } from '../options.ts';
import { causesOf } from './causes.ts';
import { columns, print, printJson } from './print.ts';

/** A run that passes without meeting a fault says nothing of how the bot takes it. */
function unmetFaults({ settings, calls }: Trace): string[] {
  return settings.simulation.faults
    .filter(({ on, do: action }) =>
      calls.every(({ kind, fault }) => fault !== action || ![kind, 'any', 'final'].includes(on)),
    )
    .map(({ on, nth, rate, do: action }) => {
      const when = nth === undefined ? `rate: ${rate}` : `nth: ${nth}`;
      return `No call met the fault {on: ${on}, ${when}, do: ${action}}.`;
    });
}

export const MAX_FREEZE_OPTION = {
  'max-freeze': {
    type: 'string',
    value: 'SECONDS',
    help: 'Fail if the chat stands still for longer while text is waiting',
  },
} as const;

/** No shorter pause counts as a freeze. */
const MAX_FREEZE_RANGE = { least: SHORTEST_FREEZE_MS / 1000, most: 86_400 };

export function maxFreezeOf(options: OptionValues<typeof MAX_FREEZE_OPTION>): number | undefined {
  return numberOption('max-freeze', options['max-freeze'], MAX_FREEZE_RANGE);
}

export const REPORT_OPTIONS = {
  ...MAX_FREEZE_OPTION,
  json: { type: 'boolean', help: 'Print the trace, which the app opens' },
} as const;

const MOST_FINDINGS = 20;

/** How each warning qualifies a run that has no problem. */
const OUTCOMES: Partial<Record<WarningKind, [mark: string, words: string]>> = {
  source_error: ['!', 'the source ended without a complete answer'],
  truncated: ['✓', 'answer delivered up to max_chunks'],
  raw_markup: ['!', 'answer delivered with raw markup'],
  freeze: ['!', 'whole answer delivered, with a long freeze'],
};

function headline({ platform, settings, verdict, messages }: Trace): string {
  const row = PLATFORM_ROWS[platform];
  const chat = row.chats.length > 1 ? ` (${chatChosenBy(row, settings[platform]).kind} chat)` : '';
  const qualified = verdict.warnings.map(({ kind }) => OUTCOMES[kind]).find(Boolean);
  const [mark, outcome] = verdict.ok
    ? (qualified ?? ['✓', 'whole answer delivered'])
    : ['✗', countOf(verdict.problems.length, 'problem')];
  return `${mark} ${row.name}${chat}: ${outcome} · ${countOf(messages.length, 'message')}`;
}

function metricRows(metrics: Metrics): [string, string][] {
  const time = (ms: number | null): string => (ms === null ? 'none' : formatDuration(ms));
  const calls = Object.entries(metrics.calls).filter(([, count]) => count > 0);
  return [
    ['Calls', calls.map(([kind, count]) => `${count} ${kind}`).join(', ') || 'none'],
    ['429s', String(metrics.floods)],
    ['Calls slowed', String(metrics.stalls ?? 'unknown')],
    ['First text', time(metrics.firstTextMs)],
    [
      'Lag',
      metrics.lagMedianMs === null
        ? 'none'
        : `${time(metrics.lagMedianMs)} median, ${time(metrics.lagP95Ms)} at the 95th percentile`,
    ],
    ['Longest freeze', metrics.unfinished ? 'never ends' : time(metrics.longestFreezeMs)],
    ['Last token to done', metrics.unfinished ? 'never finished' : time(metrics.finishMs)],
  ];
}

function section<Item>(
  title: string,
  items: readonly Item[],
  rowOf: (item: Item) => [string, string],
): string[] {
  if (items.length === 0) return [];
  const more = items.length - MOST_FINDINGS;
  const rest = more > 0 ? [`  … and ${more} more; --json has them all`] : [];
  return [`\n${title}`, columns(items.slice(0, MOST_FINDINGS).map(rowOf)), ...rest];
}

function findingRow({ kind, at, why }: Finding<string>): [string, string] {
  return [`${kind} at ${formatDuration(at)}`, why];
}

function diffLines({ source, chat }: Diff): string[] {
  const marked = (mark: string, text: string): string[] =>
    text.split('\n').map((line) => `${mark} │ ${line}`);
  return [...marked('- source', source), ...marked('+ chat  ', chat)];
}

/** Replies that meet the same fault share a row. */
function problemSection(trace: Trace): string[] {
  return section('Problems', groupByCause(trace.verdict.problems), ([first, ...repeats]) => {
    const [label, why] = findingRow(first);
    const times = repeats.length > 0 ? ` (and ${repeats.length} more like it)` : '';
    const diffs = first.diffs?.flatMap(diffLines) ?? [];
    return [label, [why + times, ...diffs, ...causesOf(first, trace)].join('\n')];
  });
}

const FREEZES_LISTED = 3;

/** Those that no finding has told of already. */
function longestFreezes({ freezes, verdict }: Trace): Freeze[] {
  const findings = [...verdict.problems, ...verdict.warnings];
  const told = new Set(findings.map(({ kind, at }) => kind === 'freeze' && at));
  return freezes
    .toSorted((a, b) => b.end - b.start - (a.end - a.start))
    .slice(0, FREEZES_LISTED)
    .filter(({ start }) => !told.has(start));
}

function freezeRow(freeze: Freeze): [string, string] {
  return [`at ${formatDuration(freeze.start)}`, describeFreeze(freeze)];
}

function undeliveredRow({ chunk, source, why }: Undelivered): [string, string] {
  return [`message ${chunk + 1}`, `Characters ${source.start} to ${source.end}. ${why}`];
}

/** Prints a run's verdict and metrics, or its trace, and gives the exit status that goes with it. */
export function report(run: Trace, options: OptionValues<typeof REPORT_OPTIONS>): ExitCode {
  const trace = maskTrace(withMaxFreeze(run, maxFreezeOf(options)));
  const { origin, replies, verdict, metrics } = trace;
  const undelivered = replies.flatMap((reply) => reply.undelivered);
  if (options.json) printJson(trace);
  else {
    const lines = [
      headline(trace),
      `  Read as ${origin.label}. ${origin.notes.join(' ')}`.trimEnd(),
      ...(trace.calls.some(({ jsonField }) => jsonField) ? [`  ${RICH_IS_MODELLED}`] : []),
      ...unmetFaults(trace).map((note) => `  ${note}`),
      ...problemSection(trace),
      ...section('Reported as not delivered', undelivered, undeliveredRow),
      ...section('Warnings', verdict.warnings, findingRow),
      ...section('Longest freezes', longestFreezes(trace), freezeRow),
      '\nMetrics',
      columns(metricRows(metrics)),
    ];
    print(lines.join('\n'));
  }
  return verdict.ok ? EXIT.ok : EXIT.failed;
}
