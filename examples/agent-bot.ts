// A Telegram bot on the Claude Agent SDK. It keeps a session for each user, and asks before a tool runs.
// Tools act on this machine, so only the users in TOOL_USER_IDS (such as "12345,67890") get any.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { CanUseTool } from '@anthropic-ai/claude-agent-sdk';
import { Bot, InlineKeyboard } from 'grammy';
import { streamToTelegram, type TelegramReply, type ToolActivity, type Words } from 'streamscope';
import { AgentSession } from './agent-session.ts';
import { finishOnShutdown, pressStop, startReply } from './open-replies.ts';

const toolUsers = new Set(process.env.TOOL_USER_IDS?.match(/\d+/g));
const bot = new Bot(process.env.TELEGRAM_BOT_TOKEN ?? '', {
  client: { apiRoot: process.env.TELEGRAM_API_ROOT ?? 'https://api.telegram.org' },
});

/** By the user's language. What is left out stays English. */
const WORDS: Record<string, Partial<Words>> = {
  de: {
    placeholder: 'Ich denke nach …',
    stop_button: 'Stopp',
    done: 'fertig',
    aborted: 'Antwort angehalten',
    error: 'Antwort wegen eines Fehlers abgebrochen',
  },
};

/** A file's folder and contents stay out of the chat. */
function renderTool({ kind, name, input }: ToolActivity): string | null | undefined {
  if (name !== 'Read') return undefined;
  const file = basename(String(Object(input).file_path)).replaceAll('`', '');
  return kind === 'call' ? `● **Read** \`${file}\`` : null;
}

const sessions = new Map<string, AgentSession>();
/** The open questions, by the id in their buttons. */
const questions = new Map<string, { userId: number; decide: (isAllowed: boolean) => void }>();

interface Request {
  chatId: number;
  userId: number;
  name: string;
  input: Record<string, unknown>;
}

/** A question that is withdrawn, or whose reply has ended, counts as denied. */
async function askPermission(
  reply: TelegramReply,
  { chatId, userId, name, input }: Request,
  signal: AbortSignal,
): ReturnType<CanUseTool> {
  const id = randomUUID();
  const decision = new Promise<boolean>((decide) => {
    questions.set(id, { userId, decide });
    if (signal.aborted) decide(false);
    signal.addEventListener('abort', () => decide(false));
    void reply.catch(() => {}).then(() => decide(false));
  });
  // The user must see all that they allow. No line of JSON can close the fence.
  const question = `Allow ${name}?\n\n\`\`\`json\n${JSON.stringify(input, undefined, 2)}\n\`\`\``;
  const keyboard = new InlineKeyboard().text('Allow', `allow:${id}`).text('Deny', `deny:${id}`);
  const { messageIds, undelivered } = await reply.interject(question, { keyboard });
  const isAllowed = undelivered.length === 0 && (await reply.waitFor(decision));
  questions.delete(id);
  bot.api.editMessageReplyMarkup(chatId, Number(messageIds.at(-1))).catch(() => {});
  return isAllowed
    ? { behavior: 'allow', updatedInput: input }
    : { behavior: 'deny', message: 'The user did not allow it.' };
}

function answer(
  chatId: number,
  user: { id: number; language_code?: string },
  prompt: string,
  threadId?: number,
): void {
  const key = `${chatId} ${threadId} ${user.id}`;
  const session = sessions.get(key) ?? new AgentSession(toolUsers.has(String(user.id)));
  sessions.set(key, session);
  let reply: TelegramReply;
  startReply(user.id, (options) =>
    session.ask(
      prompt,
      (name, input, { signal }) =>
        askPermission(
          reply,
          { chatId, userId: user.id, name, input },
          AbortSignal.any([signal, options.signal]),
        ),
      (agent) =>
        (reply = streamToTelegram(bot.api, chatId, agent, {
          ...options,
          threadId,
          // Stop then interrupts the turn, and leaves the query open for the next.
          keepOpen: true,
          words: WORDS[user.language_code ?? ''],
          renderTool,
          keyboard: ({ ending, cutoff }) =>
            ending === 'final' && !cutoff ? undefined : new InlineKeyboard().text('Continue'),
        })),
    ),
  );
}

bot.on('message:text', ({ chat, from, message }) => {
  answer(
    chat.id,
    from,
    message.text,
    message.is_topic_message ? message.message_thread_id : undefined,
  );
});

bot.on('callback_query:data', async (ctx) => {
  const { data, from, message } = ctx.callbackQuery;
  const [action, id = ''] = data.split(':');
  const question = questions.get(id);
  if (question?.userId === from.id) question.decide(action === 'allow');
  if (action === 'stop') pressStop(data, from.id);
  if (action === 'Continue' && message) {
    answer(
      message.chat.id,
      from,
      'Continue.',
      message.is_topic_message ? message.message_thread_id : undefined,
    );
  }
  await ctx.answerCallbackQuery();
});

bot.catch(({ message }) => console.error(message));
finishOnShutdown(() => bot.stop());
await bot.start();
