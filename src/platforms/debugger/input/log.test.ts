import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { GrammyError } from 'grammy';
import { describe, expect, it } from 'vitest';
import { parseTelegram } from '../../telegram/mock/markup/parse.ts';
import { guessPayloadKind, likeliestPayloadKind } from '../detect.ts';
import { lintPayload } from '../lint.ts';

const HTML = `<b>Résumé</b> 😀 it's "done"\nIt returns Vec<T> if the list is long enough to wrap, in C:\\tmp\nEnd`;
const PYTHON = String.raw`'<b>R\xe9sumé</b> \U0001f600 it\'s "done"\nIt returns Vec<T> if the list is long enough to wrap, in C:\\tmp\nEnd'`;
const V2 = '*Done* in 3 steps.\nYour message: sent';
const TRACEBACK =
  'Traceback (most recent call last):\n  File "bot.py", line 9, in reply\n    await message.answer(text)';

function errorOf(text: string, mode: string) {
  const answer = parseTelegram(text, mode);
  return answer.ok ? '' : answer.description;
}

function grammy(text: string, parse_mode: string, colors = false, error?: string) {
  const description = error ?? errorOf(text, parse_mode);
  const response = { ok: false as const, error_code: 400, description };
  const payload = { chat_id: 5, text, parse_mode };
  return inspect(new GrammyError('Call failed!', response, 'sendMessage', payload), { colors });
}

const python = (text: string, mode: string) =>
  `${TRACEBACK}\ntelegram.error.BadRequest: ${errorOf(text, mode).slice(13).toLowerCase()}`;
const call = (parameters: string) =>
  `2026-01-05 10:00:00,123 - telegram.Bot - DEBUG - Calling Bot API endpoint \`sendMessage\` with parameters \`{'chat_id': 5, ${parameters}}\``;

function expectCause(log: string, error: string, place: string, repaired: string) {
  for (const input of [log, `From this morning\n\n${log}\n`.replaceAll('\n', '\r\n')]) {
    const report = lintPayload(input, 'bot-log');
    const { start, end } = report.findings[0]?.range ?? {};
    expect(report).toMatchObject({ error, repaired: [{ payload: repaired }] });
    expect(input.slice(start, end)).toBe(place);
  }
}

