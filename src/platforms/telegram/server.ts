import * as v from 'valibot';
import { InputError } from '../../core/input-error.ts';
import type { Answer } from '../../sim/world/mock.ts';
import type { WireApi, ServerRow, ApiHost } from '../../sim/world/server-row.ts';
import { TooLargeError, type WireRequest, type WireResponse } from '../../sim/world/wire.ts';
import { BOT, chatOf, failure, success } from './mock/answers.ts';
import { CREATE_TOPIC, METHODS } from './mock/methods.ts';
import { isTrue, readParameters, readText } from './mock/parameters.ts';
import { Updates, userWithId } from './updates.ts';

type Body = WireRequest['body'];
type Method = (body: Body, signal: AbortSignal) => Answer | Promise<Answer>;

const ME = {
  ...BOT,
  can_join_groups: true,
  can_read_all_group_messages: true,
  supports_inline_queries: false,
  supports_guest_queries: false,
  can_connect_to_business: false,
  has_main_web_app: false,
  has_topics_enabled: false,
  allows_users_to_create_topics: false,
  can_manage_bots: false,
  supports_join_request_queries: false,
};

/** What ChatFullInfo requires beyond a Chat. Clients that check their responses insist on it. */
const FULL_CHAT = {
  accent_color_id: 0,
  max_reaction_count: 11,
  accepted_gift_types: {
    unlimited_gifts: false,
    limited_gifts: false,
    unique_gifts: false,
    premium_subscription: false,
    gifts_from_channels: false,
  },
};

const SECOND_POLLER =
  'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running';
const POLL_ENDED = 'Conflict: terminated by setWebhook request';
const HAS_WEBHOOK =
  "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first";
const LONGEST_SECRET = 256;

/** They succeed and change nothing that a chat's trace shows. */
const ACCEPTED = [
  'answerCallbackQuery',
  'close',
  'closeForumTopic',
  'editForumTopic',
  'logOut',
  'pinChatMessage',
  'reopenForumTopic',
  'setChatMenuButton',
  'setMessageReaction',
  'setMyDefaultAdministratorRights',
  'setMyDescription',
  'setMyName',
  'setMyShortDescription',
  'unpinChatMessage',
];

/** How the names of the Bot API's methods begin. Any other name is a slip, not a gap in the mock. */
const REAL_METHOD =
  /^(add|answer|approve|ban|close|convert|copy|create|decline|delete|edit|export|forward|get|gift|hide|kick|leave|pin|post|promote|read|refund|remove|reopen|replace|repost|restrict|revoke|save|send|set|stop|transfer|un|upgrade|upload|verify)\w{1,40}$/i;

const wholeNumber = (otherwise: number): v.GenericSchema<unknown, number> =>
  v.fallback(v.pipe(v.union([v.number(), v.string()]), v.toNumber(), v.integer()), otherwise);
const POLL = v.object({ offset: wholeNumber(0), limit: wholeNumber(100), timeout: wholeNumber(0) });

const BAD_COMMAND = "can't parse BotCommand";
const COMMANDS = v.nullish(
  v.array(
    v.object({ command: v.string(BAD_COMMAND), description: v.string(BAD_COMMAND) }, BAD_COMMAND),
    'expected an Array of BotCommand',
  ),
  [],
);

function chatIdOf({ chat_id }: Body): number {
  const given = readParameters({ chat_id });
  if (typeof given === 'string' || given.chat_id === 0) throw new InputError('chat not found');
  if (given.chat_id === undefined) throw new InputError('chat_id is empty');
  return given.chat_id;
}

/** Without a `url` it deletes the webhook. Like a local Bot API server, it takes `http` and any port. */
function setWebhook(updates: Updates, body: Body): Answer {
  const [given, secret] = [readText(body.url), readText(body.secret_token)];
  const url = given === '' || given.includes('://') ? given : `https://${given}`;
  if (url && !(/^https?:/i.test(url) && URL.canParse(url))) {
    throw new InputError('invalid webhook URL specified');
  }
  if (secret.length > LONGEST_SECRET) throw new InputError('secret token is too long');
  if (/[^\w-]/.test(secret)) throw new InputError('secret token contains unallowed characters');
  if (isTrue(body.drop_pending_updates)) updates.drop();
  updates.allow(body.allowed_updates);
  updates.webhook.register(url ? { url, secret } : undefined);
  if (url) updates.endPoll();
  return success();
}

