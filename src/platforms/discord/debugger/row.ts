import { objectOf, objectsOf } from '../../../core/json.ts';
import { countOf } from '../../../core/units.ts';
import { FLOOD, isGiven, NOT_THE_TEXT, textIn } from '../../debugger/row.ts';
import type { Debugger, KnownError, Signs } from '../../debugger/row.ts';
import { pythonSnippet } from '../../debugger/snippets.ts';
import { MESSAGE_CAP } from '../mock/limits.ts';
import { EMBED_LIMITS } from '../mock/parameters.ts';
import { embedFaults, FORM_ERROR, formError, mentionFaults, uncheckedInEmbeds } from './fields.ts';
import { examineDiscord, refusalOf, type DiscordPayload } from './examine.ts';
import { DISCORD_LOG_LINES } from './log-lines.ts';

const ATTACHMENTS = ['embeds', 'components', 'sticker_ids', 'attachments', 'poll'];
const characters = (count: number): string => countOf(count, 'character');

const ERRORS: KnownError[] = [
  [
    'too_long',
    /\bcontent\b[^\n.]{0,80}Must be [24]000 or fewer in length\./,
    `A bot’s message holds ${characters(MESSAGE_CAP)}, markup included, so a longer text must be split.`,
  ],
  [
    'embed_too_long',
    /\bembeds?\b.{0,120}?(?:Must be \d+ or fewer in length\.|Embed size exceeds maximum size of \d+)/,
    `An embed is over one of Discord’s limits: ${characters(EMBED_LIMITS.title)} for a title, ${characters(EMBED_LIMITS.description)} for a description, ${characters(EMBED_LIMITS.value)} for a field’s value, and ${characters(EMBED_LIMITS.total)} for all of a message’s embeds.`,
  ],
  [
    'empty',
    /Cannot send an empty message/,
    'The text was empty or only white space, and the message had no embed or file.',
  ],
  ['no_message', /(?<=[:'"] ?)Unknown Message/, `The message is gone. ${NOT_THE_TEXT}`],
  [
    'no_chat',
    /(?<=[:'"] ?)Unknown Channel/,
    `The channel’s id is wrong, or the channel is gone. ${NOT_THE_TEXT}`,
  ],
  [
    'forbidden',
    /(?<=[:'"] ?)Missing (?:Access|Permissions)|Cannot send messages to this user/,
    `The bot may not write to this channel. ${NOT_THE_TEXT}`,
  ],
  ['flood', /(?:You|We) are being rate limited/, FLOOD],
  ['flood', DISCORD_LOG_LINES.flood, FLOOD],
];

const SIGNS: Signs = {
  request: [
    /"content\\?"\s*:\s*\\?"/,
    /^\s*\{\s*"content"|"(?:allowed_mentions|embeds|tts|flags)\\?"|discord\.com\/api/,
  ],
  content: /"embeds"\s*:\s*\[/,
  errors: [/\bDiscordAPIError(?:\[\d+\])?: /, /\bdiscord\.errors\.\w+: /, /\(error code: \d+\): /],
  faintError: /Invalid Form Body|Cannot send an empty message|"message": ?"[^"]+",\s*"code": ?\d+/i,
};

/** A mention, a custom emoji, a time, or subtext. */
const OWN_MARKUP = /<(?:@[!&]?|#|a?:\w+:)\d{17,21}>|<t:\d+(?::\w)?>|^-# /m;

const DISCORD_PY = pythonSnippet({
  client: 'discord.py',
  imports: 'from discord import AllowedMentions\n',
  chat: 'channel',
  put: `        # discord.py itself waits out a retry_after, and then calls again.
        put = messages[n].edit if n in messages else channel.send
        messages[n] = await put(content=parts[n], allowed_mentions=AllowedMentions.none())
        shown[n] = parts[n]`,
});

function payloadOf(text: string, mayPingEveryone = true, fields: string[] = []): DiscordPayload {
  const hasOtherContent = fields.some((name) => ATTACHMENTS.includes(name));
  return { platform: 'discord', text, mayPingEveryone, hasOtherContent };
}

export const DISCORD_DEBUGGER: Debugger<DiscordPayload, 'discord-markdown'> = {
  dialects: [
    ['discord-markdown', { label: 'Discord Markdown', payloadOf, uniqueSign: OWN_MARKUP }],
  ],
  signs: SIGNS,
  examine: examineDiscord,
  refusalOf,
  textFields: ['content'],
  checkedFields: ['embeds', 'allowed_mentions'],
  routingFields: /^(?:method|tts|nonce|enforce_nonce|flags)$/,
  firstMessageFields: ['nonce', 'enforce_nonce'],
  lastMessageFields: ATTACHMENTS,
  readBody(body) {
    const { parse } = objectOf(body.allowed_mentions);
    const mayPing = !body.allowed_mentions || (Array.isArray(parse) && parse.includes('everyone'));
    const fields = Object.keys(body).filter((name) => isGiven(body[name]));
    return {
      payload: payloadOf(textIn(body, 'content'), mayPing, fields),
      readAs: 'Discord request',
      faults: [...embedFaults(objectsOf(body.embeds)), ...mentionFaults(body)],
      unchecked: uncheckedInEmbeds(body),
    };
  },
  sendRequest: (chatId, payload) => ({
    method: 'POST',
    path: `/channels/${chatId}/messages`,
    body: typeof payload === 'string' ? { content: payload } : payload,
  }),
  changedFields: (body, key, { text, mayPingEveryone }) => ({
    [key]: text,
    ...(!mayPingEveryone && !body.allowed_mentions && { allowed_mentions: { parse: [] } }),
  }),
  readPrinted: (text, fields) => ({
    payload: payloadOf(text, !fields.includes('allowed_mentions'), fields),
    readAs: 'Discord Markdown',
  }),
  logSign: /discord|Invalid Form Body|an empty message/i,
  howToLog:
    'Log the request too: JSON.stringify(error.requestBody.json) in discord.js, or the DEBUG level in discord.py.',
  logLines: DISCORD_LOG_LINES,
  snippets: [DISCORD_PY],
  errors: ERRORS,
  otherError:
    /(?:DiscordAPIError(?:\[\d+\])?: |\(error code: \d+\): |"message": ?"(?=[^"\n]{1,200}",\s*"code": ?\d))(?<words>[^\n"'\\]{1,200})/g,
  errorHead: FORM_ERROR,
  readError(_, words) {
    const [, path, detail = ''] =
      /^((?:content|embeds?)\b.*?)((?:Must be|Embed size) .*)/.exec(words) ?? [];
    if (path === undefined) return { words };
    const steps = path.replace(/_errors.*|[A-Z][A-Z_]+/g, '').match(/\w+/g) ?? [];
    return { words: formError(steps, detail) };
  },
};
