import { describe, expect, test, vi } from 'vitest';
import * as make from '../core/claude/testing/events.ts';
import { toDeltas } from '../core/claude/to-deltas.ts';
import { senderFor } from '../core/stream/channel.ts';
import { closingOf } from '../core/stream/ending-note.ts';
import { serializeRecording } from '../sources/saved.ts';
import { jsonLines, parsedLines, read, sampleInput } from '../sources/testing/read.ts';
import { simulate } from './sim.ts';

/** The messages that our own bot leaves, which the verdict must pass. */
async function chatOf(text, { platform = 'telegram', ...settings } = {}) {
  const { messages, verdict } = await simulate(text, {
    platform,
    settings: { [platform]: settings },
  });
  expect(verdict.problems).toEqual([]);
  return messages.map((message) => message.text);
}

const body = (stop_reason, ...content) => ({ type: 'message', content, stop_reason });
const init = { type: 'system', subtype: 'init', session_id: 's' };
const failed = (fields) => ({ ...make.result(), is_error: true, session_id: 's', ...fields });
const apiError = (words, error, stop_reason = 'stop_sequence') => ({
  type: 'assistant',
  error,
  message: { model: '<synthetic>', content: [make.text(words)], stop_reason },
});
const call = (name, fields) => ({ type: 'tool_use', id: 't', name, input: fields });
const limitEvent = (fields) => ({
  type: 'rate_limit_event',
  rate_limit_info: { status: 'rejected', resetsAt: 1_798_560_000, ...fields },
});
const half = make.assistant('m', make.text('Half'));

describe.each(['telegram', 'discord'])('on %s', (platform) => {
  test.each([
    ['refusal-1.json', ['(the model declined to answer)']],
    ['compact-only-1.jsonl', ['(the run gave no answer)']],
    ['usage-limit-1.jsonl', ['(usage limit reached; it resets 4pm (UTC))']],
    ['ghost-result-1.jsonl', [expect.stringMatching(/being built\.$/)]],
    ['retracted-1.jsonl', ['Prune the roses in February.']],
    ['gateway-retry-1.jsonl', ['The real answer.']],
    ['subagent-1.jsonl', ['The pins are set in config/valves.toml, lines 4 to 9.']],
    ['claude-ai-export-1.json', ['After the last frost.', 'No, it wants six hours of sun.']],
    ['interrupt-3.jsonl', [expect.stringMatching(/one after another\.\n\n\(reply stopped\)$/)]],
    [
      'interrupt-1.txt',
      [expect.stringMatching(/du -sh build\n\n\(reply stopped\)$/), 'Fine, nothing was removed.'],
    ],
  ])('%s leaves the right chat', async (name, chat) => {
    expect(await chatOf(sampleInput(name), { platform })).toEqual(chat);
  });
});

