import { expect, test } from 'vitest';
import { chatAt } from '../../../sim/trace/chat-at.ts';
import { FIRST_ID, harness, telegram } from '../../../sim/world/testing/harness.ts';

const message_id = FIRST_ID;
const keyboard = (data: string) => ({ inline_keyboard: [[{ text: 'Stop', callback_data: data }]] });
const link = (url: string) => ({ inline_keyboard: [[{ text: 'Open', url }]] });

async function withMessage(body = {}) {
  const chat = harness('telegram');
  await chat.call(telegram('sendMessage', { text: 'Hello', ...body }));
  return chat;
}

test('a rich message is returned by its send, and again by an edit of its buttons', async () => {
  const { call } = harness('telegram');
  const sent = await call(telegram('sendRichMessage', { rich_message: { markdown: 'Hi' } }));
  const edited = await call(
    telegram('editMessageReplyMarkup', { message_id, reply_markup: keyboard('a') }),
  );
  const result = { rich_message: { blocks: [{ type: 'paragraph', text: 'Hi' }] } };
  expect([sent?.body, edited?.body]).toMatchObject([{ result }, { result }]);
});

test('a send answers with a Message, and the log keeps its text once', async () => {
  const { call, log } = harness('telegram');
  const response = await call(
    telegram('sendMessage', { text: '<b>Hi</b> 🚀', parse_mode: 'HTML' }),
  );
  const entities = [{ type: 'bold', offset: 0, length: 2 }];
  expect(response?.body).toMatchObject({
    ok: true,
    result: {
      message_id,
      chat: { id: 1, type: 'private' },
      from: { is_bot: true },
      text: 'Hi 🚀',
      entities,
    },
  });
  expect(log.changes).toMatchObject([
    { kind: 'send', content: { text: 'Hi 🚀', entities, length: 4 } },
  ]);
  expect(log.calls).toMatchObject([
    { kind: 'send', messageId: message_id, payload: '<b>Hi</b> 🚀', nth: 1 },
  ]);
  expect(JSON.stringify([log.calls[0]?.request, log.calls[0]?.response])).not.toContain('Hi');
});

test.each<[string, Record<string, unknown>, string, boolean?]>([
  ['sendMessage', { text: '' }, 'message text is empty', true],
  ['sendMessage', { text: 'x'.repeat(4097) }, 'message is too long', true],
  ['sendMessage', { text: 'a < b', parse_mode: 'HTML' }, "can't parse entities", true],
  ['sendMessage', { text: 'a', chat_id: undefined }, 'chat_id is empty'],
  ['sendMessage', { text: 'a', chat_id: 2 }, 'chat not found'],
  ['sendMessage', { text: 'a', chat_id: '@someone' }, 'chat not found'],
  ['sendMessage', { text: 'a', reply_markup: '{' }, "can't parse reply keyboard markup"],
  ['sendMessage', { text: 'a', reply_markup: keyboard('é'.repeat(33)) }, 'BUTTON_DATA_INVALID'],
  [
    'sendMessage',
    { text: 'a', reply_markup: keyboard('') },
    "can't parse inline keyboard button: Text",
  ],
  [
    'sendMessage',
    { text: 'a', reply_markup: link('http://localhost') },
    "inline keyboard button URL 'http://localhost' is invalid: Wrong HTTP URL",
  ],
  ['sendMessage', { text: 'a', reply_to_message_id: 5 }, 'message to be replied not found'],
  [
    'sendMessage',
    { text: 'a', reply_parameters: '{"message_id":5}' },
    'message to be replied not found',
  ],
  ['sendMessage', { text: 'a', message_thread_id: 7 }, 'message thread not found'],
  [
    'sendMessage',
    { text: 'a', link_preview_options: true },
    'object expected as link preview options',
  ],
  ['editMessageText', { message_id, text: 'x'.repeat(4097) }, 'MESSAGE_TOO_LONG', true],
  ['editMessageText', { message_id, text: 'Hello \n' }, 'message is not modified'],
  ['editMessageText', { message_id: 5, text: 'a' }, 'message to edit not found'],
  ['editMessageReplyMarkup', { message_id }, 'message is not modified'],
  ['deleteMessage', { message_id: 5 }, 'message to delete not found'],
  ['sendChatAction', { action: 'dancing' }, 'wrong parameter action'],
  ['sendMessageDraft', { text: 'a', draft_id: 0 }, 'RANDOM_ID_INVALID'],
])('%s is refused (%#)', async (method, body, words, invalidPayload) => {
  const { call, log } = await withMessage();
  expect(await call(telegram(method, body))).toMatchObject({
    status: 400,
    body: {
      ok: false,
      error_code: 400,
      description: expect.stringContaining(`Bad Request: ${words}`),
    },
  });
  expect(log.calls[1]?.invalidPayload).toBe(invalidPayload);
  expect(log.changes).toHaveLength(1);
});

