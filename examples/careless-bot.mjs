// A bot as most are first written, for `streamscope audit` to find fault with. It cuts at a fixed
// length, escapes nothing and only logs its errors. It needs no package.
const { ANTHROPIC_BASE_URL, TELEGRAM_API_ROOT, TELEGRAM_BOT_TOKEN } = process.env;

async function post(url, body) {
  const headers = { 'content-type': 'application/json' };
  return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

async function call(method, body) {
  const url = `${TELEGRAM_API_ROOT}/bot${TELEGRAM_BOT_TOKEN}/${method}`;
  const { result, description } = await post(url, body).catch(() => ({
    description: 'No response',
  }));
  if (description) console.error(`${method}: ${description}`);
  return result;
}

async function answer({ chat: { id: chat_id }, text: prompt }) {
  const { message_id } = await call('sendMessage', { chat_id, text: 'Thinking…' });
  const messages = [{ role: 'user', content: prompt }];
  const { content } = await post(`${ANTHROPIC_BASE_URL}/v1/messages`, { messages });
  const html = (content[0]?.text ?? '').replace(/\*\*(.+?)\*\*/g, '<b>$1</b>');
  const [first = '', ...rest] = html.match(/[^]{1,4000}/g) ?? [];
  await call('editMessageText', { chat_id, message_id, text: first, parse_mode: 'HTML' });
  for (const text of rest) await call('sendMessage', { chat_id, text, parse_mode: 'HTML' });
}

for (let offset = 0; ;) {
  for (const { update_id, message } of await call('getUpdates', { offset, timeout: 30 })) {
    offset = update_id + 1;
    if (message?.text) await answer(message);
  }
}
