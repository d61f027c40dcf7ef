// A bot that owes nothing to streamscope: a placeholder, raw Markdown and part numbers.
// It asks the Messages API, or with `bridge` spawns claude. With `forgetful` it drops its last edit,
// with `shows-tools` it posts what tools print, and with `private` it turns the user away.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const { TELEGRAM_API_ROOT, TELEGRAM_BOT_TOKEN, ANTHROPIC_BASE_URL } = process.env;
const post = (url, body) =>
  fetch(url, { method: 'POST', body: JSON.stringify(body) }).then((response) => response.json());
const call = async (method, body) =>
  (await post(`${TELEGRAM_API_ROOT}/bot${TELEGRAM_BOT_TOKEN}/${method}`, body)).result;

async function ask(prompt, chat_id) {
  if (process.argv.includes('bridge')) {
    const { stdout } = spawn('claude', ['-p', prompt, '--output-format', 'stream-json']);
    for await (const line of createInterface(stdout)) {
      const { type, result, message } = JSON.parse(line);
      if (type === 'user' && process.argv.includes('shows-tools')) {
        await call('sendMessage', { chat_id, text: message.content[0].content });
      }
      if (type === 'result') return result;
    }
  }
  const messages = [{ role: 'user', content: prompt }];
  return (await post(`${ANTHROPIC_BASE_URL}/v1/messages`, { messages })).content[0].text;
}

console.log('The bot is up');
await call('getUpdates', { offset: -1 });
const [{ update_id, message }] = await call('getUpdates', { timeout: 50 });
const chat_id = message.chat.id;
if (process.argv.includes('private') && message.from.id !== 42) {
  await call('sendMessage', { chat_id, text: 'Unauthorized' });
  process.exit();
}
const { message_id } = await call('sendMessage', { chat_id, text: 'Thinking…' });
const answer = await ask(message.text, chat_id);
await call('editMessageText', { chat_id, message_id, text: answer.slice(0, -30) });
if (!process.argv.includes('forgetful')) {
  await call('editMessageText', { chat_id, message_id, text: `${answer}\n\n(1/1)` });
}
for (;;) await call('getUpdates', { offset: update_id + 1, timeout: 50 });
