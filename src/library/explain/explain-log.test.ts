import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../core/input-error.ts';
import { readInput } from '../../sources/read-input.ts';
import { readTraceText } from '../read-trace.ts';
import { explainLog } from './explain-log.ts';
import { isBotLog } from './is-bot-log.ts';

const read = (name) => readFileSync(`fixtures/logs/${name}`, 'utf8');
const EXPECTED = JSON.parse(read('expected.json'));
const TOKEN = 'made-up-token-for-tests';

function figuresOf(log: string, chat?: string) {
  const { platform, metrics, calls, explanation } = explainLog(log, { chat });
  const gap = explanation.longestGapMs;
  return {
    platform,
    sends: metrics.calls.send,
    edits: metrics.calls.edit,
    floods: metrics.floods,
    retryAfters: calls.flatMap(({ retryAfter }) => retryAfter ?? []),
    longestGapSeconds: gap && Math.round(gap / 100) / 10,
  };
}

const STAMP = /^\S*?(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:[.,](\d+))?\S* (.*)/;

/** Writes each line again. It gets its own time, or that of the line before. */
function relogged(write: (line: string, time: Date, message: string) => string) {
  return (log: string) => {
    let time = new Date('2026-12-25T17:00:00Z');
    return log.trimEnd().replace(/^.*$/gm, (line) => {
      const [, date, clock, ms = '000', message = line] = STAMP.exec(line) ?? [];
      if (date) time = new Date(`${date}T${clock}.${ms}Z`);
      return write(line, time, message);
    });
  };
}

const hoursOn = (time: Date, hours: number) => new Date(+time + hours * 3_600_000).toISOString();
const TRACEBACK =
  'Traceback (most recent call last):\n  File "/srv/bot/db.py", line 3, in save\nKeyError: 7';

const SHAPES: Record<string, (log: string) => string> = {
  'as it is': (log) => log,
  'saved on Windows': (log) => `\uFEFF${log.replaceAll('\n', '\r\n')}`,
  'fenced, under a title': (log) => `My log from last night:\n\n\`\`\`\n${log}\`\`\`\n`,
  'indented, as on a forum': (log) => log.replace(/^(?=\d{4}-)/gm, '    '),
  'behind journalctl in another zone': relogged(
    (line, time) => `Dec 25 ${hoursOn(time, 2).slice(11, 19)} vps python3[812]: ${line}`,
  ),
  'behind Docker Compose': relogged(
    (line, time) => `bot-1  | ${hoursOn(time, -5).slice(0, -1)}123456Z ${line}`,
  ),
  "in Docker's own JSON": relogged((line, time) => JSON.stringify({ log: `${line}\n`, time })),
  'as pino': relogged((_, time, msg) => JSON.stringify({ level: 30, time: +time, pid: 7, msg })),
  'as structlog': relogged((_, timestamp, event) =>
    JSON.stringify({ event, level: 'info', timestamp }),
  ),
  'with only the time of day, past midnight': relogged((line, time, message) =>
    line === message ? line : `[${hoursOn(time, 6.2375).slice(11, 23)}] ${message}`,
  ),
  'with tracebacks between the lines': relogged((line, _, message) =>
    line === message ? line : `${TRACEBACK}\n${line}`,
  ),
};

describe.each(Object.keys(EXPECTED))('%s', (name) => {
  const { visible: _, actual: __, ...expected } = EXPECTED[name];

  test.each(Object.keys(SHAPES))('gives its figures %s', (shape) => {
    const log = SHAPES[shape](read(name));
    expect(isBotLog(log)).toBe(true);
    expect(figuresOf(log)).toEqual(expected);
  });

  test('is a trace that can be saved, holds no token, and claims nothing of the words', async () => {
    const trace = explainLog(read(name));
    const saved = JSON.stringify(trace);
    expect(saved).not.toContain(TOKEN);
    expect(trace.replies.every(({ sourceUnknown }) => sourceUnknown)).toBe(true);
    const opened = readTraceText(saved, await readInput(saved, { charsPerSecond: 300 }));
    expect({ ...opened, origin: trace.origin }).toEqual(trace);
  });
});

test('the explanation gives the pace beside the limit, the cure, and the score of the model', () => {
  const { explanation, settings, messages } = explainLog(read('ptb-debug-1.log'));
  expect(explanation.findings[1]).toMatch(/^The bot made 21 calls in 20 s in a group; .* about 20/);
  expect(explanation.cure).toEqual({ edit_rate_limit: 0.3, chunk_size: 1900 });
  expect(explanation.floodModel).toEqual({ floods: 1, predicted: 1, falseAlarms: 0 });
  expect(settings.telegram.edit_rate_limit).toBeCloseTo(3, 0);
  expect(messages).toMatchObject([{ text: expect.stringMatching(/^Sourdough rises/) }]);
});

