import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { strategiesFor } from '../core/stream/strategies.ts';
import { formatMessages } from '../library/format-messages.ts';
import { simulate } from '../library/simulate.ts';
import { PLATFORM_ROWS, PLATFORMS } from '../platforms/index.ts';
import {
  callsOf,
  content,
  decisionsOf,
  final,
  gapsOf,
  payloadsOf,
  play,
  problemsOf,
  prose,
  recordingOf,
  streamed,
  thinking,
} from './testing/scenario.ts';
import { createVirtualClock } from './virtual-clock.ts';

const LONG = prose(240);

describe('strategies', () => {
  test.each(
    PLATFORMS.flatMap((platform) =>
      strategiesFor(PLATFORM_ROWS[platform].chats[0]).map((strategy) => [platform, strategy]),
    ),
  )('on %s, %s ends in the chat that formatMessages gives', async (platform, strategy) => {
    const trace = await play(streamed(LONG), { platform, [platform]: { strategy } });
    expect(payloadsOf(trace)).toEqual(formatMessages(LONG, { platform }));
    expect(trace.replies[0].messageIds).toEqual(trace.messages.map(({ id }) => id));
    expect(trace.phases.map(({ phase }) => phase)).toEqual([
      'thinking',
      'streaming',
      'finalizing',
      'idle',
    ]);
    const warnings = strategy === 'final' ? [{ kind: 'freeze' }] : [];
    expect(trace.verdict).toMatchObject({ ok: true, problems: [], warnings });
  });

  test('tail keeps one message within its window until the end', async () => {
    const script = streamed(LONG);
    const trace = await play(script, { telegram: { strategy: 'tail', tail_window: 1000 } });
    const previews = trace.changes.filter(
      ({ kind, call }) => kind !== 'typing' && trace.calls[call].at < script.at(-1)[0],
    );
    expect(new Set(previews.map(({ messageId }) => messageId)).size).toBe(1);
    expect(Math.max(...previews.map(({ content }) => content.length))).toBeLessThanOrEqual(1000);
    expect(previews.at(-1).content.text).toMatch(/^…/);
  });

  test('final shows only the placeholder, and types until the end', async () => {
    const script = streamed(LONG);
    const trace = await play(script, { telegram: { strategy: 'final' } });
    const early = trace.calls.filter(({ at, kind }) => at < script.at(-1)[0] && kind !== 'typing');
    expect(early.map(({ payload }) => payload)).toEqual(['<i>Thinking...</i>']);
    expect(callsOf(trace, 'typing').at(-1).at).toBeGreaterThan(script.at(-1)[0] - 4000);
  });

  test('a reply opens with the placeholder even if its text starts at once', async () => {
    const trace = await play(streamed(prose(20), 0));
    expect(trace.calls.slice(0, 3).map(({ kind }) => kind)).toEqual(['typing', 'send', 'edit']);
    expect(trace.calls[1].payload).toBe('<i>Thinking...</i>');
  });

  test('a placeholder that a flood wait held up gives way to the newest text', async () => {
    const faults = [{ on: 'send', nth: 1, do: 'flood', seconds: 3 }];
    const trace = await play(streamed(LONG, 0), { faults });
    expect(callsOf(trace, 'send')[1].payload).toMatch(/^Sentence s0/);
  });

  test('the footer counts the steps of text that marks no tool ranges', async () => {
    const settings = { telegram: { footer: '{steps} steps' } };
    const text = 'Look.\n⎿ a\n\nAgain.\n⎿ b';
    const payloads = payloadsOf(await play(streamed(text), settings));
    expect(payloads).toEqual(formatMessages(text, { platform: 'telegram', settings }));
    expect(payloads[0]).toContain('2 steps');
  });

  test('a rewrite edits the messages that differ and deletes the surplus last', async () => {
    const trace = await play([
      [500, content(LONG)],
      [20_000, final('Shorter after all.')],
    ]);
    expect(trace.calls.slice(-3).map(({ kind }) => kind)).toEqual(['edit', 'delete', 'delete']);
    expect(payloadsOf(trace)).toEqual(['Shorter after all.']);
  });

  test.each(['too_old', 'deleted'])(
    'a first message that is %s leaves the reply in order',
    async (action) => {
      const script = [
        [500, content(LONG)],
        [20_000, final(`New start. ${LONG}`)],
      ];
      const trace = await play(script, { faults: [{ on: 'final', nth: 1, do: action }] });
      expect(payloadsOf(trace)).toEqual(
        formatMessages(`New start. ${LONG}`, { platform: 'telegram' }),
      );
    },
  );
});

