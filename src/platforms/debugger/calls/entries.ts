/**
 * Cuts a log into entries, whatever wrote it. An entry is a line with the stack or the dump that
 * follows it. The prefixes of journalctl, Docker and PM2 come off, and JSON lines are unwrapped.
 */

import { InputError } from '../../../core/input-error.ts';
import { isObject, objectOf, tryParseJson, type JsonObject } from '../../../core/json.ts';
import { countOf } from '../../../core/units.ts';

export interface LogEntry {
  /** From 1. */
  line: number;
  /** In ms. A log may lack the date or the zone, so only differences mean anything. */
  time: number | undefined;
  /** Its lines, without their prefixes. */
  text: string;
  /** The other fields of a JSON line. */
  fields?: JsonObject;
}

/** What an entry holds past this is not read. It is several times the longest message. */
export const LONGEST_ENTRY = 100_000;

/** Each line takes far more memory than its text, so a limit on bytes alone would not do. */
const MOST_LINES = 500_000;

const DAY_MS = 86_400_000;
const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const MONTH = MONTHS.replace(/\B(?=[A-Z])/g, '|');

const DATE = [
  String.raw`(?<year>\d{4})[-/](?<month>\d\d)[-/](?<day>\d\d)[ T]`,
  String.raw`(?<syslogMonth>${MONTH}) (?<syslogDay>[ \d]?\d) `,
  // Of any other date only the time is used, since its day and its month cannot be told apart.
  String.raw`\d\d?[./ -](?:\d\d?|${MONTH})[./ -]\d\d(?:\d\d)?,? `,
].join('|');
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d):(?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?`;
const ZONE = String.raw`(?:\s(?<half>[AP])M)?(?:Z| UTC| GMT| ?(?<sign>[+-])(?<zone>\d\d:?\d\d))?`;
const LEVEL = 'TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL|FATAL';
export const HAS_LEVEL = new RegExp(String.raw`^.{0,80}?\b(?:${LEVEL})\b|^\[(?:${LEVEL})`);
const STAMP = new RegExp(
  String.raw`^(?<lead>\[?(?:${LEVEL}|[DIWE])\]?[ :|-]{1,9}|time=)?["[(]?(?:[A-Z][a-z]{2},? )??(?:${DATE})?${CLOCK}${ZONE}["\])]?:? ?`,
  'i',
);
/** The name of a container or a process, before or after its time. */
const SERVICE =
  /^(?:(?:\d{1,3}\|)?[a-z][\w.-]{0,60} {0,40}\|(?: |$)|(?:[\w.-]{1,64} )?[\w.@/-]{1,64}(?<!Error)\[[\w.]{1,20}\]:(?: |$)|std(?:out|err) [FP] )/;
const MOST_PREFIXES = 4;

// oxlint-disable-next-line no-control-regex -- A terminal's colours, also as rsyslog writes them.
export const COLOUR = /\x1b\[[\d;]*[mK]|#033\[[\d;]*m/g;
/** What a quotation puts before a line, or the `debug` package does in a terminal. */
const MARGIN = /^(?:(?:> ?| {1,8})(?=\[?\d{4}-\d\d-)| {2}(?=[a-z-]+:[a-z][\w:-]* \S))/;
const CONTINUES = new RegExp(String.raw`^(?:(?: {2}|\t)(?! *(?:${LEVEL})\b)|> File |[})\]]|\s*$)`);
export const OPENS_TRACEBACK = /^Traceback \(most recent call last\)/;

const MESSAGE_FIELDS = ['msg', 'message', 'event', 'MESSAGE', 'log', 'textPayload'];
const TIME_FIELDS = ['time', 'timestamp', '@timestamp', 'ts', 'asctime', '__REALTIME_TIMESTAMP'];

/** A time as written. One without a date, or without a year, starts over after `period`. */
interface Stamp {
  ms: number;
  period?: number;
}

function stampOf(groups: Partial<Record<string, string>>): Stamp {
  const {
    year,
    month,
    day,
    syslogMonth,
    syslogDay,
    half,
    sign,
    zone = '',
    fraction = '0',
  } = groups;
  const written = Number(groups.hour);
  const hour = half ? (written % 12) + (/p/i.test(half) ? 12 : 0) : written;
  const ahead = sign
    ? Number(sign + 1) * (Number(zone.slice(0, 2)) * 60 + Number(zone.slice(-2)))
    : 0;
  const seconds = (hour * 60 + Number(groups.minute) - ahead) * 60 + Number(groups.second);
  const ms = seconds * 1000 + Math.round(Number(`0.${fraction}`) * 1000);
  if (year) return { ms: ms + Date.UTC(Number(year), Number(month) - 1, Number(day)) };
  if (!syslogMonth) return { ms, period: DAY_MS };
  const date = Date.UTC(
    2001,
    MONTHS.toLowerCase().indexOf(syslogMonth.toLowerCase()) / 3,
    Number(syslogDay),
  );
  return { ms: ms + date, period: 365 * DAY_MS };
}

/** A Unix time in seconds or in any smaller unit, or a written one. */
function stampIn(value: unknown): Stamp | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  let ms = Number(value);
  if (!Number.isFinite(ms) || value === '') {
    const groups = STAMP.exec(String(value))?.groups;
    return groups && stampOf(groups);
  }
  if (ms >= 1e9 && ms < 1e11) ms *= 1000;
  while (ms >= 1e14) ms /= 1000;
  return { ms: Math.round(ms) };
}

interface Line {
  line: number;
  text: string;
  /** The outermost first: Docker's, say, and then the bot's own. */
  stamps: Stamp[];
  fields?: JsonObject;
  /** A JSON line that has fields and no message. */
  isBareRecord?: boolean;
}

function withoutPrefixes(written: string, stamps: Stamp[]): string {
  let text = written.replace(COLOUR, '').replace(MARGIN, '');
  for (let count = 0; count < MOST_PREFIXES; count++) {
    const { 0: prefix, groups } = STAMP.exec(text) ?? SERVICE.exec(text) ?? {};
    if (prefix === undefined) break;
    if (groups) stamps.push(stampOf(groups));
    text = (groups?.lead ?? '') + text.slice(prefix.length);
  }
  return text;
}

function checkLineCount(count: number): void {
  if (count <= MOST_LINES) return;
  const most = countOf(MOST_LINES, 'line');
  throw new InputError(`This log has more than ${most}. Cut out the part around the freeze.`);
}

const MOST_WRAPPERS = 2;

function unwrap(outer: Line, lines: Line[], depth = 0): void {
  // One JSON line may hold many.
  checkLineCount(lines.length + 1);
  const stamps = [...outer.stamps];
  const text = withoutPrefixes(outer.text.slice(0, LONGEST_ENTRY), stamps);
  const json = depth < MOST_WRAPPERS && text.startsWith('{"') ? tryParseJson(text) : undefined;
  if (!isObject(json)) return void lines.push({ ...outer, text, stamps });

  // With serialize=True, loguru puts the whole formatted line beside its record.
  const { timestamp } = objectOf(objectOf(json.record).time);
  const record: JsonObject = timestamp ? { message: json.text, timestamp } : json;
  const stamp = stampIn(TIME_FIELDS.map((name) => record[name]).find((it) => it !== undefined));
  if (stamp) stamps.push(stamp);
  const key = MESSAGE_FIELDS.find((name) => typeof record[name] === 'string') ?? '';
  const { [key]: message, ...fields } = record;
  if (!key)
    return void lines.push({ line: outer.line, text: '', stamps, fields, isBareRecord: true });
  for (const [index, part] of String(message).trimEnd().split(/\r?\n/).entries()) {
    const own = { line: outer.line, text: part, stamps, ...(index === 0 && { fields }) };
    unwrap(own, lines, depth + 1);
  }
}

/** Gives times that go on rising past midnight, or past the end of a year. */
function unwinder(): (stamp: Stamp) => number {
  let last = -Infinity;
  let turns = 0;
  return ({ ms, period }) => {
    if (!period) return ms;
    if (ms < last - period / 2) turns++;
    last = ms;
    return ms + turns * period;
  };
}

/**
 * The bot's own time is the better one. A line that has only its supervisor's, as in a traceback,
 * gets that plus the difference between the two clocks.
 */
function timesOf(lines: readonly Line[]): (number | undefined)[] {
  const [outerMs, innerMs] = [unwinder(), unwinder()];
  const pairs = lines.map(({ stamps: [outer, ...inner] }) => {
    const own = inner.at(-1);
    return { outer: outer && outerMs(outer), inner: own && innerMs(own) };
  });
  const { outer: firstOuter = 0, inner: firstInner = 0 } =
    pairs.find(({ inner }) => inner !== undefined) ?? {};
  let offset = firstInner - firstOuter;
  return pairs.map(({ outer, inner }) => {
    if (outer === undefined) return undefined;
    if (inner !== undefined) offset = inner - outer;
    return outer + offset;
  });
}

/** Throws an `InputError` for a log with too many lines. */
export function logEntriesOf(log: string): LogEntry[] {
  const lines: Line[] = [];
  // A copy from a web page has no-break spaces, and a file may begin with a byte-order mark.
  const written = log
    .replace(/^\uFEFF/, '')
    .replaceAll('\xa0', ' ')
    .replace(/\r?\n$/, '')
    .split(/\r\n?|\n/, MOST_LINES + 1);
  checkLineCount(written.length);
  for (const [index, text] of written.entries())
    unwrap({ line: index + 1, text, stamps: [] }, lines);

  const times = timesOf(lines);
  const entries: LogEntry[] = [];
  let isInTraceback = false;
  for (const [index, { line, text, fields, isBareRecord }] of lines.entries()) {
    const last = entries.at(-1);
    const isIndented = CONTINUES.test(text) && !isBareRecord;
    // The line that ends a traceback is its error.
    const continues = isIndented || (isInTraceback && /^[\w.]+(?::|$)/.test(text));
    if (!last || !continues) entries.push({ line, time: times[index], text, fields });
    else if (last.text.length < LONGEST_ENTRY) last.text += `\n${text}`;
    isInTraceback = OPENS_TRACEBACK.test(text) || (isInTraceback && isIndented);
  }
  return entries;
}