describe('a log', () => {
  const logs = {
    'by grammY': grammy(HTML, 'HTML'),
    'with a prefix on each line': grammy(HTML, 'HTML').replace(/^/gm, 'bot-1 | '),
    'with padded lines': grammy(HTML, 'HTML').replace(/$/gm, '  '),
    'and copied from a web page': grammy(HTML, 'HTML').replaceAll(' ', '\xa0'),
    'inside a JSON log': JSON.stringify({ level: 'error', message: grammy(HTML, 'HTML') }),
    'by python-telegram-bot, among other calls': [
      call(`'text': 'Another <fault>', 'parse_mode': 'HTML'`),
      call(`'text': ${PYTHON}, 'parse_mode': <ParseMode.HTML>`),
      python(HTML, 'HTML'),
      call(`'text': ${PYTHON}`),
    ].join('\n'),
    'by aiogram, with a default mode': `${errorOf(HTML, 'HTML')}\nSendMessage(chat_id=5, text=${PYTHON}, parse_mode=<Default('parse_mode')>)`,
    'by aiogram, with no error': `chat_id=5 text=${PYTHON} parse_mode=<ParseMode.HTML: 'HTML'>`,
    'as a form': `${errorOf(HTML, 'HTML')}\nbody: '${new URLSearchParams({ chat_id: '5', text: HTML, parse_mode: 'HTML' }).toString()}'`,
    'bare, above the error': `${HTML}\n${python(HTML, 'HTML')}`,
    'bare, below the error': `${python(HTML, 'HTML')}\n${HTML}`,
  };

  it.each(Object.entries(logs))('gives the cause in a text printed %s', (form, log) => {
    expect(guessPayloadKind(log)).toBe('bot-log');
    expectCause(
      log,
      errorOf(HTML, 'HTML'),
      form === 'as a form' ? '%3CT%3E' : '<T>',
      HTML.replace('<T', '&lt;T'),
    );
  });

  it.each([
    ['in colour', grammy(V2, 'MarkdownV2', true)],
    ['in colour, by rsyslog', grammy(V2, 'MarkdownV2', true).replaceAll('\x1b', '#033')],
    ['after a label', `10:00:00 failed on text: ${V2}\n${python(V2, 'MarkdownV2')}`],
    ['in JSON with no mode', `${errorOf(V2, 'MarkdownV2')} ${JSON.stringify({ text: V2 })}`],
  ])('tells MarkdownV2 without escapes by its error: %s', (_, log) => {
    expectCause(log, errorOf(V2, 'MarkdownV2'), '.', V2.replace('.', '\\.'));
  });

  it.each([
    `{"chat_id":1,"text":"Failed: can't parse entities: bad tag","parse_mode":"HTML"}`,
    "<b>Error</b>: Bad Request: can't parse entities: unexpected end tag",
  ])('is not what %s is, which only relays an error', (payload) => {
    expect(lintPayload(payload, likeliestPayloadKind(payload)).status).toBe('accepted');
  });

  it('tells legacy Markdown by its error', () => {
    expectCause(
      grammy('a my_file', 'Markdown'),
      errorOf('a my_file', 'Markdown'),
      '_',
      'a my\\_file',
    );
  });

  it.each(['parse_mode=MarkdownV2', 'Sent as MarkdownV2:'])('takes the mode from %j', (title) => {
    expect(guessPayloadKind(`${title}\n${V2}`)).toBe('bot-log');
    expect(lintPayload(`${title}\n*a\nb*`, 'bot-log')).toMatchObject({ shown: { text: 'a\nb' } });
  });

  it('undoes the escapes of a text as often as they were made', () => {
    const request = inspect({ chat_id: 5, text: 'Done\\.', parse_mode: 'MarkdownV2' });
    for (const log of [request, JSON.stringify({ message: request })]) {
      expect(lintPayload(log, 'bot-log')).toMatchObject({ shown: { text: 'Done.' } });
    }
  });

  it('says so when the text gives its error at another offset', () => {
    const { readAs } = lintPayload(`${errorOf('ab <T>', 'HTML')}\ntext='a <T>'`, 'bot-log');
    expect(readAs).toBe(
      'Telegram HTML, from a log that has another error or offset, so the text may have been changed',
    );
  });

  it("that holds only the error and the user's message says what to log", () => {
    const log = `update={'text': 'hello'}\n${python(V2, 'MarkdownV2')}`;
    expect(lintPayload(log, 'bot-log')).toMatchObject({
      status: 'unreadable',
      findings: [{ why: expect.stringMatching(/MarkdownV2, but not the text.*error\.payload/) }],
    });
  });
});

const fixture = (name: string) => readFileSync(`fixtures/lint/${name}`, 'utf8');
const causes = (log: string) => {
  const report = lintPayload(log);
  return [report, ...(report.further ?? [])].map(({ status, findings, repaired }) =>
    [
      status,
      ...new Set(findings.map(({ kind }) => kind)),
      ...repaired.map((it) => it.payload),
    ].join(' '),
  );
};

