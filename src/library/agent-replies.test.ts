import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import * as make from '../core/claude/testing/events.ts';
import { ENGLISH } from '../core/words.ts';
import { content, final } from '../sim/testing/scenario.ts';
import { jsonLines, readReply } from '../sources/testing/read.ts';
import {
  createProvider,
  createStreamSender,
  dispatch,
  streamToTelegram,
  telegramTransport,
} from './index.ts';
import { createRecorder, simulate } from './sim.ts';
import { fakeChat, manualSource, pass, settled } from './testing/chat.ts';

const init = { type: 'system', subtype: 'init', session_id: 's1' };
const say = (words, id = words) => make.assistant(id, make.text(words));
const run = (id, command) => make.assistant(id, make.bash(id, command));
const ran = (id, output) => make.user([make.toolResult(id, output)]);
const result = (more) => ({ ...make.result(), session_id: 's1', stop_reason: 'end_turn', ...more });
const keyboard = (text) => ({ inline_keyboard: [[{ text, callback_data: text }]] });
const MINUTE = 60_000;

function begin({ telegram, ...options } = {}, source = manualSource()) {
  const chat = fakeChat();
  const reply = streamToTelegram(chat.api, 1, source, { ...options, settings: { telegram } });
  return { chat, source, reply };
}

async function answerTo(items, options) {
  const { chat, reply } = begin(options, ReadableStream.from(items));
  return { ...(await settled(reply)), chat };
}

describe('a malformed delta ends the reply, which keeps its text', () => {
  const MALFORMED = [
    [{ phase: 'thinking', thinking: 7 }, 'thinking must be string'],
    [{ phase: 'final', content: {} }, 'content must be string'],
    [{ phase: 'final' }, 'content is missing'],
    [{ ...content('Hi'), toolRanges: [{ kind: 'call', start: 0, end: 9 }] }, 'toolRanges'],
    [{ ...final('Hi'), cutoff: { reason: 'bored' } }, 'cutoff.reason'],
  ];
  const kept = (why) => ({ text: 'So far', ending: 'error', error: expect.stringContaining(why) });

  test.each(MALFORMED)('from a source: %j', async (delta, why) => {
    const answer = await answerTo([content('So far'), delta], {
      telegram: { show_thinking: true },
    });
    expect(answer).toMatchObject(kept(why));
    expect(answer.chat.texts()).toEqual(['So far\n\n<i>(reply cut short by an error)</i>']);
  });

  test.each(MALFORMED)('given to a sender: %j', async (delta, why) => {
    const sender = createStreamSender({ transport: telegramTransport(fakeChat().api, 1) });
    const method = { thinking: 'onThinkingDelta', content: 'onContentDelta', final: 'onFinal' };
    sender.onContentDelta(content('So far'));
    void sender[method[delta.phase]](delta);
    expect(await settled(sender.abort())).toMatchObject(kept(why));
  });
});

describe('a silent source', () => {
  test('is given up after idle_timeout_ms, and closed', async () => {
    const { chat, source, reply } = begin();
    source.put('So far');
    await pass(11 * MINUTE);
    expect(chat.texts()).toEqual(['So far']);
    await pass(MINUTE);
    expect(await settled(reply)).toMatchObject({
      text: 'So far',
      error: expect.stringContaining('idle_timeout_ms'),
      cutoff: { reason: 'idle' },
    });
    expect(chat.texts()[0]).toContain('the model stopped responding');
    expect(source.isClosed).toBe(true);
  });

  test('is not idle while it reports progress, while a person decides, or at 0', async () => {
    const { source, reply } = begin({ telegram: { idle_timeout_ms: 5000 } });
    source.put(init, say('Working.'));
    for (let beat = 0; beat < 5; beat++) {
      await pass(4000);
      source.put({ type: 'tool_progress', session_id: 's1' });
    }
    void reply.waitFor(new Promise((resolve) => setTimeout(resolve, 60 * MINUTE)));
    await pass(60 * MINUTE + 4000);
    source.put(result());
    expect((await settled(reply)).ending).toBe('final');

    const patient = begin({ telegram: { idle_timeout_ms: 0 } });
    patient.source.put('Hi');
    await pass(600 * MINUTE);
    patient.source.end();
    expect((await settled(patient.reply)).ending).toBe('final');
  });

  test("runs a provider's clean-up", async () => {
    const cleanUp = vi.fn();
    const provider = createProvider({ start: () => cleanUp });
    const settings = { telegram: { idle_timeout_ms: 1000 } };
    const sender = createStreamSender({
      transport: telegramTransport(fakeChat().api, 1),
      settings,
    });
    expect((await settled(dispatch(provider.triggerStream(''), sender))).ending).toBe('error');
    expect(cleanUp).toHaveBeenCalledOnce();
  });

  test('is cut in the simulator only where the setting is changed', async () => {
    const input = jsonLines({ ...content('One'), at: 0 }, { ...final('One two'), at: 20 * MINUTE });
    const shown = async (telegram) =>
      (await simulate(input, { settings: { telegram } })).messages[0].text;
    expect(await shown({})).toBe('One two');
    expect(await shown({ idle_timeout_ms: MINUTE })).toContain('stopped responding');
  });
});