describe('thinking', () => {
  const thought = (ms) => [
    [ms / 2, thinking('First idea.', ms / 2)],
    [ms, thinking('First idea. Second idea.', ms)],
    ...streamed(LONG, ms + 2000),
  ];

  test('it shows live from thinking_min_ms, and then heads message 1 alone', async () => {
    const trace = await play(thought(3000), { telegram: { show_thinking: true } });
    const first = trace.calls.find(({ payload }) => payload.includes('idea'));
    expect(first).toMatchObject({
      at: 3000,
      payload: expect.stringContaining('<blockquote expandable>'),
    });
    expect(payloadsOf(trace).map((payload) => payload.includes('idea'))).toEqual([
      true,
      false,
      false,
    ]);
    expect(trace.messages[0].text).toMatch(/^Thought for 3 s/);
    expect(problemsOf(trace)).toEqual([]);
  });

  test.each([
    [1900, { show_thinking: true }, 'thinking_min_ms'],
    [3000, {}, 'show_thinking'],
  ])('%i ms of it with %o is never shown', async (ms, telegram, setting) => {
    const trace = await play(thought(ms), { telegram });
    expect(trace.calls.filter(({ payload }) => payload.includes('idea'))).toEqual([]);
    expect(decisionsOf(trace, 'thinking_skipped')).toMatchObject([{ setting }]);
  });
});