test.each<[string, Record<string, unknown>]>([
  ['sendMessage', { reply_parameters: { message_id } }],
  ['sendMessage', { reply_parameters: { message_id: 5, allow_sending_without_reply: true } }],
  ['sendMessage', { reply_to_message_id: 5, allow_sending_without_reply: 'True' }],
  ['sendMessage', { reply_parameters: {}, message_thread_id: 'undefined' }],
  ['sendMessage', { reply_markup: link('tg://user?id=5') }],
  ['sendMessageDraft', { draft_id: 2 ** 62 }],
  ['sendMessageDraft', { draft_id: '9223372036854775807' }],
])('%s takes %j', async (method, body) => {
  const { call } = await withMessage();
  expect(await call(telegram(method, { text: 'a', ...body }))).toMatchObject({ status: 200 });
});

test('parameters may come as strings, as from a form, and the method in any case', async () => {
  const { call, log } = await withMessage();
  const entities = JSON.stringify([{ type: 'italic', offset: 0, length: 2 }]);
  const reply_markup = JSON.stringify(keyboard('stop'));
  await call(
    telegram('EDITMESSAGETEXT', {
      chat_id: '1',
      message_id: '101',
      text: 42,
      entities,
      reply_markup,
    }),
  );
  expect(chatAt(log, 0).messages).toMatchObject([
    { edits: 1, content: { text: '42', entities: [{ type: 'italic' }], buttons: [['Stop']] } },
  ]);
});

test('a keyboard can be changed alone, and goes with an edit that does not name it', async () => {
  const { call, log } = await withMessage({ reply_markup: keyboard('a') });
  await call(telegram('editMessageReplyMarkup', { message_id, reply_markup: keyboard('b') }));
  await call(telegram('editMessageText', { message_id, text: 'Hello' }));
  expect(log.changes.map((change) => 'content' in change && change.content.buttons)).toEqual([
    [['Stop']],
    [['Stop']],
    undefined,
  ]);
});

test('a message sent with a reply keyboard cannot be edited', async () => {
  const { call, log } = await withMessage({ reply_markup: { keyboard: [['Yes']] } });
  await call(telegram('editMessageText', { message_id, text: 'Other' }));
  expect(log.calls[1]?.error).toBe("Bad Request: message can't be edited");
});

test('a draft may be empty in a private chat, and is refused in a group', async () => {
  const [own, group] = [harness('telegram'), harness('telegram')];
  await own.call(telegram('sendMessageDraft', { draft_id: 1 }));
  await group.call(telegram('sendMessageDraft', { draft_id: 1, text: 'a', chat_id: -1 }));
  expect(own.log.changes).toMatchObject([{ kind: 'draft', until: 30_000, content: { text: '' } }]);
  expect(group.log.calls[0]?.error).toBe('Bad Request: TEXTDRAFT_PEER_INVALID');
});

test('an unknown method is not found, and is no call', async () => {
  const { call, log } = harness('telegram');
  expect(await call(telegram('sendDice'))).toMatchObject({ status: 404 });
  expect(log.calls).toEqual([]);
});
