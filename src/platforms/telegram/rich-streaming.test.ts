import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { formatMessages } from '../../library/format-messages.ts';
import { streamToTelegram } from '../../library/index.ts';
import {
  callsOf,
  decisionsOf,
  payloadsOf,
  play,
  prose,
  streamed,
  thinking,
} from '../../sim/testing/scenario.ts';

const STRATEGIES = ['rollover', 'tail', 'final', 'draft'];
const TEXT = `${readFileSync('fixtures/answers/structures.md', 'utf8')}\n${prose(40)}`;
const SIZES = { chunk_size: 700, rich_chunk_size: 1200 };

const formatted = (format) =>
  formatMessages(TEXT, { platform: 'telegram', settings: { telegram: { ...SIZES, format } } });
const playRich = (own, faults, script = streamed(TEXT)) =>
  play(script, { telegram: { ...SIZES, format: 'rich', ...own }, faults });

describe.each(STRATEGIES)('%s', (strategy) => {
  test('ends in the rich messages that formatMessages gives', async () => {
    const trace = await playRich({ strategy });
    expect(payloadsOf(trace)).toEqual(formatted('rich'));
    expect(trace.calls.filter(({ status }) => status !== 200)).toEqual([]);
    expect(trace.verdict.problems).toEqual([]);
  });

  test('goes on as HTML, cut again, when a later message is refused', async () => {
    const trace = await playRich({ strategy }, [{ on: 'send', nth: 2, do: 'parse_error' }]);
    expect(decisionsOf(trace, 'format_fallback')).toMatchObject([{ chunk: 1 }]);
    expect(callsOf(trace, 'send')[0].request.path).toBe('/sendRichMessage');
    expect(payloadsOf(trace)).toEqual(formatted('html'));
    expect(trace.verdict.problems).toEqual([]);
  });
});

test.each(['flood', 'server_error', 'timeout_lost'])(
  'a %s never makes it fall back',
  async (action) => {
    const faults = ['send', 'edit'].map((on) => ({ on, nth: 2, do: action }));
    const trace = await playRich({}, faults);
    expect(trace.calls.filter(({ fault }) => fault)).toHaveLength(2);
    expect(payloadsOf(trace)).toEqual(formatted('rich'));
  },
);

test('a skipped send leaves no gap in the reply that is cut again', async () => {
  const faults = [
    { on: 'send', nth: 2, do: 'timeout_lost' },
    { on: 'send', nth: 3, do: 'parse_error' },
  ];
  const trace = await playRich(
    { strategy: 'final', on_unknown_send: 'skip', rich_chunk_size: 600 },
    faults,
  );
  expect(payloadsOf(trace)).toEqual(formatted('html'));
});

test('a refused rich draft goes on as an HTML draft', async () => {
  const trace = await playRich({ strategy: 'draft' }, [{ on: 'draft', nth: 2, do: 'parse_error' }]);
  expect(
    callsOf(trace, 'draft')
      .slice(0, 3)
      .map(({ request }) => request.path),
  ).toEqual(['/sendRichMessageDraft', '/sendRichMessageDraft', '/sendMessageDraft']);
  expect(payloadsOf(trace)).toEqual(formatted('html'));
});

test('a group has no drafts, and still gets rich messages', async () => {
  const trace = await playRich({ strategy: 'draft', chat: 'group' });
  expect(payloadsOf(trace)).toEqual(formatted('rich'));
});

test('a draft shows reasoning as a thinking block, which no message keeps', async () => {
  const script = [[2500, thinking('Weigh the options', 2500)], ...streamed(TEXT, 4000)];
  const trace = await playRich({ strategy: 'draft', show_thinking: true }, [], script);
  const thoughts = trace.calls.filter(({ payload }) => payload.includes('"type":"thinking"'));
  expect(thoughts.map(({ kind }) => kind)).toEqual(['draft', 'draft']);
  expect(thoughts[1].payload).toContain('Weigh the options');
  expect(JSON.parse(payloadsOf(trace)[0]).blocks[0].type).toBe('expandable_blockquote');
});

test.each([
  ['a client without the method', undefined],
  ['a server without it', { error_code: 404, description: 'Not Found' }],
  ['a refusal in unknown words', { error_code: 400, description: 'Bad Request: NEW_RULE' }],
])('%s gets HTML', async (_, refusal) => {
  const texts = [];
  const api = {
    sendChatAction: async () => true,
    deleteMessage: async () => true,
    sendMessage: async (_chat, text) => ({ message_id: texts.push(text) }),
    editMessageText: async (_chat, id, text) => (texts[id - 1] = text),
    sendRichMessage: refusal && (() => Promise.reject(refusal)),
  };
  const settings = { telegram: { format: 'rich', edit_rate_limit: 30, send_delay_ms: 0 } };
  async function* source() {
    yield { phase: 'final', content: '# Done' };
  }
  const { undelivered } = await streamToTelegram(api, 1, source(), { settings });
  expect({ texts, undelivered }).toEqual({ texts: ['<b>Done</b>'], undelivered: [] });
});