test('120 refusals are one freeze and one fault, and a log without times has no freeze', () => {
  const { freezes, verdict } = explainLog(read('ptb-errors-1.log'));
  expect(freezes.map(({ start, end }) => end - start)).toEqual([40_000, 40_000]);
  expect(verdict.problems).toMatchObject([{ kind: 'early_retry', count: 119 }]);
  expect(explainLog(read('telegraf-1.log'))).toMatchObject({ freezes: [], durationMs: 0 });
});

test.each(['ptb-info-1.log', 'ptb-debug-1.log', 'grammy-1.log', 'discordpy-debug-1.log'])(
  'in %s, the freezes without a 429 are put down to a full limit',
  (name) => {
    const { freezes } = explainLog(read(name));
    expect(freezes.filter(({ start, end }) => end - start < 7000).length).toBeGreaterThan(4);
    expect(new Set(freezes.map(({ cause }) => cause))).toEqual(new Set(['flood']));
  },
);

describe('several chats', () => {
  const interleaved = (a: string, b: string) =>
    [...a.split('\n'), ...b.split('\n')]
      .sort((x, y) =>
        (STAMP.exec(x)?.slice(1, 4).join() ?? '').localeCompare(
          STAMP.exec(y)?.slice(1, 4).join() ?? '',
        ),
      )
      .join('\n');

  test('are told apart where the calls name them', () => {
    const log = read('discordpy-debug-1.log');
    const mixed = interleaved(log, log.replaceAll('1290000000000000111', '1290000000000000222'));
    expect(figuresOf(mixed, '1290000000000000222')).toEqual(figuresOf(log));
    expect(explainLog(mixed).explanation.chats).toMatchObject([{ floods: 1 }, { floods: 1 }]);
    expect(() => explainLog(mixed, { chat: '5' })).toThrow('no calls to the chat 5');
  });

  test('are picked by their kind too, on the platform that has that kind', () => {
    const flood = { status: 429, retry_after: 90 };
    const calls = [edit(0, flood), edit(1, { chat_id: -1001 }), edit(2, { chat_id: '@News' })];
    const log = `${jsonLines(calls)}\n${read('discordpy-debug-1.log')}`;
    const shownFor = (chat) =>
      explainLog(log, { chat }).explanation.chats.find(({ isShown }) => isShown).id;
    expect([undefined, 'Group', 'discord', '@News'].map(shownFor)).toEqual([
      '1001',
      '-1001',
      '1290000000000000111',
      '@News',
    ]);
    expect(() => explainLog(jsonLines(calls), { chat: 'discord' })).toThrow('no calls to the chat');
    expect(() => explainLog('INFO started', { chat: '5' })).toThrow('no call that writes');
  });

  test('give no gap and no early retry where they do not', () => {
    const { explanation, verdict, freezes } = explainLog(read('two-chats-ptb-info.log'));
    expect(explanation).toMatchObject({ longestGapMs: null, floodModel: null });
    expect(verdict.problems).toEqual([]);
    expect(freezes).toHaveLength(1);
  });
});

// Each bot sent one message and made 22 edits in a group, of which one drew a 429.
test.each([
  ['two-chats-ptb-debug.log', 22],
  ['ptb-structlog.log', 22],
  ['ptb-loguru.log', 1],
  ['telegraf-debug.log', 22],
  ['grammy-pino.log', 1],
  ['grammy-dump.log', 22],
])('%s has one 429, however often it is told', (name, edits) => {
  expect(isBotLog(read(name))).toBe(true);
  expect(figuresOf(read(name))).toMatchObject({ edits, floods: 1, retryAfters: [41] });
});

test("grammY's lines as a terminal shows them give the calls, and no times", () => {
  const log = read('grammy-1.log').replace(/^\S+ (.+)/gm, '  $1 +333ms');
  expect(isBotLog(log)).toBe(true);
  expect(figuresOf(log)).toMatchObject({
    edits: 43,
    retryAfters: [40, 40],
    longestGapSeconds: null,
  });
});

const jsonLines = (calls) => calls.map((call) => JSON.stringify(call)).join('\n');
const edit = (seconds, more = {}) => ({
  time: 1_800_000_000 + seconds,
  method: 'editMessageText',
  chat_id: 1001,
  message_id: 5,
  status: 200,
  ...more,
});

test('429s that the limits do not explain get no pace for a cure', () => {
  const flood = { status: 429, retry_after: 30 };
  const { explanation, freezes } = explainLog(
    jsonLines([0, 3, 6, 9, 40].map((at) => edit(at, at === 9 && flood))),
  );
  expect(explanation.cure).toBeUndefined();
  expect(explanation.floodModel).toEqual({ floods: 1, predicted: 0, falseAlarms: 0 });
  expect(explanation.advice[0]).toContain('calls that this log lacks');
  expect(freezes.at(-1)).toMatchObject({ cause: 'flood' });
  expect(freezes.filter(({ setting }) => setting)).toEqual([]);
});