/** The methods that are no call in a chat, by name in lower case. */
function botMethods(updates: Updates): Map<string, Method> {
  let commands: unknown = [];
  const methods: Record<string, Method> = {
    ...Object.fromEntries(ACCEPTED.map((name) => [name, () => success()])),
    getMe: () => success(ME),
    getMyCommands: () => success(commands),
    setMyCommands(body) {
      const given = v.safeParse(COMMANDS, body.commands);
      if (!given.success) throw new InputError(given.issues[0].message);
      commands = given.output;
      return success();
    },
    deleteMyCommands() {
      commands = [];
      return success();
    },
    getChat: (body) => success({ ...chatOf(chatIdOf(body)), ...FULL_CHAT }),
    getChatMember({ user_id }) {
      const id = Number(user_id);
      return success({ status: 'member', user: id === BOT.id ? BOT : userWithId(id) });
    },
    getWebhookInfo: () =>
      success({
        url: updates.webhook.registration?.url ?? '',
        has_custom_certificate: false,
        pending_update_count: updates.pending,
      }),
    setWebhook: (body) => setWebhook(updates, body),
    deleteWebhook: ({ drop_pending_updates }) => setWebhook(updates, { drop_pending_updates }),
    async getUpdates(body, signal) {
      if (updates.webhook.registration) return failure(409, HAS_WEBHOOK);
      updates.allow(body.allowed_updates);
      const batch = await updates.poll(v.parse(POLL, body), signal);
      if (batch) return success(batch);
      return failure(409, updates.webhook.registration ? POLL_ENDED : SECOND_POLLER);
    },
  };
  return new Map(Object.entries(methods).map(([name, method]) => [name.toLowerCase(), method]));
}

/** The Bot API. Every token is the same bot. */
function createApi(host: ApiHost): WireApi {
  const inbox = new Updates(host, performReply);
  const methods = botMethods(inbox);

  function notFound(name: string): WireResponse {
    const isReal = REAL_METHOD.test(name);
    if (isReal) host.noteUnsimulated(name);
    const cause = isReal ? `: ${name} is not simulated by streamscope` : '';
    return failure(404, `Not Found: method not found${cause}`).response;
  }

  async function callChat(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const chatId = String(chatIdOf(request.body));
    const response = await host.call(chatId, request, signal);
    const given = readParameters(request.body);
    const isShown = /^(send|draft)$/.test(METHODS.get(request.path.toLowerCase())?.kind ?? '');
    if (response.status === 200 && isShown && typeof given !== 'string') {
      if (given.can_stop && given.draft_id) inbox.stoppableDrafts.set(chatId, given.draft_id);
      else inbox.stoppableDrafts.delete(chatId);
    }
    return response;
  }

  async function answer(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const path = request.path.toLowerCase();
    if (METHODS.has(path) || path === CREATE_TOPIC) return callChat(request, signal);
    const method = methods.get(path.slice(1));
    return method ? (await method(request.body, signal)).response : notFound(request.path.slice(1));
  }

  /** A bot may answer a delivery with one call. It never learns how that call ended. */
  async function performReply(response: Response): Promise<void> {
    try {
      const { method, ...body } = await host.readBody(response);
      const name = readText(method);
      if (/^$|^get|^(close|logOut|(set|delete)Webhook)$/i.test(name)) return;
      await answer({ method: 'POST', path: `/${name}`, body }, host.closing);
    } catch {
      // Most bots answer with a plain `ok`, which is no call.
    }
  }

  return {
    // A client that is set to Telegram's test environment puts `/test` after the token.
    prefix: /^\/bot[^/]+(?:\/test)?(?=\/)/,
    jsonFields: [
      'allowed_updates',
      'caption_entities',
      'commands',
      'entities',
      'link_preview_options',
      'reply_markup',
      'reply_parameters',
      'rich_message',
    ],
    inbox,
    answer,
    refuse(error) {
      const [status, title] =
        error instanceof TooLargeError ? [413, 'Request Entity Too Large'] : [400, 'Bad Request'];
      return failure(status, `${title}: ${error.message}`).response;
    },
  };
}

export const TELEGRAM_SERVER: ServerRow = {
  create: createApi,
  environment: (url) => ({
    TELEGRAM_API_ROOT: url,
    TELEGRAM_BOT_TOKEN: `${BOT.id}:made-up-for-streamscope-check-00000`,
  }),
  clientLines: [
    {
      client: 'grammY',
      line: 'new Bot(token, { client: { apiRoot: process.env.TELEGRAM_API_ROOT } })',
    },
    {
      client: 'Telegraf',
      line: 'new Telegraf(token, { telegram: { apiRoot: process.env.TELEGRAM_API_ROOT } })',
    },
    {
      client: 'node-telegram-bot-api',
      line: 'new TelegramBot(token, { polling: true, baseApiUrl: process.env.TELEGRAM_API_ROOT })',
    },
    {
      client: 'python-telegram-bot',
      line: 'Application.builder().token(token).base_url(os.environ["TELEGRAM_API_ROOT"] + "/bot").build()',
    },
    {
      client: 'aiogram',
      line: 'Bot(token, session=AiohttpSession(api=TelegramAPIServer.from_base(os.environ["TELEGRAM_API_ROOT"])))',
    },
  ],
};