describe('content and pace', () => {
  test('the footer goes on the last message, once the reply is finished', async () => {
    const script = streamed(LONG).with(-1, [35_000, { ...final(LONG), meta: { branch: 7 } }]);
    const trace = await play(script, { preset: 'discord-chunks' });
    expect(trace.platform).toBe('discord');
    const withFooter = trace.calls.filter(({ payload }) => payload.includes('steps'));
    expect(withFooter).toEqual([trace.calls.at(-1)]);
    expect(trace.messages.at(-1).text).toMatch(/branch #7 · 0 steps · 35s$/);
  });

  test('max_chunks truncates with a note, which is a warning and no problem', async () => {
    const trace = await play(streamed(LONG), { platform: 'discord', discord: { max_chunks: 2 } });
    expect(trace.messages).toHaveLength(2);
    expect(trace.messages[1].text).toMatch(/\(response truncated — \d+ characters omitted\)$/);
    expect(trace.verdict).toMatchObject({ ok: true, warnings: [{ kind: 'truncated' }] });
    expect(decisionsOf(trace, 'truncate')).toHaveLength(1);
  });

  test('follow-up chunks are send_delay_ms apart', async () => {
    const discord = { strategy: 'final', send_delay_ms: 2500 };
    const trace = await play([[100, final(LONG)]], { platform: 'discord', discord });
    expect(Math.min(...gapsOf(callsOf(trace, 'send')))).toBeGreaterThanOrEqual(2500);
  });

  test("Discord's sends follow its headers, and so draw no 429", async () => {
    const discord = { chunk_size: 400, max_chunks: 0 };
    const trace = await play([[100, final(LONG)]], { platform: 'discord', discord });
    expect(trace.messages.length).toBeGreaterThan(20);
    expect(trace.metrics.floods).toBe(0);
    expect(decisionsOf(trace, 'flood_wait')[0].why).toContain('headers');
  });

  test('concurrent replies share the budget and the flood wait', async () => {
    const trace = await play(streamed(prose(60)), {
      telegram: { chat: 'group', pace: 'fixed' },
      simulation: { concurrent_replies: 4 },
      faults: [{ on: 'edit', nth: 1, do: 'flood', seconds: 20 }],
    });
    const flood = trace.calls.findIndex(({ status }) => status === 429);
    expect(trace.calls[flood + 1].at).toBeGreaterThanOrEqual(trace.calls[flood].doneAt + 20_000);
    expect(Math.min(...gapsOf(callsOf(trace, 'send', 'edit')))).toBeGreaterThan(3333);
    expect(trace.replies.map(({ messageIds }) => messageIds.length)).toEqual([1, 1, 1, 1]);
    expect(trace.metrics.floods).toBe(1);
    expect(problemsOf(trace)).toEqual([]);
  });

  test('concurrent replies take turns, however slow the pace', async () => {
    const trace = await play(streamed(LONG), {
      telegram: { edit_rate_limit: 0.15 },
      simulation: { concurrent_replies: 3 },
    });
    const turns = callsOf(trace, 'send', 'edit').map(({ reply }) => reply);
    expect(turns.slice(0, 5)).toEqual([0, 0, 1, 2, 0]);
  });

  test('a source that fails keeps its text, with its open markers closed', async () => {
    const trace = await play([
      [500, content('So **far so go')],
      [600, { phase: 'error', error: 'Overloaded' }],
    ]);
    expect(trace.messages.map(({ text }) => text)).toEqual([
      'So far so go\n\n(reply cut short by an error)',
    ]);
    expect(trace.verdict).toMatchObject({ ok: true, warnings: [{ kind: 'source_error' }] });
  });
});

describe('losses that cannot be avoided', () => {
  const script = [
    [2000, content('Seen words and ha')],
    [5000, final('Seen words and half a reply more.')],
  ];
  const lost = [{ chunk: 0, source: { start: 15, end: 33 }, text: 'half a reply more.' }];

  test('an outage past the deadline reports exactly what is missing', async () => {
    const trace = await play(script, { faults: [{ on: 'final', rate: 1, do: 'server_error' }] });
    expect(trace.replies[0].undelivered).toMatchObject(lost);
    expect(trace.calls.at(-1).at).toBeCloseTo(5000 + 120_000);
    const gaps = gapsOf(trace.calls.slice(3)).slice(0, 5);
    expect(gaps).toEqual(gaps.toSorted((a, b) => a - b));
    expect(problemsOf(trace)).toContain('missing');
  });

  test('a wait of over 10 minutes is reported at once, and one of 10 is sat out', async () => {
    const waiting = (seconds) =>
      play(script, { faults: [{ on: 'final', nth: 1, do: 'flood', seconds }] });
    const tooLong = await waiting(601);
    expect(tooLong.replies[0].undelivered).toMatchObject(lost);
    expect(tooLong.replies[0].doneAt).toBeLessThan(6000);
    expect((await waiting(600)).verdict.ok).toBe(true);
  });

  test.each(['flood', 'server_error', 'timeout_lost'])(
    '%s on every call ends, with all reported',
    async (action) => {
      const trace = await play(script, { faults: [{ on: 'any', rate: 1, do: action }] });
      expect(trace.replies[0].undelivered).toMatchObject([
        { text: 'Seen words and half a reply more.' },
      ]);
    },
  );
});

describe('the simulator', () => {
  const settings = {
    simulation: {
      concurrent_replies: 2,
      faults: ['flood', 'timeout_lost', 'too_old'].map((action) => ({
        on: 'any',
        rate: 0.1,
        do: action,
      })),
    },
  };

  test.each(['telegram', 'discord'])(
    'on %s a run repeats, also when each timer waits for the event loop',
    async (platform) => {
      const recording = recordingOf(streamed(LONG));
      const patient = await simulate(recording, {
        platform,
        settings,
        clock: createVirtualClock(setImmediate),
      });
      expect(await simulate(recording, { platform, settings })).toEqual(patient);
    },
  );

  test('a recording that is still open is played as far as it is known', async () => {
    const recording = { ...recordingOf(streamed(LONG).slice(0, 30)), openUntil: 6000 };
    const trace = await simulate(recording);
    expect(trace.phases.at(-1).phase).toBe('streaming');
    expect(trace.messages[0].text).toBe(LONG.slice(0, 900).trim());
    expect(trace.verdict).toEqual({ ok: true, problems: [], warnings: [] });
  });

  test('the naive bot loses the end of a reply that streamscope delivers', async () => {
    const trace = await play(streamed(prose(20)), { simulation: { bot: 'naive' } });
    expect(problemsOf(trace)).toContain('missing');
  });
});
