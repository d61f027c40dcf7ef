import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../core/input-error.ts';
import { formatMessages } from '../../library/format-messages.ts';
import { payloadsIn, targetOf, traceOfPayloads } from '../../library/their-payloads.ts';
import { FORMATTER_PATH } from '../../sources/live/protocol.ts';
import { startServer } from '../server/server.ts';
import { ANSWERS, markdownOf } from './answers.ts';
import { auditFormatter, FORMATTER_SCENARIOS, prefixesOf } from './audit-formatter.ts';
import { formatterService, runFormatter } from './formatter.ts';
import { reduce } from './reduce.ts';

const { signal } = new AbortController();

function audit(command, id, kind) {
  const scenarios = FORMATTER_SCENARIOS.filter((each) => each.id === id);
  return auditFormatter({ command, kind, scenarios, jobs: 1, signal, onResult: () => undefined });
}

test.each([
  ['telegram', 'html'],
  ['telegram', 'rich'],
  ['discord', undefined],
])('our own formatter passes each answer and its prefixes on %s %s', async (platform, format) => {
  const options = { platform, settings: format && { telegram: { format } } };
  const target = targetOf(formatMessages('**a**', options)[0], { platform });
  for (const { id, answer, condition } of FORMATTER_SCENARIOS) {
    const partial = condition === 'prefixes';
    const markdown = markdownOf(ANSWERS[answer]);
    for (const input of partial ? prefixesOf(markdown).slice(0, 12) : [markdown]) {
      const payloads = input === '' ? [] : formatMessages(input, { ...options, partial });
      const { verdict } = await traceOfPayloads(input, payloads, target, { partial });
      expect([id, verdict.problems]).toEqual([id, []]);
    }
  }
});

test('a changed symbol is reduced to a few characters', async () => {
  const { results } = await audit('tr -d %', 'table.whole', 'discord-markdown');
  expect(results).toMatchObject([{ result: 'fail', problems: [{ kind: 'altered' }] }]);
  expect(results[0].reduced.input.length).toBeLessThan(6);
});

test('a crash on one answer is a failure, and one on every text cannot be judged', async () => {
  const picky = `t=$(cat); case $t in *'|'*) echo 'Error: a pipe' >&2; exit 1;; esac; echo "$t"`;
  expect((await audit(picky, 'table.whole', 'discord-markdown')).results).toMatchObject([
    { result: 'fail', cause: expect.stringContaining('Error: a pipe'), reduced: { input: '|' } },
  ]);
  expect((await audit('exit 4', 'table.whole')).results).toMatchObject([
    { result: 'unjudged', cause: 'The formatter exited with status 4.' },
  ]);
  expect((await audit('cat', 'table.whole')).results[0].remedy).toContain('--as');
});

test('a request body is sent with its own fields', async () => {
  const entities = [{ type: 'bold', offset: 0, length: 1 }];
  const payloads = payloadsIn(`\uFEFF${JSON.stringify([{ text: 'a < b', entities }])}\r\n`);
  const trace = await traceOfPayloads('**a** < b', payloads, targetOf(payloads[0], {}));
  expect(trace.changes).toMatchObject([{ content: { text: 'a < b', entities } }]);
  expect(trace.verdict.ok).toBe(true);
});

test('any output is judged, or refused with its cause', async () => {
  const fields = fc.constantFrom('text', 'content', 'entities', 'embeds', 'blocks', 'parse_mode');
  const body = fc.dictionary(fields, fc.jsonValue({ maxDepth: 2 }));
  const output = fc.oneof(
    fc.string(),
    fc.json(),
    fc.array(body, { maxLength: 3 }).map((each) => JSON.stringify(each)),
  );
  const kinds = fc.constantFrom('telegram-html', 'telegram-markdownv2', 'discord-markdown');
  await fc.assert(
    fc.asyncProperty(output, kinds, async (text, kind) => {
      let payloads;
      try {
        payloads = payloadsIn(text);
      } catch (error) {
        if (error instanceof InputError) return;
        throw error;
      }
      const trace = await traceOfPayloads('Unguessable words', payloads, targetOf('', { kind }));
      expect(trace.verdict.ok).toBe(false);
    }),
    { seed: 17, numRuns: 150 },
  );
  const deep = `[{"text":${'['.repeat(50_000)}${']'.repeat(50_000)}}]`;
  expect(() => payloadsIn(deep)).toThrow('nested more than 64 levels');
});

test('a formatter is stopped at its limits of time, output and payloads', async () => {
  expect(await runFormatter('sleep 600 & wait', '', signal, 20)).toEqual({
    error: 'The formatter took more than 20 ms.',
  });
  expect(await runFormatter('yes', '', signal)).toEqual({
    error: 'The formatter printed more than 1 MB.',
  });
  expect(await runFormatter(`echo '${JSON.stringify(Array(1001).fill('a'))}'`, '', signal)).toEqual(
    {
      error: expect.stringContaining('1,000 payloads'),
    },
  );
});

test("only the server's own page can run the formatter, and its text is never a command", async () => {
  const server = await startServer([formatterService('cat')], 0);
  onTestFinished(() => server.close());
  const markdown = '$(echo a) `echo b`; "\' é';
  const post = (headers, body = { markdown, command: 'echo other' }) =>
    fetch(server.url + FORMATTER_PATH, { method: 'POST', headers, body: JSON.stringify(body) });
  expect(await (await post({ origin: server.url })).json()).toEqual({ payloads: [markdown] });
  expect((await post({})).status).toBe(403);
  expect((await post({ origin: 'https://example.com' })).status).toBe(403);
  expect((await post({ origin: server.url }, { markdown: 'x'.repeat(2 ** 21) })).status).toBe(400);
});

test('a reduction keeps what fails and nothing else', async () => {
  const text = markdownOf(ANSWERS.symbols);
  expect(
    await reduce(
      text,
      async (part) => /<.*&/s.test(part),
      () => true,
    ),
  ).toBe('<&');
});

test.each([
  ['a\nb', '"a\\nb"\n', ['a\nb']],
  ['"Quoted"', '"Quoted"', ['"Quoted"']],
  ['"Quoted"', '"\\"Quoted\\""', ['"Quoted"']],
  ['"One" and "two"', '"One" and "two"', ['"One" and "two"']],
  ['', '""', []],
])('of %j, the output %j is the payloads %j', (markdown, output, payloads) => {
  expect(payloadsIn(output, markdown)).toEqual(payloads);
});