describe('a hook that fails', () => {
  const fail = () => Promise.reject(new Error('broke'));
  const lines = [init, run('t', 'cat key'), ran('t', 'hunter2'), say('Done.'), result()];

  test.each([
    ['onEvent', fail],
    ['keyboard', fail],
    ['keyboard', () => new Promise(() => {})],
    ['keyboard', () => ({ inline_keyboard: [[{ callback_data: 1n }]] })],
    ['renderTool', fail],
    ['renderTool', () => JSON.parse('{')],
  ])('leaves the answer whole, and the result names it: %s %#', async (name, hook) => {
    const { answer, warnings, chat } = await answerTo(lines, { [name]: hook });
    expect(answer).toBe('Done.');
    expect(warnings).toEqual([{ kind: 'hook_failed', why: expect.stringContaining(name) }]);
    expect(chat.texts()[0].includes('cat key')).toBe(name !== 'renderTool');
  });
});

describe("Claude Code's lines", () => {
  const denial = { tool_name: 'Bash', tool_use_id: 't', tool_input: {}, auto_mode_unchecked: true };
  const printed = { ...init, subtype: 'local_command_output', content: '\x1b[1mUsage:\x1b[0m 4%' };

  test.each([
    [[say('Half'), result({ terminal_reason: 'max_turns' })], 'Half', 'max_turns'],
    [[say('Half'), result({ terminal_reason: 'model_error' })], 'Half', 'incomplete'],
    [[{ ...say('Half'), aborted: true }, result({ stop_reason: null })], 'Half', 'interrupted'],
    [[{ ...say('A'), aborted: true }, say('B'), result()], 'A\n\nB', undefined],
    [[say('All'), result({ is_error: true, result: 'All' })], 'All', undefined],
    [[result({ is_error: true, result: 'All', permission_denials: [denial] })], 'All', undefined],
    [[printed, result({ result: 'Usage: 4%' })], 'Usage: 4%', undefined],
    [[printed, result()], 'Usage: 4%', undefined],
  ])('end the same way in a stream and a file: %#', async (lines, text, reason) => {
    const read = await readReply(jsonLines(init, ...lines));
    const streamed = await answerTo([init, ...lines]);
    expect(streamed).toMatchObject({ text, ending: 'final', sessionId: 's1' });
    expect(streamed.cutoff?.reason).toBe(reason);
    expect(read).toMatchObject({ content: text, ending: 'final' });
  });

  const types = readFileSync('node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts', 'utf8');
  const reasons = /type TerminalReason = (.*);/.exec(types)[1].match(/\w+/g);
  test("are cut by every terminal_reason in the Agent SDK's types, but three", async () => {
    const whole = [];
    for (const terminal_reason of reasons) {
      const { cutoff } = await answerTo([say('Half'), result({ terminal_reason })]);
      if (!cutoff) whole.push(terminal_reason);
    }
    expect(whole.sort((a, b) => a.localeCompare(b))).toEqual([
      'completed',
      'conversation_ended',
      'stop_hook_prevented',
    ]);
  });
});

describe('keepOpen', () => {
  const options = { keepOpen: true };

  test('reads a turn for each call, past results that answer no prompt', async () => {
    const { chat, source, reply } = begin(options);
    const stray = result({ subtype: 'error_during_execution', is_error: true, num_turns: 0 });
    const unasked = result({ origin: { kind: 'task-notification' } });
    source.put(init, run('t', 'ls'), ran('t', 'a'), say('One.'), result(), stray);
    expect(await settled(reply)).toMatchObject({
      answer: 'One.',
      sessionId: 's1',
      stopReason: 'end_turn',
    });
    expect(source.isClosed).toBe(false);

    source.put(init, say('Built.'), unasked, init, say('Two.'), result(), say('Three.'), result());
    const second = streamToTelegram(chat.api, 1, source, options);
    const last = streamToTelegram(chat.api, 1, source);
    expect((await settled(second)).text).toBe('Built.\n\nTwo.');
    expect((await settled(last)).text).toBe('Three.');
    expect(source.isClosed).toBe(true);
  });

  test('interrupts a stopped turn, and keeps its rest out of the next reply', async () => {
    const controller = new AbortController();
    const source = Object.assign(manualSource(), { interrupt: vi.fn() });
    const { chat, reply } = begin({ ...options, signal: controller.signal }, source);
    source.put(init, say('Half'));
    await pass(10);
    controller.abort();
    expect(await settled(reply)).toMatchObject({
      text: 'Half',
      ending: 'aborted',
      sessionId: 's1',
    });

    const next = streamToTelegram(chat.api, 1, source, options);
    source.put(
      say('Late'),
      result({ terminal_reason: 'aborted_streaming' }),
      say('Next.'),
      result(),
    );
    expect(await settled(next)).toMatchObject({ text: 'Next.', cutoff: undefined });
    expect(source.interrupt).toHaveBeenCalledOnce();
  });
});

