import * as v from 'valibot';
import type { WebSocket } from 'ws';
import { InputError } from '../../core/input-error.ts';
import { MESSAGE_CAPS, PLATFORM_ROWS, PLATFORMS } from '../../platforms/index.ts';
import { SERVERS } from '../../platforms/servers.ts';
import type { WatchRequest, WatchUpdate } from '../../sim/world/watch-protocol.ts';
import { parseMessage } from '../server/server.ts';
import type { MockChat, Mocks } from './chats.ts';

const UPDATE_EVERY_MS = 150;
const POLICY_VIOLATION = 1008;

const chatAddress = v.object({ platform: v.picklist(PLATFORMS), id: v.string() });

const USUAL_CHATS = PLATFORMS.flatMap((platform) =>
  PLATFORM_ROWS[platform].chats.map(({ mockId }) => ({
    platform,
    id: SERVERS[platform].chatId ?? String(mockId),
  })),
);

const REQUEST: v.GenericSchema<WatchRequest> = v.variant('type', [
  v.object({ type: v.literal('watch'), chat: chatAddress }),
  v.object({ type: v.literal('say'), chat: chatAddress, text: v.pipe(v.string(), v.nonEmpty()) }),
  v.object({
    type: v.literal('press'),
    chat: chatAddress,
    messageId: v.optional(v.union([v.string(), v.number()])),
    label: v.string(),
  }),
]);

/** Gives, each time, what the page has not yet seen of a chat. A call in flight is sent again. */
function createPatcher(): (chat: MockChat) => WatchUpdate['watched'] {
  let kept = { calls: 0, changes: 0 };
  return ({ address, log }) => {
    const calls = { keep: kept.calls, add: log.calls.slice(kept.calls) };
    const changes = { keep: kept.changes, add: log.changes.slice(kept.changes) };
    const inFlight = calls.add.findIndex(({ pending }) => pending);
    kept = {
      calls: inFlight < 0 ? log.calls.length : calls.keep + inFlight,
      changes: log.changes.length,
    };
    return { chat: address, log: { ...log, calls, changes } };
  };
}

/** Keeps one page up to date with the chat that it watches, and passes its messages to the bot. */
export function serveWatcher(socket: WebSocket, { chats, inboxes, unsimulated }: Mocks): void {
  let watching: { empty: MockChat; patch: ReturnType<typeof createPatcher> } | undefined;
  let sent = '';

  function sendNews(): void {
    // A page that has stopped reading gets all that it missed in one later patch.
    if (socket.bufferedAmount > 0) return;
    const chat = watching && (chats.find(watching.empty.address) ?? watching.empty);
    const update: WatchUpdate = {
      chats: chats.all.map(({ address }) => address),
      usualChats: USUAL_CHATS,
      connected: PLATFORMS.filter((platform) => inboxes[platform].isConnected),
      problems: PLATFORMS.flatMap((platform) => {
        const why = inboxes[platform].problem;
        return why ? [{ platform, why }] : [];
      }),
      unsimulated: [...unsimulated],
      watched: chat && watching?.patch(chat),
    };
    const text = JSON.stringify(update);
    if (text !== sent) socket.send((sent = text));
  }

  function obey(request: unknown): void {
    if (!v.is(REQUEST, request)) throw new InputError('A page may only watch, write and press');
    if (request.type === 'watch') {
      watching = { empty: chats.empty(request.chat), patch: createPatcher() };
      sent = '';
      return;
    }
    const { platform, id: chatId } = request.chat;
    const inbox = inboxes[platform];
    if (request.type === 'press') {
      const { messageId, label } = request;
      if (messageId === undefined) inbox.stopDraft?.({ chatId });
      else inbox.press({ chatId, messageId, label });
      return;
    }
    const { text } = request;
    if (text.length > MESSAGE_CAPS[platform]) {
      throw new InputError('The platform does not take this message');
    }
    chats.open(request.chat).startReply(text);
    inbox.say({ chatId, text });
  }

  const timer = setInterval(sendNews, UPDATE_EVERY_MS);
  socket.on('close', () => clearInterval(timer));
  socket.on('message', (data) => {
    try {
      obey(parseMessage(data));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      socket.close(POLICY_VIOLATION, error.message);
    }
  });
}
