import { expect, test } from 'vitest';
import * as make from '../core/claude/testing/events.ts';
import { fixture, jsonLines, read, readReply } from './testing/read.ts';

const sse = (...events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}  \n\n`).join('');
const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
const begun = (words) => [make.messageStart(), ...make.streamed(0, 'text', words)];

test('server tools, citations and redacted thinking read under response headers', async () => {
  const headers = 'HTTP/2 200 \r\ndate: Fri, 25 Dec 2026 10:00:00 GMT\r\nserver: x\r\n\r\n';
  const { replies, notes, timing } = await read(`${headers}: keep-alive\n${fixture('search.sse')}`);
  expect(replies[0].content).toBe(
    "I'll look it up.\n\n● **web_search** `high tide today`\n" +
      '⎿ Tide tables — https://example.com/tides\n\nToday, high tide is at 14:05, so leave by noon.',
  );
  expect(replies[0].thinking).toBe('');
  expect(notes).toContain('Redacted thinking has no text to show.');
  expect(timing).toBe('paced');
});

test('a citation that comes after its words still joins the sentence', async () => {
  const citation = make.blockDelta(1, { type: 'citations_delta', citation: {} });
  const events = [...begun('It is '), ...make.streamed(1, 'text', 'green'), citation];
  const reply = await readReply(sse(...events, ...make.streamed(2, 'text', '.')));
  expect(reply.content).toBe('It is green.');
});

test('an error in mid-stream keeps the text so far', async () => {
  const reply = await readReply(sse(...begun('Half'), overloaded));
  expect(reply).toMatchObject({ content: 'Half', ending: 'error', error: 'Overloaded' });
});

test('a stream that stops in mid-message has no final, and says so', async () => {
  const { replies, notes } = await read(sse(...begun('Half')));
  expect(replies).toMatchObject([{ content: 'Half', ending: 'content' }]);
  expect(notes).toContain('The input lacks the end of 1 reply.');
});

test('a tool loop is one reply, and a message after the end of a turn is the next', async () => {
  const events = ['tool_use', 'end_turn', 'max_tokens'].flatMap((reason) => [
    ...begun(reason),
    ...make.messageEnd(reason),
  ]);
  const { replies, notes } = await read(jsonLines(...events));
  expect(replies.map(({ content }) => content)).toEqual(['tool_use\n\nend_turn', 'max_tokens']);
  expect(notes).toContain('A message ends early because it reached max_tokens.');
});

test('a response body gives its thinking, text and calls', async () => {
  const cited = { ...make.text('a'), citations: [{}] };
  const content = [make.thinking('Hm.'), make.text('- '), cited, make.text('\n- '), cited];
  const body = { type: 'message', role: 'assistant', content: [...content, make.bash('t', 'ls')] };
  expect(await read(JSON.stringify(body, null, 2))).toMatchObject({
    format: 'api-response',
    replies: [{ thinking: 'Hm.', content: '- a\n- a\n\n● **Bash** `ls`', ending: 'final' }],
  });
});

test('a block of an unknown type is left out, with a note', async () => {
  const body = { type: 'message', content: [{ type: 'hologram' }, make.text('Hi')] };
  const { replies, notes } = await read(JSON.stringify(body));
  expect(replies[0].content).toBe('Hi');
  expect(notes.join()).toContain('neither text, thinking nor tool activity');
});

test('an error body is a reply that failed', async () => {
  expect((await readReply(JSON.stringify(overloaded))).error).toBe('Overloaded');
});
