import { describe, expect, test } from 'vitest';
import type { RunLog } from '../trace/trace.ts';
import {
  traceOf,
  addCall,
  kindsOf,
  quoting,
  replyLog,
  SOURCE_END,
  verdictOn,
  write,
} from './testing/chat-log.ts';

const TEXT = 'Store every price as whole cents and round only once.';
const verdictOf = (log: RunLog) => traceOf(log).verdict;
const leftoversIn = (log: RunLog) =>
  verdictOf(log).problems.flatMap(({ kind, why }) => (kind === 'leftover' ? [why] : []));

describe('leftovers', () => {
  test.each(['Thinking...', '⏳', 'Denke nach…', '🤔 Working on it…'])(
    'the placeholder %j',
    (text) => {
      const log = replyLog(TEXT);
      write(log, 0, text);
      write(log, SOURCE_END, TEXT);
      expect(leftoversIn(log)).toEqual([`A placeholder is left in the chat: “${text}”.`]);
    },
  );

  test('a placeholder that was replaced is no leftover', () => {
    const log = replyLog(TEXT);
    write(log, SOURCE_END, TEXT, write(log, 0, 'Thinking...'));
    expect(verdictOf(log)).toEqual({ ok: true, problems: [], warnings: [] });
  });

  test('a status line under the answer', () => {
    expect(kindsOf(verdictOn(TEXT, [`${TEXT}\n\nGenerating…`]))).toEqual(['leftover']);
  });

  test('a cursor', () => {
    expect(verdictOn(TEXT, [`${TEXT} ▌`]).problems).toMatchObject([
      { kind: 'leftover', shown: { start: TEXT.length + 1, end: TEXT.length + 2 } },
    ]);
  });

  test('a preview with the whole answer below it', () => {
    const log = replyLog(TEXT);
    write(log, 2000, 'Store every price as');
    write(log, SOURCE_END, TEXT);
    expect(verdictOf(log).problems).toMatchObject([
      { kind: 'duplicate', why: expect.stringContaining('A stale preview') },
    ]);
  });

  test('a window on the newest text', () => {
    const verdict = verdictOn(TEXT, ['…\nwhole cents and round only once.']);
    expect(verdict.problems).toMatchObject([
      { kind: 'missing', why: expect.stringContaining('A window') },
    ]);
  });

  test('live thinking, but not a finished quote in a message of its own', () => {
    const thinking = 'Floats drift, so cents are safer.';
    const kinds = ['Thinking…', 'Thought for 3 s'].map((label) =>
      kindsOf(verdictOn(TEXT, [quoting(`${label}\n${thinking}`), TEXT], { thinking })),
    );
    expect(kinds).toEqual([['leftover'], []]);
  });

  test.each([
    { madeAt: SOURCE_END - 500, at: SOURCE_END - 450, status: 200, count: 0 },
    { madeAt: SOURCE_END + 500, at: SOURCE_END + 550, status: 200, count: 1 },
    { madeAt: SOURCE_END - 9000, at: SOURCE_END + 550, status: 0, count: 0 },
  ])('typing made at $madeAt with status $status gives $count', ({ madeAt, at, status, count }) => {
    const log = replyLog(TEXT);
    write(log, 2000, TEXT);
    const call = addCall(log, { at: madeAt, kind: 'typing', status });
    log.changes.push({ kind: 'typing', at, until: at + 5000, reply: 0, call });
    expect(leftoversIn(log)).toHaveLength(count);
  });
});