describe('a log is never taken for accepted', () => {
  const DOT = errorOf('.', 'MarkdownV2');
  const discordJs = (error: string, json: object) =>
    `DiscordAPIError${error}\n${inspect({ requestBody: { json: { ...json, tts: false } } })}`;

  it.each([
    ['its own lines', `Starting bot v1.2\nPolling started.\nError: ${DOT}`],
    ['a sentence about the failure', `Could not send the reply.\n${DOT}`],
    ['a traceback behind a prefix', fixture('traceback.log').replace(/^/gm, 'bot-1  | ')],
    ['a button', `${DOT}\n${inspect({ text: 'Go on.', callback_data: 'go' })}`],
    ['a message that the bot received', `${DOT}\n${inspect({ date: 1, text: 'Hello.' })}`],
    [
      'an earlier text',
      `${call("'text': 'Short'")}\ntelegram.error.BadRequest: Message is too long`,
    ],
    [
      'an embed that Node did not print',
      discordJs(
        '[50035]: Invalid Form Body\nembeds[0].title[BASE_TYPE_MAX_LENGTH]: Must be 256 or fewer in length.',
        { content: 'a', embeds: [{}] },
      ),
    ],
  ])('when it lacks the text, and has only %s', (_, log) => {
    expect(causes(log)).toEqual(['unreadable unreadable']);
  });

  it.each([
    ['no_chat', grammy('<b>a</b>', 'HTML', false, 'Bad Request: chat not found')],
    [
      'no_chat',
      `curl -d '{"chat_id":1,"text":"a"}'\n{"error_code":400,"description":"Bad Request: chat not found"}`,
    ],
    ['not_modified', `${call("'text': 'a'")}\ntelegram.error.BadRequest: Message is not modified`],
    ['other', grammy('a', 'HTML', false, 'Bad Request: TOPIC_CLOSED')],
    ['forbidden', discordJs('[50013]: Missing Permissions', { content: 'a' })],
    ['bad_token', '{"ok":false,"error_code":401,"description":"Unauthorized"}'],
    ['flood', fixture('telegraf.log')],
    ['flood', fixture('ptb.log')],
    ['flood', fixture('ptb.log').replace(/Flood.*/g, (error) => error.replaceAll(' ', '\xa0'))],
    ['flood', '2026-01-05 10:00:00 INFO Rate limit hit. Retrying after 5.1 seconds'],
    [
      'flood',
      '2026-01-05 10:00:00 WARNING Webhook ID 123 is rate limited. Retrying in 2.50 seconds.',
    ],
    ['flood', fixture('discordpy.log')],
  ])('when its error is not about the text, but %s (%#)', (kind, log) => {
    expect(causes(log)).toEqual([`refused ${kind}`]);
  });

  it.each([
    `${call("'text': 'a'")}\ntelegram.error.TimedOut: Timed out`,
    'sending {"chat_id":1,"text":"a"}\nError: connect ETIMEDOUT',
  ])('when it reports a failure in other words (%#)', (log) => {
    expect(causes(log)).toEqual(['unjudged unjudged']);
  });

  it.each([
    ['refused unsupported_tag truncated', grammy(`Vec<T> ${'a b\n'.repeat(2875)}`, 'HTML')],
    ['refused truncated', grammy(`${'ab '.repeat(3834)}<T>`, 'HTML')],
    [
      'refused too_long truncated',
      grammy(`<b>${'ab '.repeat(3834)}</b>`, 'HTML', false, 'Bad Request: message is too long'),
    ],
    ['unjudged truncated', inspect({ chat_id: 1, text: 'Fine so far' }, { maxStringLength: 4 })],
    ['unjudged truncated', call("'text': 'Fine so far... [truncated]'")],
  ])('nor repaired, when the logger cut the text short: %s (%#)', (found, log) => {
    expect(causes(log)).toEqual([found]);
  });

  it('when any of its requests would be refused', () => {
    const lines = ['a', '<T>'].map((text) =>
      JSON.stringify({ chat_id: 1, text, parse_mode: 'HTML' }),
    );
    expect(causes(lines.join('\n'))).toEqual([expect.stringMatching(/^refused unsupported_tag/)]);
  });
});

describe('a log with several failures', () => {
  it('lists each once, with its own repair', () => {
    const log = [
      grammy('a', 'HTML', false, 'Forbidden: bot was blocked by the user'),
      grammy('One.', 'MarkdownV2'),
      call("'text': 'Sorry, that failed.'"),
      grammy('Two.', 'MarkdownV2'),
      grammy('One.', 'MarkdownV2'),
      grammy('a <T>', 'HTML'),
      errorOf('a my_file', 'Markdown'),
    ].join('\n');
    expect(causes(log)).toEqual([
      'refused reserved_character One\\.',
      'refused reserved_character Two\\.',
      'refused unsupported_tag a &lt;T>',
      'unreadable unreadable',
      'refused forbidden',
    ]);
  });

  it('counts those that it does not examine', () => {
    const log = Array.from({ length: 103 }, (_, at) => errorOf(`${'a'.repeat(at)}_`, 'Markdown'));
    const { further = [] } = lintPayload(log.join('\n'));
    expect(further.at(-1)?.findings[0]?.why).toContain('3 more failures');
  });
});
