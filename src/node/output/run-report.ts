import { chatChosenBy } from '../../core/platform.ts';
import type { Fault } from '../../core/settings/world.ts';
import type { Undelivered } from '../../core/stream/events.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { PLATFORM_ROWS } from '../../platforms/index.ts';
import { RICH_IS_MODELLED } from '../../sim/rich-text.ts';
import { describeFreeze } from '../../sim/trace/freezes.ts';
import {
  groupByCause,
  type Trace,
  type TraceCall,
  type Diff,
  type Finding,
  type Freeze,
  type Metrics,
  type Verdict,
  type WarningKind,
} from '../../sim/trace/trace.ts';
import { causesOf } from './causes.ts';
import { columns } from './print.ts';

function hasMet({ kind, nth, fault }: TraceCall, wanted: Fault): boolean {
  if (fault !== wanted.do) return false;
  // A call's number is counted within its kind, so it says nothing of these two.
  if (wanted.on === 'any' || wanted.on === 'final') return true;
  return kind === wanted.on && nth === (wanted.nth ?? nth);
}

/** A run that passes without meeting a fault says nothing of how the bot takes it. */
function unmetFaults({ settings, calls }: Trace): string[] {
  return settings.simulation.faults
    .filter((fault) => !calls.some((call) => hasMet(call, fault)))
    .map(({ on, nth, rate, do: action }) => {
      const when = nth === undefined ? `rate: ${rate}` : `nth: ${nth}`;
      return `No call met the fault {on: ${on}, ${when}, do: ${action}}.`;
    });
}

const MOST_FINDINGS = 20;

/** The warnings that take the tick from a run that has no problem, the gravest first. */
const OUTCOMES: [WarningKind, string][] = [
  ['source_error', 'the source ended without a complete answer'],
  ['truncated', 'answer delivered, but truncated'],
  ['raw_markup', 'answer delivered with raw markup'],
  ['freeze', 'whole answer delivered, with a long freeze'],
];

function outcomeOf({ ok, problems, warnings }: Verdict): [mark: string, words: string] {
  if (!ok) return ['✗', countOf(problems.length, 'problem')];
  const [, words] = OUTCOMES.find(([kind]) => warnings.some((each) => each.kind === kind)) ?? [];
  return words ? ['!', words] : ['✓', 'whole answer delivered'];
}

function headline({ platform, settings, verdict, messages }: Trace): string {
  const row = PLATFORM_ROWS[platform];
  const chat = row.chats.length > 1 ? ` (${chatChosenBy(row, settings[platform]).kind} chat)` : '';
  const [mark, outcome] = outcomeOf(verdict);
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

/** A run's verdict and metrics for a terminal. The trace must be masked already. */
export function describeRun(trace: Trace): string {
  const { origin, replies, verdict, metrics } = trace;
  const undelivered = replies.flatMap((reply) => reply.undelivered);
  return [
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
  ].join('\n');
}