describe("a message of the bot's own", () => {
  async function around(before, after, options) {
    const { chat, source, reply } = begin(options);
    await pass(5000);
    source.put(...before);
    const asked = await settled(reply.interject('Allow?', { keyboard: keyboard('Yes') }));
    await pass(5000);
    const whileWaiting = chat.texts();
    source.put(...after);
    source.end();
    return { chat, asked, whileWaiting, result: await settled(reply) };
  }

  test.each(['rollover', 'tail', 'final', 'draft'])(
    'comes between two parts under %s',
    async (strategy) => {
      const recorder = createRecorder();
      const {
        chat,
        asked,
        whileWaiting,
        result: whole,
      } = await around(
        [init, say('Let me look.'), run('t', 'ls')],
        [ran('t', 'a.txt'), say('One file.'), result()],
        {
          telegram: { strategy, footer: '{steps} step' },
          stopButton: 'stop',
          keyboard: ({ answer }) => keyboard(answer.slice(-9)),
          onEvent: recorder.onEvent,
        },
      );
      const above = 'Let me look.\n\n● <b>Bash</b> <code>ls</code>';
      expect(whileWaiting).toEqual([above, 'Allow?']);
      expect(chat.texts()).toEqual([above, 'Allow?', 'One file.\n\n<i>1 step</i>']);
      expect(chat.buttons()).toEqual([undefined, 'Yes', 'One file.']);
      const [first, question, last] = chat.ids();
      expect(asked.messageIds).toEqual([question]);
      expect(whole).toMatchObject({
        messageIds: [first, last],
        answer: 'Let me look.\n\nOne file.',
      });
      expect(recorder.trace().verdict.problems).toEqual([]);

      const times = chat.calls
        .filter(({ method }) => /^(sendMessage|edit\w+)$/.test(method))
        .map(({ at }) => at);
      expect(Math.min(...times.slice(1).map((at, index) => at - times[index]))).toBeGreaterThan(
        1100,
      );
    },
  );

  test.each([
    [[], ['Hi'], ['Allow?', 'Hi']],
    [['All.'], [], ['All.', 'Allow?', '<i>(done)</i>']],
    [['Say hel'], ['lo.'], ['Say hel', 'Allow?', 'hello.']],
    [['A.\n\n**ve'], ['ry**'], ['A.', 'Allow?', '<b>very</b>']],
    [
      ['A.\n```\nx\n\n'],
      ['y\n```\nB.'],
      ['A.', 'Allow?', expect.stringMatching(/^<pre>.*x\n\ny.*B\.$/s)],
    ],
    [['A.\n\n|a|b|\n|-|-|\n'], ['|1|2|'], ['A.', 'Allow?', expect.stringMatching(/^<pre>a.*1/s)]],
    [[content('A.\n\nOld.')], [final('A.\n\nNew.')], ['A.\n\nOld.', 'Allow?', 'New.']],
  ])('leaves both parts readable: %j, then %j', async (before, after, texts) => {
    expect((await around(before, after)).chat.texts()).toEqual(texts);
  });

  test('is followed by the late results of calls above it, and by no hidden one', async () => {
    const before = [init, run('a', 'ls'), run('b', 'pwd')];
    const after = [ran('a', 'first'), ran('b', 'second'), say('Both.'), result()];
    const full = await around(before, after, { telegram: { tool_output: 'full' } });
    expect(full.chat.texts()[2]).toMatch(/^<blockquote>first.*second<\/blockquote>\s+Both\.$/s);
    expect((await around(before, after)).chat.texts()[2]).toBe('Both.');
  });

  test('does not sit out a flood wait once the reply is aborted', async () => {
    const controller = new AbortController();
    const { chat, source, reply } = begin({ signal: controller.signal });
    const flood = { error_code: 429, description: 'Wait', parameters: { retry_after: 300 } };
    await pass(2000);
    chat.api.editMessageText = () => Promise.reject(flood);
    source.put('Above.');
    await pass(2000);
    const asked = reply.interject('Allow?');
    controller.abort();
    expect((await settled(asked)).undelivered).toHaveLength(1);
    expect((await settled(reply)).undelivered[0].text).toBe('Above.');
  });

  test('may be a call that the bot makes, whose failure is its own', async () => {
    const { chat, source, reply } = begin();
    source.put('Above.');
    const sent = await settled(reply.interject(() => chat.api.sendMessage(1, 'Photo')));
    await expect(settled(reply.interject(() => Promise.reject(new Error('No'))))).rejects.toThrow(
      'No',
    );
    source.put(' Below.');
    source.end();
    await settled(reply);
    expect(chat.texts()).toEqual(['Above.', 'Photo', 'Below.']);
    expect(sent.message_id).toBe(chat.ids()[1]);
  });
});

