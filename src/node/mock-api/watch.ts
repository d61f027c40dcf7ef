import * as v from 'valibot';
import type { WebSocket } from 'ws';
import { InputError } from '../../core/input-error.ts';
import { MESSAGE_CAPS, PLATFORMS } from '../../core/platform.ts';
import type { WatchRequest, WatchUpdate } from '../../sim/world/watch-protocol.ts';
import { parseMessage } from '../server/sockets.ts';
import type { MockChat } from './chats.ts';
import type { Mocks } from './service.ts';

const UPDATE_EVERY_MS = 150;
const POLICY_VIOLATION = 1008;

const REQUEST: v.GenericSchema<WatchRequest> = v.variant('type', [
  v.object({
    type: v.literal('watch'),
    chat: v.object({ platform: v.picklist(PLATFORMS), id: v.string() }),
  }),
  v.object({
    type: v.literal('say'),
    chatId: v.pipe(v.number(), v.safeInteger(), v.notValue(0)),
    text: v.pipe(v.string(), v.nonEmpty(), v.maxLength(MESSAGE_CAPS.telegram)),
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
export function serveWatcher(socket: WebSocket, { chats, updates, unsimulated }: Mocks): void {
  let watching: { empty: MockChat; patch: ReturnType<typeof createPatcher> } | undefined;
  let sent = '';

  function sendNews(): void {
    // A page that has stopped reading gets all that it missed in one later patch.
    if (socket.bufferedAmount > 0) return;
    const chat = watching && (chats.find(watching.empty.address) ?? watching.empty);
    const update: WatchUpdate = {
      chats: chats.all.map(({ address }) => address),
      isPolling: updates.isPolling,
      unsimulated: [...unsimulated],
      watched: chat && watching?.patch(chat),
    };
    const text = JSON.stringify(update);
    if (text !== sent) socket.send((sent = text));
  }

  function obey(request: unknown): void {
    if (!v.is(REQUEST, request)) throw new InputError('A page may only watch and write');
    if (request.type === 'watch') {
      watching = { empty: chats.empty(request.chat), patch: createPatcher() };
      sent = '';
    } else {
      chats.open({ platform: 'telegram', id: String(request.chatId) }).startReply(request.text);
      updates.addMessage(request.chatId, request.text);
    }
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