test.each([
  [{ status: 0, duration_ms: 60_000 }, /^1 call timed out.* line 2.* 63 s/, 'call_timeout_ms'],
  [{ status: 502 }, /^1 call drew a server error.* 63 s/, 'make the call again'],
  [{ duration_ms: 60_000 }, /^A slow call froze the text/, 'connection'],
])('a freeze after %j is named first, with what to change', (outcome, finding, advice) => {
  const { explanation } = explainLog(jsonLines([edit(0), edit(2, outcome), edit(63)]));
  expect(explanation.findings[0]).toMatch(finding);
  expect(explanation.advice[0]).toContain(advice);
});

test('a chat or its kind is not both stated and said to be unknown', () => {
  const { unknowns } = explainLog(read('ptb-info-1.log')).explanation;
  expect(unknowns.join()).toContain('Only some of its lines name Telegram group -1001234567890');
  const { findings } = explainLog(read('grammy-1.log')).explanation;
  expect(findings[1]).toContain('21 calls in 20 s; in a group Telegram allows');
});

test('calls that a real chat accepts past the limits count against the model', () => {
  const calls = Array.from({ length: 30 }, (_, n) => edit(n * 1.5, { chat_id: -1001 }));
  expect(explainLog(jsonLines(calls)).explanation.floodModel?.falseAlarms).toBeGreaterThan(5);
});

test('a last edit that is refused and never made again is a freeze that does not end', () => {
  const next = edit(500, { method: 'sendMessage', message_id: 6 });
  const trace = explainLog(jsonLines([edit(0), edit(2, { status: 429, retry_after: 5 }), next]));
  expect(trace.freezes).toMatchObject([{ unended: true }]);
  expect(trace.replies).toHaveLength(2);
  expect(trace.durationMs).toBeLessThan(100_000);
});

test('a token that the bot put into a message is masked', () => {
  const log = read('ptb-debug-1.log').replaceAll('Sourdough', `1234567:${TOKEN}`);
  expect(JSON.stringify(explainLog(log))).not.toContain(TOKEN);
});

test('a refused text is a problem, and a log with no call is refused', () => {
  const { verdict } = explainLog(readFileSync('fixtures/lint/traceback.log', 'utf8'));
  expect(verdict.problems).toMatchObject([{ kind: 'invalid_payload' }]);
  const idle = read('ptb-debug-1.log').split('\n').slice(0, 30).join('\n');
  expect(isBotLog(idle)).toBe(true);
  expect(() => explainLog(idle)).toThrow('no call that writes to a chat');
});

test('deep JSON is read only so far, and too many calls are refused', () => {
  const deep = `{"msg":"Too Many Requests: retry after 5","a":${'['.repeat(40_000)}${']'.repeat(40_000)}}`;
  expect(figuresOf(deep).retryAfters).toEqual([5]);
  const many = 'grammy:core Calling sendMessage\n'.repeat(50_001);
  expect(() => explainLog(many)).toThrow('more than 50,000 calls');
  expect(() => explainLog('x\n'.repeat(20_000_000))).toThrow('more than 500,000 lines');
});

test('dashes and apostrophes as a word processor leaves them change nothing', () => {
  const log = read('ptb-errors-1.log');
  expect(figuresOf(log.replace(' - Failed', ' – Failed'))).toEqual(figuresOf(log));
  const refusal = "ERROR edit failed: Bad Request: can't parse entities: Unexpected end tag";
  expect(explainLog(refusal.replace("'", '’')).calls).toEqual(explainLog(refusal).calls);
});

test('answers and recordings are no logs, even if they quote one', () => {
  const lines = read('ptb-info-1.log').split('\n').slice(26, 29).join('\n');
  const texts = [
    ...readdirSync('public/samples').map((name) => readFileSync(`public/samples/${name}`, 'utf8')),
    `Your log has this:\n\n\`\`\`\n${lines}\n\`\`\`\n\nSo slow down`,
    'Telegram answers `Too Many Requests: retry after 5` when you edit too fast.',
    'If you see Flood control exceeded. Retry in 40 seconds, wait that long.',
    '# Limits\n\nToo Many Requests: retry after 5 is the usual error\n\n- Wait\n- Try again',
  ];
  expect(texts.filter(isBotLog)).toEqual([]);
});

test('any mix of lines, whole or cut, gives a trace that opens, or a refusal', async () => {
  const lines = Object.keys(EXPECTED).flatMap((name) => read(name).split('\n'));
  const line = fc
    .tuple(fc.nat(lines.length - 1), fc.option(fc.nat(200), { freq: 2 }))
    .map(([index, cut]) => lines[index].slice(0, cut ?? undefined));
  await fc.assert(
    fc.asyncProperty(fc.array(line, { maxLength: 60, size: 'max' }), async (picked) => {
      let saved;
      try {
        saved = JSON.stringify(explainLog(picked.join('\n')));
      } catch (error) {
        if (error instanceof InputError) return;
        throw error;
      }
      const trace = readTraceText(saved, await readInput(saved, { charsPerSecond: 300 }));
      expect(saved).not.toContain(TOKEN);
      expect(trace.freezes.every(({ start, end }) => start <= end && end <= trace.durationMs)).toBe(
        true,
      );
    }),
    { seed: 16, numRuns: 100 },
  );
});