test('renderTool rewrites or hides each call and result, in the result too', async () => {
  const renderTool = ({ kind, input, text }) => {
    if (input.command === 'cat key') return null;
    return kind === 'call' ? `🔧 ${input.command}` : text.replace(/\d/g, '#');
  };
  const lines = [
    run('a', 'cat key'),
    ran('a', 'k'),
    run('b', 'ls'),
    ran('b', 'id 42'),
    say('Ok'),
    result(),
  ];
  const { text, chat } = await answerTo(lines, { renderTool, telegram: { tool_output: 'full' } });
  expect(text).toBe('🔧 ls\n⎿ id ##\n\nOk');
  expect(chat.texts()).toEqual(['🔧 ls\n<blockquote>id ##</blockquote>\n\nOk']);
});

describe('words', () => {
  test('replace all that a reply adds, and stay text', async () => {
    const words = Object.fromEntries(Object.keys(ENGLISH).map((key) => [key, `<${key}>`]));
    const telegram = { show_thinking: true, thinking_min_ms: 0, max_chunks: 1, chunk_size: 400 };
    const { chat, source, reply } = begin({
      words: { ...words, truncated: 'noch {count}' },
      stopButton: 's',
      telegram,
    });
    await pass(2000);
    source.put({ phase: 'thinking', thinking: 'Hm', thinkingElapsedMs: 9 });
    await pass(2000);
    source.put(content('Wort '.repeat(200)), { phase: 'error', error: 'Down' });
    await settled(reply);
    const all = JSON.stringify(chat.calls);
    for (const key of ['placeholder', 'thinking', 'thought', 'error'])
      expect(all).toContain(`&lt;${key}&gt;`);
    expect(all).toContain('"text":"<stop_button>"');
    expect(chat.texts()[0]).toMatch(/\(noch \d+\)/);
  });

  const marked = Object.fromEntries(
    Object.keys(ENGLISH).map((key) => [key, key.startsWith('more') ? '§{count}' : '§']),
  );

  test('replace every note in tool activity', async () => {
    const call = (id, name, input) => make.assistant(id, { type: 'tool_use', id, name, input });
    const todos = ['pending', 'in_progress', 'completed'].map((status) => ({ status }));
    const outputs = [
      '',
      '1\n'.repeat(41),
      '1'.repeat(300),
      [{ error_code: '1' }, { is_file_update: true }, { is_file_update: false }, { lines: [] }],
      [{ type: 'image' }, { file_type: 'pdf' }, { encrypted_stdout: '1' }, {}],
    ];
    const { text } = await answerTo(
      [
        ...outputs.flatMap((output, id) => [call(`${id}`, '', {}), ran(`${id}`, output)]),
        call('t', 'TodoWrite', { todos }),
        call('q', 'AskUserQuestion', { questions: [{ question: '1?', multiSelect: true }] }),
        result(),
      ],
      { words: marked },
    );
    expect(text.match(/[a-z]+/gi)).toEqual(['TodoWrite']);
    expect(text.match(/§/g)).toHaveLength(20);
  });

  test('reach tool activity through a sender, and the notes of a channel that cannot stream', async () => {
    const items = () => ReadableStream.from([run('a', 'ls'), ran('a', ''), result()]);
    const transport = telegramTransport(fakeChat().api, 1);
    const sender = createStreamSender({ transport, words: marked });
    expect((await settled(dispatch(items(), sender))).text).toContain('⎿ (§)');

    const sendMessage = vi.fn(async () => [1]);
    const channel = { canStreamResponse: false, sendMessage, words: marked };
    await settled(dispatch(items(), { channel, instanceId: 'bot', chatId: 1 }));
    expect(sendMessage.mock.calls[0][2]).toBe('● **Bash** `ls`\n\n(§)');
  });

  test.each([
    [{ placholder: 'x' }, 'no key placholder'],
    [{ error: ' ' }, 'words.error'],
  ])('are checked: %j', async (words, why) => {
    const { reply, source } = begin({ words });
    await expect(reply).rejects.toThrow(why);
    expect(source.isClosed).toBe(true);
  });
});
