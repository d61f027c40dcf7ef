import { CALL_KINDS } from '../../core/settings/world.ts';
import { wrap } from '../../core/text.ts';
import { countOf, formatDuration } from '../../core/units.ts';
import { chatKindOf } from '../../library/sweep/chats.ts';
import { snippetsFor } from '../../library/sweep/snippets.ts';
import { isAccepted, type LogExplanation, type Trace } from '../../sim/trace/trace.ts';
import { columns } from './print.ts';

const FREEZES_LISTED = 8;
const LINE_WIDTH = 96;

function paragraph(title: string, sentences: readonly string[]): string[] {
  const lines = sentences.flatMap((text) => wrap(text, LINE_WIDTH));
  return lines.length > 0 ? [`\n${title}`, ...lines.map((line) => `  ${line}`)] : [];
}

/** A log of errors alone cannot tell how many sends and edits the bot made. */
function describeCalls({ calls, metrics }: Trace): string {
  if (!calls.some(isAccepted)) return countOf(calls.length, 'failed call');
  return CALL_KINDS.filter((kind) => metrics.calls[kind] > 0)
    .map((kind) => countOf(metrics.calls[kind], kind === 'typing' ? 'typing action' : kind))
    .join(', ');
}

function headline(trace: Trace, { chats }: LogExplanation): string[] {
  const { verdict, metrics, origin } = trace;
  const mark = !verdict.ok ? '✗' : verdict.warnings.length > 0 ? '!' : '?';
  const floods = metrics.floods > 0 ? `${metrics.floods} × 429` : 'no 429';
  return [
    `${mark} ${chats.find(({ isShown }) => isShown)?.name}: ${describeCalls(trace)} · ${floods}`,
    `  ${origin.label}. ${origin.notes.join(' ')}`.trimEnd(),
  ];
}

/** The longest, in order of time. Short pauses that nothing explains are the bot's own pace. */
function freezeSection({ freezes }: Trace): string[] {
  const telling = freezes.filter(
    ({ cause, start, end }) => cause !== 'unknown' || end - start > 10_000,
  );
  const listed = telling
    .toSorted((a, b) => b.end - b.start - (a.end - a.start))
    .slice(0, FREEZES_LISTED)
    .sort((a, b) => a.start - b.start);
  const more = telling.length - listed.length;
  if (listed.length === 0) return [];
  return [
    '\nFreezes',
    columns(listed.map(({ start, why }) => [`at ${formatDuration(start)}`, why])),
    ...(more > 0 ? [`  … and ${more} shorter; --json has them all`] : []),
  ];
}

function chatSection({ chats }: LogExplanation): string[] {
  const others = chats.filter(({ isShown }) => !isShown);
  if (others.length === 0) return [];
  return [
    '\nOther chats in this log',
    columns(
      others.map(({ id, name, calls, floods }) => [
        `--chat=${id}`,
        `${name}: ${countOf(calls, 'call')}, ${floods} × 429`,
      ]),
    ),
  ];
}

export function describeLog(trace: Trace, explanation: LogExplanation): string {
  const { findings, advice, unknowns, cure } = explanation;
  const kind = chatKindOf(trace.platform, trace.settings);
  const clients = cure ? snippetsFor(kind, cure).map(({ client }) => client) : [];
  const client = clients.find((name) => trace.origin.label.includes(name)) ?? clients[0];
  // Without --chat, tune would take the log's worst chat, which need not be this one.
  const tune = `streamscope tune LOG --chat ${kind} --snippet ${client}`;
  const failed = trace.verdict.problems.filter(({ kind }) => kind === 'freeze');
  return [
    ...headline(trace, explanation),
    ...paragraph('What happened', findings),
    ...freezeSection(trace),
    ...paragraph(
      'Over --max-freeze',
      failed.slice(0, FREEZES_LISTED).map(({ why }) => why),
    ),
    ...paragraph('What to change', [
      ...advice,
      ...(client ? [`For code that does this, run: ${tune}`] : []),
    ]),
    ...paragraph('What the log cannot tell', unknowns),
    ...chatSection(explanation),
  ].join('\n');
}
