import { objectOf, objectsOf } from '../../../core/json.ts';
import { countOf } from '../../../core/units.ts';
import { FLOOD, isGiven, NOT_THE_TEXT, textIn, type Debugger } from '../../debugger/payload.ts';
import { MESSAGE_CAP } from '../mock/limits.ts';
import { EMBED_LIMITS } from '../mock/parameters.ts';
import { embedFaults, uncheckedInEmbeds } from './embeds.ts';
import { examineDiscord, refusalOf, type DiscordPayload } from './examine.ts';
import { DISCORD_LOG_LINES } from './log-lines.ts';
import { DISCORD_SNIPPETS } from './snippets.ts';

const ATTACHMENTS = ['embeds', 'components', 'sticker_ids', 'attachments', 'poll'];
const FORM_ERROR = 'Invalid Form Body';
const characters = (count: number): string => countOf(count, 'character');

const ERRORS: Debugger['errors'] = [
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
];

function payloadOf(text: string, mayPingEveryone = true, fields: string[] = []): DiscordPayload {
  const hasOtherContent = fields.some((name) => ATTACHMENTS.includes(name));
  return { platform: 'discord', text, mayPingEveryone, hasOtherContent };
}

export const DISCORD_DEBUGGER: Debugger<DiscordPayload> = {
  dialects: [['discord-markdown', payloadOf]],
  examine: examineDiscord,
  refusalOf,
  textFields: ['content'],
  checkedFields: ['embeds', 'allowed_mentions'],
  readBody(body) {
    const { parse } = objectOf(body.allowed_mentions);
    const mayPing = !body.allowed_mentions || (Array.isArray(parse) && parse.includes('everyone'));
    const fields = Object.keys(body).filter((name) => isGiven(body[name]));
    return {
      payload: payloadOf(textIn(body, 'content'), mayPing, fields),
      readAs: 'Discord request',
      faults: embedFaults(objectsOf(body.embeds)),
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
  attachments: ATTACHMENTS,
  readPrinted: (text, fields) => ({
    payload: payloadOf(text, !fields.includes('allowed_mentions'), fields),
    readAs: 'Discord Markdown',
  }),
  logSign: /discord|Invalid Form Body|an empty message/i,
  howToLog:
    'Log the request too: JSON.stringify(error.requestBody.json) in discord.js, or the DEBUG level in discord.py.',
  logLines: DISCORD_LOG_LINES,
  snippets: DISCORD_SNIPPETS,
  errors: ERRORS,
  otherError:
    /(?:DiscordAPIError(?:\[\d+\])?: |\(error code: \d+\): |"message": ?"(?=[^"\n]{1,200}",\s*"code": ?\d))([^\n"'\\]{1,200})/g,
  errorHead: FORM_ERROR,
  readError(_, words) {
    const [, path, detail] =
      /^((?:content|embeds?)\b.*?)((?:Must be|Embed size) .*)/.exec(words) ?? [];
    if (path === undefined) return { words };
    const steps = path.replace(/_errors.*|[A-Z][A-Z_]+/g, '').match(/\w+/g) ?? [];
    return { words: `${FORM_ERROR} (50035): ${steps.join('.')}: ${detail}` };
  },
};