describe('a reply that is not whole', () => {
  const streamed = (reason) => [
    make.messageStart(),
    ...make.streamed(0, 'text', 'Half'),
    ...make.messageEnd(reason),
  ];

  test.each([
    [[body('max_tokens', make.text('Half'))], 'limit of output tokens'],
    [streamed('refusal'), 'declined'],
    [streamed('model_context_window_exceeded'), 'context window is full'],
    [streamed('pause_turn'), 'paused'],
    [[init, half, { ...make.result('Half'), stop_reason: 'max_tokens' }], 'output tokens'],
    [[init, half, apiError('API Error: no', 'unknown', 'refusal'), failed()], 'declined'],
    [[init, half, apiError('API Error: long', 'max_output_tokens'), failed()], 'output tokens'],
    [[init, half, apiError('Prompt is too long', 'invalid_request')], 'context window is full'],
    [[init, half, failed({ subtype: 'error_max_turns' })], 'limit of turns'],
    [[init, half, failed({ terminal_reason: 'aborted_tools' })], 'reply stopped'],
    [[init, half, limitEvent(), apiError('No', 'rate_limit')], 'resets Dec 29, 16:00 UTC'],
    [[init, half, limitEvent({ isUsingOverage: true }), failed()], 'by an error'],
    [[init, half, apiError('API Error: 429', 'rate_limit'), failed()], 'by an error'],
  ])('says why, from a file, a saved recording and a stream: %#', async (events, note) => {
    const text = jsonLines(...events);
    const [shown] = await chatOf(text);
    expect(shown).toMatch(new RegExp(`^Half\\n\\n\\(.*${note}.*\\)$`));
    expect(await chatOf(serializeRecording((await read(text)).recording))).toEqual([shown]);

    let last;
    for await (last of toDeltas(ReadableStream.from(events), { now: () => 0 }));
    expect(`Half\n\n${closingOf({ ...last, kind: last.phase }).note}`).toBe(shown);
  });

  test.each([
    ["You've hit your weekly limit · resets Jul 31, 2am (UTC)", 'Jul 31, 2am (UTC)'],
    ['5-hour limit reached ∙ resets 1:30am (Asia/Kuala_Lumpur)', '1:30am (Asia/Kuala_Lumpur)'],
    ['Claude AI usage limit reached|1798560000', 'Dec 29, 16:00 UTC'],
    [
      '400 You have reached your specified API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.',
      '2027-01-01 at 00:00 UTC',
    ],
    ["You've hit your limit · resets 4pm (hunter2) with the key abc", '4pm'],
  ])('takes only the time from %j', (error, time) => {
    expect(closingOf({ kind: 'error', error }).note).toBe(
      `(usage limit reached; it resets ${time})`,
    );
  });

  test('has its open markers closed', async () => {
    const [shown] = await chatOf(jsonLines(body('max_tokens', make.text('It is **very imp'))));
    expect(shown).toMatch(/^It is very imp\n/);
  });

  test('is a stream that lacks its result, where no stop reason came', async () => {
    expect(await chatOf(jsonLines(init, half))).toEqual(['Half\n\n(reply ended unexpectedly)']);
  });
});

test.each([
  [[body('end_turn')], {}],
  [[body('end_turn', make.thinking('Hm'), make.text(' \n'))], { footer: 'by {model}' }],
  [[{ phase: 'final', content: '' }], { strategy: 'draft' }],
  [[make.assistant('m', make.bash('t', 'ls')), make.result()], { tool_output: 'off' }],
])('a chat that would be empty says that there was no answer: %#', async (events, settings) => {
  const chat = await chatOf(jsonLines(...events), settings);
  expect(chat).toEqual([expect.stringMatching(/^\(the run gave no answer\)/)]);
});

test.each([
  ['', undefined, '(the run gave no answer)'],
  ['', { reason: 'refusal' }, '(the model declined to answer)'],
  ['Half', { reason: 'paused' }, 'Half\n\n(reply paused before its end)'],
])('a channel that cannot stream gets the note too: %#', async (content, cutoff, sent) => {
  const channel = { canStreamResponse: false, sendMessage: vi.fn(async () => [1]) };
  const sender = senderFor({ channel, instanceId: 'a', chatId: 1 });
  expect(await sender.onFinal({ phase: 'final', content, cutoff })).toMatchObject({ cutoff });
  expect(channel.sendMessage.mock.calls).toEqual([['a', 1, sent, undefined]]);
});

test('a finished run of tool calls alone gave no answer; a call that awaits its result may yet', async () => {
  const ls = make.bash('t', 'ls');
  const noted = ['● Bash ls\n\n(the run gave no answer)'];
  expect(await chatOf(jsonLines(make.assistant('m', ls), make.result()))).toEqual(noted);
  expect(await chatOf(jsonLines(body('tool_use', ls), body('end_turn')))).toEqual(noted);
  expect(await chatOf(jsonLines(body('tool_use', ls)))).toEqual(['● Bash ls']);
});

test('an error result after a success is a reply of its own if a run began for it', async () => {
  const error = failed({ subtype: 'error_during_execution', num_turns: 0 });
  const chat = await chatOf(
    jsonLines(init, { ...make.result('Hi'), session_id: 's' }, init, error),
  );
  expect(chat).toEqual(['Hi', '(reply cut short by an error)']);
});

