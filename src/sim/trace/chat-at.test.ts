import { expect, test } from 'vitest';
import { replyLog, write } from '../verdict/testing/chat-log.ts';
import { chatAt } from './chat-at.ts';

const cause = { reply: 0, call: 0 };

test('messages appear, change and go at their times', () => {
  const log = replyLog('');
  const first = write(log, 0, 'one');
  write(log, 1000, 'two');
  write(log, 2000, 'one more', first);
  log.changes.push({ ...cause, kind: 'delete', at: 3000, messageId: first });
  const texts = [49, 50, 2049, 2050, 3000].map((time) =>
    chatAt(log, time).messages.map(({ content }) => content.text),
  );
  expect(texts).toEqual([[], ['one'], ['one', 'two'], ['one more', 'two'], ['two']]);
  expect(chatAt(log, 2500).messages[0]).toMatchObject({
    id: first,
    sentAt: 50,
    editedAt: 2050,
    edits: 1,
    call: 2,
  });
  expect(chatAt(log, 2500).messages[1]).toBe(chatAt(log, 1500).messages[1]);
});

test('typing and a draft expire, outlast an edit, and go with the next message', () => {
  const log = replyLog('');
  const id = write(log, 0, 'one');
  const content = { payload: 'dr', text: 'dr', entities: [], length: 2 };
  log.changes.push({ ...cause, kind: 'typing', at: 100, until: 5100 });
  log.changes.push({ ...cause, kind: 'draft', at: 100, until: 30_100, content });
  write(log, 1000, 'one more', id);
  write(log, 9000, 'two');
  const states = [99, 2000, 5100, 9050].map((time) => chatAt(log, time));
  expect(states.map(({ typing, draft }) => [typing, draft?.content.text])).toEqual([
    [false, undefined],
    [true, 'dr'],
    [false, 'dr'],
    [false, undefined],
  ]);
});