describe('calls', () => {
  test.each([
    { at: 1099, early: false },
    { at: 1100, early: true },
    { at: 6099, early: true },
    { at: 6100, early: false },
  ])('after a 429 at 1100 with 5 s to wait, a call at $at is early: $early', ({ at, early }) => {
    const log = replyLog(TEXT);
    addCall(log, { at: 1000, status: 429, retryAfter: 5 });
    write(log, at, TEXT);
    const verdict = verdictOf(log);
    expect(verdict.problems).toMatchObject(early ? [{ kind: 'early_retry', at, call: 1 }] : []);
    expect(verdict.warnings).toMatchObject([{ kind: 'flood', at: 1100, call: 0 }]);
  });

  test('a refused payload is a problem, and the plain text after it a warning', () => {
    const log = replyLog(TEXT);
    const error = "Bad Request: can't parse entities: Unexpected end tag at byte offset 0";
    addCall(log, { at: 1000, status: 400, error, invalidPayload: true });
    write(log, 2000, TEXT);
    expect(verdictOf(log)).toMatchObject({
      problems: [{ kind: 'invalid_payload', call: 0 }],
      warnings: [{ kind: 'plain_fallback', call: 1 }],
    });
  });

  test('refusals with one cause are one problem', () => {
    const log = replyLog(TEXT);
    for (const at of [1000, 2000, 3000]) {
      const error = `Bad Request: can't parse entities: Unexpected end tag at byte offset ${at}`;
      addCall(log, { at, status: 400, error, invalidPayload: true });
    }
    write(log, SOURCE_END, TEXT);
    expect(verdictOf(log).problems).toMatchObject([{ kind: 'invalid_payload', call: 0, count: 3 }]);
  });

  test('a fence cut in two on Discord is invalid, and one closed and reopened is not', () => {
    const code = '```js\nfirst()\nsecond()\n```';
    const kinds = [
      ['```js\nfirst()', 'second()\n```'],
      ['```js\nfirst()\n```', '```js\nsecond()\n```'],
    ].map((messages) => kindsOf(verdictOn(code, messages, { platform: 'discord' })));
    expect(kinds).toEqual([['invalid_payload'], []]);
  });
});

describe('endings', () => {
  const content = 'Keep this part. Drop 🚀🚀 that.';

  test('an announced tail is not missing', () => {
    const verdict = verdictOn(content, [
      'Keep this part.\n\n(response truncated — 13 characters omitted)',
    ]);
    expect(verdict).toMatchObject({
      ok: true,
      warnings: [
        { kind: 'truncated', source: { start: content.indexOf('Drop'), end: content.length } },
      ],
    });
  });

  test('a note that owns up to too little does not cover the rest', () => {
    const verdict = verdictOn(content, [
      'Keep this\n\n(response truncated — 13 characters omitted)',
    ]);
    expect(verdict.problems).toMatchObject([
      { kind: 'missing', why: expect.stringContaining('“part”') },
    ]);
  });

  test('a footer after the note does not stand in for a lost word', () => {
    const verdict = verdictOn('It failed on step 3 of the plan.', [
      'It failed on step\n\n(response truncated — 13 characters omitted)\n\n3',
    ]);
    expect(verdict.problems).toMatchObject([
      { kind: 'missing', why: expect.stringContaining('“3”') },
    ]);
  });

  test.each([
    { last: { phase: 'error' as const, error: 'Overloaded' }, why: 'Overloaded' },
    { last: { phase: 'content' as const }, why: 'stopped without' },
    { last: { phase: 'final' as const }, abortedAt: 5000, why: 'interrupted' },
  ])('a source that ends badly is a warning: $why', ({ last, abortedAt, why }) => {
    const log = replyLog(`${TEXT} Then the reply stopped`);
    log.replies = log.replies.map((reply) => ({
      ...reply,
      abortedAt,
      arrivals: reply.arrivals.with(-1, { at: SOURCE_END, ...last }),
    }));
    write(log, SOURCE_END, `${TEXT} Then the reply stopped\n\n(reply stopped)`);
    expect(verdictOf(log)).toMatchObject({
      ok: true,
      warnings: [{ kind: 'source_error', why: expect.stringContaining(why) }],
    });
  });

  test('an empty chat for an empty answer is no clean run', () => {
    expect(verdictOn('', []).warnings).toMatchObject([{ kind: 'source_error' }]);
  });

  test.each(['Use `a` and **bol', 'Use `a` and [bol](https://exa', 'Use `a` and bol <'])(
    'a stream that breaks off in %j owes no half marker',
    (partial) => {
      const log = replyLog(partial);
      log.replies[0]!.arrivals[2] = { at: SOURCE_END, phase: 'error' };
      write(log, SOURCE_END, 'Use a and bol\n\n(reply stopped)');
      expect(verdictOf(log).problems).toEqual([]);
    },
  );

  test('a reply is judged only once the bot is done with it', () => {
    const log = { ...replyLog(TEXT), openUntil: SOURCE_END + 50 };
    write(log, 0, 'Thinking...');
    expect(verdictOf(log).ok).toBe(true);
    log.replies = log.replies.map((reply) => ({ ...reply, doneAt: SOURCE_END }));
    expect(kindsOf(verdictOf(log))).toEqual(['leftover', 'missing']);
  });
});