test('an answer that is only structured output is shown', async () => {
  const result = { ...make.result(), structured_output: { beds: 4 } };
  expect(await chatOf(jsonLines(result))).toEqual(['{\n  "beds": 4\n}']);
});

test('retracted text, calls and results leave the reply, in a stream too', async () => {
  const events = [
    init,
    { ...make.assistant('m0', make.bash('a', 'ls')), uuid: 'kept' },
    { ...make.user([make.toolResult('a', 'gone')]), uuid: 'u0' },
    { ...make.assistant('m1', make.text('No'), make.bash('b', 'rm x')), uuid: 'u1' },
    { ...make.user([make.toolResult('b', 'done')]), uuid: 'u2' },
    { ...make.assistant('m2', make.text('Yes')), uuid: 'u3' },
    {
      ...init,
      subtype: 'model_refusal_fallback',
      retracted_message_uuids: ['u0', 'u1', 'u2', '?'],
    },
    make.result('Yes'),
  ];
  const wanted = { content: '● **Bash** `ls`\n\nYes', toolRanges: [{ kind: 'call', end: 15 }] };
  expect((await read(jsonLines(...events))).replies).toMatchObject([wanted]);
  expect(await chatOf(jsonLines(...events))).toEqual(['● Bash ls\n\nYes']);
  let last;
  for await (last of toDeltas(ReadableStream.from(events), { now: () => 0 }));
  expect(last).toMatchObject(wanted);
});

describe('what a tool says to the reader', () => {
  const plan = { plan: '## Plan\n\n1. Sow' };
  const question = {
    question: 'Which bed?',
    options: [{ label: 'North', description: 'Wet' }, { label: 'South' }],
  };

  test.each(['off', 'summary', 'full'])('is shown with tool_output: %s', async (tool_output) => {
    const [shown] = await chatOf(sampleInput('plan-1.jsonl'), { tool_output });
    const { plan: whole } = parsedLines(sampleInput('plan-1.jsonl'))[2].message.content[0].input;
    expect(shown).toBe(
      `Here is my plan.\n\n${whole.slice(3)}\n\nTell me if the plan above suits you.`,
    );
    const asked = make.assistant('m', call('AskUserQuestion', { questions: [question] }));
    expect(await chatOf(jsonLines(asked), { tool_output })).toEqual([
      'Which bed?\n\n• North — Wet\n• South',
    ]);
  });

  test.each([
    [
      'streamed without it, then logged whole',
      ...make.partial(make.messageStart(), make.blockStart(0, call('ExitPlanMode', {}))),
      ...make.partial(make.blockStop(0)),
      make.assistant('m1', call('ExitPlanMode', plan)),
    ],
    [
      'beside the result',
      make.assistant('m1', call('ExitPlanMode', {})),
      { ...make.user([make.toolResult('t', 'Approved')]), toolUseResult: plan },
    ],
    ['only among the denied calls'],
  ])('is shown once where it is %s', async (_, ...lines) => {
    const denial = { tool_name: 'ExitPlanMode', tool_use_id: 't', tool_input: plan };
    const result = { ...make.result(), permission_denials: lines.length > 0 ? [] : [denial] };
    expect((await read(jsonLines(...lines, result))).replies).toMatchObject([
      { content: plan.plan, toolRanges: [] },
    ]);
  });
});

test.each([
  [
    'todo-1.jsonl',
    '● TodoWrite\n☑ Bump the version (completed)\n◐ Write the changelog (in progress)\n☐ Tag the commit (pending)\n\nTwo steps remain.',
  ],
  [
    'server-tool-1.json',
    '● text_editor_code_execution create beds.py\nFile created\n\nThe script is written.',
  ],
])('%s shows what its tool did', async (name, shown) => {
  expect(await chatOf(sampleInput(name), { tool_output: 'full' })).toEqual([shown]);
});

test('an empty final leaves the text that was shown', async () => {
  const deltas = jsonLines({ phase: 'content', content: 'Hi' }, { phase: 'final', content: '' });
  expect(await chatOf(deltas)).toEqual(['Hi']);
});
