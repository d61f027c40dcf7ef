import { expect } from '@playwright/test';
import { Client, GatewayIntentBits } from 'discord.js';
import { Bot } from 'grammy';
import { chat, expectAccessible, messagesIn, pickFile, verdict } from './testing/app.ts';
import { test } from './testing/command.ts';
import { downloadFrom } from './testing/files.ts';

test("someone's bot is watched on the mocks", async ({ page, streamscope }) => {
  const { url } = await streamscope.start([]);
  const botBar = page.getByRole('region', { name: 'Your bot' });
  await expect(verdict(page)).toContainText('whole answer');
  await expect(botBar).toBeHidden();

  await test.step('a polling bot is written to, and its edits show', async () => {
    const bot = new Bot('1:secret-token', { client: { apiRoot: new URL(url).origin } });
    const sent = [];
    bot.on('message:text', async (ctx) =>
      sent.push(await ctx.reply(`You said ${ctx.message.text}`)),
    );
    void bot.start();
    try {
      await page.getByRole('textbox', { name: 'Message to the bot' }).fill('good morning');
      await page.keyboard.press('Enter');
      await expect(messagesIn(chat(page))).toHaveText([/You said good morning/]);
      await expect.poll(() => sent.length).toBe(1);
      await bot.api.editMessageText(1001, sent[0].message_id, '<b>Edited</b>', {
        parse_mode: 'HTML',
      });
      await expect(messagesIn(chat(page))).toHaveText([/Edited/]);
    } finally {
      await bot.stop();
    }
  });

  await test.step('its chat is there after a reload, and its trace opens again', async () => {
    await page.reload();
    await expect(messagesIn(chat(page))).toHaveText([/Edited/]);
    await expect(verdict(page)).toContainText('words not compared · 1 message · 1 edit');
    await expectAccessible(page, '[aria-label="Your bot"]');
    const { name, text } = await downloadFrom(page, 'Save the trace');
    expect(text).not.toContain('secret-token');
    await pickFile(page, name, text);
    await expect(page.getByText('A saved trace.')).toBeVisible();
    await expect(verdict(page)).toContainText('words not compared · 1 message · 1 edit');
    await expect(messagesIn(chat(page))).toHaveText([/Edited/]);
  });

  await test.step('each chat can be chosen, and a refused call shows in the verdict', async () => {
    const post = (path, data) => page.request.post(new URL(path, url).href, { data });
    const chats = page.getByRole('combobox', { name: 'Chat', exact: true });
    await botBar.getByRole('button', { name: 'Show its chat' }).click();
    await post('/api/v10/channels/7/messages', { content: 'On Discord' });
    await chats.selectOption('Discord channel 7');
    await expect(messagesIn(chat(page, 'Discord'))).toHaveText([/On Discord/]);
    await expect(chat(page, 'Discord')).not.toContainText('Claude');

    await post('/bot1:a/sendMessage', { chat_id: -5, text: 'a < b', parse_mode: 'HTML' });
    await post('/bot1:a/sendPhoto', { chat_id: -5 });
    await chats.selectOption('Telegram group -5');
    await expect(botBar).toContainText('not simulated: sendPhoto');
    await expect(verdict(page).getByRole('button')).toHaveAttribute('data-tone', 'danger');

    await page.getByRole('button', { name: 'Back to the simulation' }).click();
    await expect(messagesIn(chat(page))).toHaveText([/Edited/]);
  });
});

test('a Discord bot is written to, its embed is drawn, and its button is pressed', async ({
  page,
  streamscope,
}) => {
  const { url } = await streamscope.start([]);
  const intents = [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages];
  const bot = new Client({ intents, rest: { api: new URL('/api', url).href } });
  const allow = { type: 2, style: 3, label: 'Allow', custom_id: 'allow' };
  bot.on('messageCreate', (message) => {
    if (message.author.bot) return;
    const embeds = [{ title: 'Run the tests?', description: '`npm test`' }];
    void message.reply({ embeds, components: [{ type: 1, components: [allow] }] });
  });
  bot.on('interactionCreate', (press) => press.update({ content: 'Allowed.', components: [] }));
  try {
    await bot.login('any');
    await page.getByRole('textbox', { name: 'Message to the bot' }).fill('test it');
    await page.keyboard.press('Enter');
    const messages = messagesIn(chat(page, 'Discord'));
    await expect(messages).toHaveText([/Run the tests\?\s*npm test/]);
    await page.getByRole('button', { name: 'Allow', exact: true }).click();
    await expect(messages).toHaveText([/Allowed\.\s*Run the tests/]);
  } finally {
    await bot.destroy();
  }
});
