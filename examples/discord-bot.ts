// Answers a mention, and the slash command /ask.
import { Client, Events, GatewayIntentBits, SlashCommandBuilder } from 'discord.js';
import { streamToDiscord, streamToInteraction } from 'streamscope';
import { askClaude } from './ask-claude.ts';
import { finishOnShutdown, pressStop, startReply } from './open-replies.ts';

const client = new Client({
  intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages],
  rest: {
    api: process.env.DISCORD_API_ROOT ?? 'https://discord.com/api',
    // Leave the waits and retries of messages to streamscope, which then sends the newest text.
    rejectOnRateLimit: ['/channels/:id/messages', '/channels/:id/typing', '/webhooks'],
    retries: 0,
  },
});

const ask = new SlashCommandBuilder()
  .setName('ask')
  .setDescription('Ask Claude')
  .addStringOption((option) =>
    option.setName('question').setDescription('What to ask').setRequired(true),
  );

client.once(Events.ClientReady, ({ application }) => {
  application.commands.create(ask).catch(console.error);
});

client.on(Events.MessageCreate, ({ id, author, channelId, content, mentions }) => {
  if (author.bot || !mentions.users.has(client.user?.id ?? '')) return;
  startReply(author.id, (options) =>
    streamToDiscord(client.rest, channelId, askClaude(content), { ...options, replyTo: id }),
  );
});

client.on(Events.InteractionCreate, (interaction) => {
  if (interaction.isButton()) {
    pressStop(interaction.customId, interaction.user.id);
    interaction.deferUpdate().catch(console.error);
  } else if (interaction.isChatInputCommand() && interaction.commandName === ask.name) {
    const question = interaction.options.getString('question', true);
    startReply(interaction.user.id, (options) =>
      streamToInteraction(interaction, askClaude(question), options),
    );
  }
});

// `client.destroy()` would drop the token that the last edits need.
finishOnShutdown(
  async () =>
    void client
      .removeAllListeners(Events.MessageCreate)
      .removeAllListeners(Events.InteractionCreate),
);
await client.login(process.env.DISCORD_BOT_TOKEN);
