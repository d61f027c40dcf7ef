import { InputError } from '../../core/input-error.ts';
import { objectsOf, stringOf, type JsonObject } from '../../core/json.ts';
import { shorten } from '../../core/text.ts';
import type { ApiHost, Inbox, Press, Prompt, Socket } from '../../sim/world/server-row.ts';
import { INTENTS, Session } from './gateway.ts';
import {
  CHANNEL_ID,
  GUILD_ID,
  guildOf,
  memberOf,
  PERMISSIONS,
  textChannelOf,
  USER_ID,
  userOf,
} from './guild.ts';
import { BLANK_MESSAGE, BOT, snowflake } from './mock/answers.ts';
import { BUTTON, labelOf, walk } from './mock/content.ts';
import { ACKNOWLEDGE_MS } from './mock/interactions.ts';
import { readParameters } from './mock/parameters.ts';

const MENTION = `<@${BOT.id}>`;
const APPLICATION_COMMAND = 2;
const MESSAGE_COMPONENT = 3;
export const CHAT_INPUT = 1;
const STRING_OPTION = 3;
/** A bot often registers its commands only once it is ready. */
const REGISTRATION_MS = 3000;
/** Apart from the serials of the bot's own messages, which each chat counts from 0. */
const SERIALS_FROM = 2 ** 21;

function checkIds({ chatId, userId = USER_ID }: Prompt | Press): string {
  if ([chatId, userId].every((id) => /^[1-9]\d{0,19}$/.test(id))) return userId;
  throw new InputError(`A Discord id is a number of up to 20 digits, such as ${CHANNEL_ID}.`);
}

interface SentInteraction {
  id: string;
  chatId: string;
  /** Such as `the command /ask`. */
  name: string;
  at: number;
  isAnswered: boolean;
}

/** What the user does, as events on the gateway, and the server in which it happens. */
export class Events implements Inbox {
  onReady: Inbox['onReady'];
  /** Each with the `guild_id` that it was registered for, if any. */
  commands: JsonObject[] = [];
  readonly threads = new Map<string, JsonObject>();
  readonly userMessages = new Map<string, JsonObject>();
  /** By token. */
  readonly interactions = new Map<string, SentInteraction>();

  readonly #host: ApiHost;
  readonly #channelIds: Set<string>;
  readonly #sessions = new Set<Session>();
  #waiting: { prompt: Prompt; since: number }[] = [];
  #serial = 0;
  #problem: string | undefined;

  constructor(host: ApiHost) {
    this.#host = host;
    const named = host.chatId?.match(/^[1-9]\d*$/)?.[0];
    this.#channelIds = new Set([named ?? CHANNEL_ID]);
  }

