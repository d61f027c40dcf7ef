import { pythonSnippet, type SnippetWriter } from '../../debugger/snippets.ts';

const DISCORD_PY = pythonSnippet({
  client: 'discord.py',
  imports: 'from discord import AllowedMentions\n',
  chat: 'channel',
  put: `        # discord.py itself waits out a retry_after, and then calls again.
        put = messages[n].edit if n in messages else channel.send
        messages[n] = await put(content=parts[n], allowed_mentions=AllowedMentions.none())
        shown[n] = parts[n]`,
});

export const DISCORD_SNIPPETS: SnippetWriter[] = [DISCORD_PY];