  get isConnected(): boolean {
    return [...this.#sessions].some(({ isReady }) => isReady);
  }

  get problem(): string | undefined {
    const last = [...this.interactions.values()].at(-1);
    const isMissed = last && !last.isAnswered && Date.now() - last.at > ACKNOWLEDGE_MS;
    const late = isMissed && `The bot did not acknowledge ${last.name} within Discord's 3 seconds.`;
    return [this.#problem, late].filter(Boolean).join(' ') || undefined;
  }

  get guild(): JsonObject {
    return guildOf(this.#channelIds, this.threads.values());
  }

  connect(socket: Socket, url: URL): void {
    const session = new Session(socket, url, {
      guild: () => this.guild,
      onReady: () => {
        this.onReady?.();
        this.flush();
      },
    });
    this.#sessions.add(session);
    socket.on('close', () => this.#sessions.delete(session));
  }

  newId(): string {
    return snowflake(Date.now(), SERIALS_FROM + (this.#serial++ % SERIALS_FROM));
  }

  /** A thread's messages are judged with those of its channel. */
  chatOf(channelId: string): string {
    return stringOf(this.threads.get(channelId)?.parent_id) || channelId;
  }

  /** Undefined for a channel outside the server, and for all until a bot has connected. */
  channelOf(id: string): JsonObject | undefined {
    const isKnown = this.#sessions.size > 0 && this.#channelIds.has(id);
    return this.threads.get(id) ?? (isKnown ? textChannelOf(id) : undefined);
  }

  dispatch(name: string, data: JsonObject, intent?: number): void {
    for (const session of this.#sessions) session.dispatch(name, data, intent);
  }

  /** An event that the bot's later calls may refer to. */
  announce(channelId: string, name: string, data: JsonObject, intent?: number): void {
    this.#host.announce(this.chatOf(channelId), { t: name, d: data });
    this.dispatch(name, data, intent);
  }

  say(prompt: Prompt): void {
    checkIds(prompt);
    this.#waiting.push({ prompt, since: Date.now() });
    this.flush();
    if (prompt.command) setTimeout(() => this.flush(), REGISTRATION_MS + 1).unref();
  }

  press(press: Press): boolean {
    const userId = checkIds(press);
    const message = this.#host.findMessage(press.chatId, String(press.messageId));
    const given = readParameters({ components: message?.components });
    const [button] =
      [...walk(('components' in given && given.components) || [])].find(
        ([own]) =>
          own.type === BUTTON && labelOf(own) === press.label && own.custom_id && !own.disabled,
      ) ?? [];
    if (!button || !this.isConnected) return false;
    this.#interact(stringOf(message?.channel_id), userId, `the button ${press.label}`, {
      type: MESSAGE_COMPONENT,
      message,
      data: { component_type: BUTTON, custom_id: button.custom_id },
    });
    return true;
  }

  /** Sends the prompts that no longer have to wait for the bot, or for its commands. */
  flush(): void {
    if (!this.isConnected || this.#host.closing.aborted) return;
    const waiting = this.#waiting;
    this.#waiting = [];
    for (const { prompt, since } of waiting) {
      const mayStillCome = prompt.command && Date.now() - since < REGISTRATION_MS;
      if (mayStillCome && !this.#commandNamed(prompt.command))
        this.#waiting.push({ prompt, since });
      else this.#deliver(prompt);
    }
  }

  #commandNamed(name: string | undefined): JsonObject | undefined {
    return this.commands.find((command) => command.name === name && command.type === CHAT_INPUT);
  }

  #deliver(prompt: Prompt): void {
    const { chatId, userId = USER_ID, text } = prompt;
    this.#problem = undefined;
    if (!this.#channelIds.has(chatId)) {
      this.#channelIds.add(chatId);
      this.dispatch('CHANNEL_CREATE', textChannelOf(chatId), INTENTS.Guilds);
    }
    // As in Discord's own message box, a text that starts with a registered command runs it.
    const [typed = '', name] = /^\/(\S+)\s*/.exec(text) ?? [];
    if (prompt.command) this.#runCommand(chatId, userId, prompt.command, text);
    else if (name && this.#commandNamed(name)) {
      this.#runCommand(chatId, userId, name, text.slice(typed.length));
    } else this.#write(chatId, userId, text);
  }

  #write(channelId: string, userId: string, text: string): void {
    const missing = Object.entries(INTENTS)
      .filter(([, bit]) => ![...this.#sessions].some(({ intents }) => intents & bit))
      .map(([name]) => name);
    if (missing.length > 0) {
      this.#problem = `A bot needs the intents Guilds and GuildMessages to hear a message in a server, and this one did not ask for ${missing.join(' or ')}. If it answers a slash command, name that with --command.`;
    }
    const { user: author, ...member } = memberOf(userId);
    const message = {
      ...BLANK_MESSAGE,
      id: this.newId(),
      channel_id: channelId,
      guild_id: GUILD_ID,
      author,
      member,
      content: text.includes(MENTION) ? text : `${MENTION} ${text}`,
      mentions: [{ ...userOf(BOT.id), member }],
      timestamp: new Date().toISOString(),
    };
    this.userMessages.set(message.id, message);
    this.announce(channelId, 'MESSAGE_CREATE', message, INTENTS.GuildMessages);
  }

  /** `given` is the command's name, and after a colon the option's, for a bot that registers elsewhere. */
  #runCommand(channelId: string, userId: string, given: string, text: string): void {
    const [name = '', named] = given.replace(/^\//, '').split(':');
    const command = this.#commandNamed(name);
    const texts = objectsOf(command?.options).filter(({ type }) => type === STRING_OPTION);
    const option = named ?? (command ? texts[0]?.name : 'prompt');
    if (!command && !named) {
      const known = this.commands.map((own) => `/${stringOf(own.name)}`).join(', ');
      this.#problem = known
        ? `The bot did not register /${name}. Its commands are ${shorten(known, 200)}.`
        : `The bot registered no commands, so the text went in an option named prompt. Name another with --command ${name}:OPTION.`;
    }
    this.#interact(channelId, userId, `the command /${name}`, {
      type: APPLICATION_COMMAND,
      data: {
        id: command?.id ?? this.newId(),
        type: CHAT_INPUT,
        name,
        guild_id: command?.guild_id,
        options: option && text ? [{ type: STRING_OPTION, name: option, value: text }] : [],
      },
    });
  }

  #interact(channelId: string, userId: string, name: string, fields: JsonObject): void {
    const id = this.newId();
    const token = `interaction-${id}`;
    const chatId = this.chatOf(channelId);
    this.interactions.set(token, { id, chatId, name, at: Date.now(), isAnswered: false });
    this.announce(channelId, 'INTERACTION_CREATE', {
      id,
      token,
      version: 1,
      application_id: BOT.id,
      guild_id: GUILD_ID,
      guild: { id: GUILD_ID, locale: 'en-US', features: [] },
      channel_id: channelId,
      channel: this.threads.get(channelId) ?? textChannelOf(channelId),
      member: { ...memberOf(userId), permissions: PERMISSIONS },
      app_permissions: PERMISSIONS,
      locale: 'en-US',
      guild_locale: 'en-US',
      entitlements: [],
      authorizing_integration_owners: { 0: GUILD_ID },
      context: 0,
      attachment_size_limit: 10 * 1024 * 1024,
      ...fields,
    });
  }
}
