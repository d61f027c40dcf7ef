import type { Splice } from '../../core/recording/recording.ts';
import type { MessageId } from '../../core/stream/transport.ts';
import { chatName } from '../../platforms/index.ts';
import type { RunLog } from '../../sim/trace/trace.ts';
import {
  WATCH_PATH,
  type ChatAddress,
  type LogPatch,
  type WatchRequest,
  type WatchUpdate,
} from '../../sim/world/watch-protocol.ts';
import { RUN_KEY, useBots } from '../state/bots.ts';
import { seek } from '../state/playback.ts';
import { setWatchedRun } from '../state/results.ts';
import { select } from '../state/selection.ts';
import { useTabMemory } from '../state/work.ts';
import { useWork } from '../state/open-work.ts';
import { deferredModule } from '../ui/deferred.tsx';

const loadJudge = deferredModule(() =>
  Promise.all([import('../../sim/trace/build-trace.ts'), import('../../platforms/mocks.ts')]),
);

let socket: WebSocket | undefined;
/** Of the chat that the server last spoke of. */
let latest: { name: string; log: RunLog } | undefined;

function send(request: WatchRequest): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

function patched(before: RunLog | undefined, patch: LogPatch): RunLog {
  const splice = <Item>(items: Item[] | undefined, { keep, add }: Splice<Item[]>): Item[] => [
    ...(items ?? []).slice(0, keep),
    ...add,
  ];
  return {
    ...patch,
    calls: splice(before?.calls, patch.calls),
    changes: splice(before?.changes, patch.changes),
  };
}

async function showLatest(): Promise<void> {
  const [{ buildTrace }, { MOCKS }] = await loadJudge();
  const { watching } = useBots.getState();
  const shown = watching && latest?.name === chatName(watching) ? latest : undefined;
  setWatchedRun(
    shown && {
      key: RUN_KEY,
      label: 'Your bot',
      trace: buildTrace(shown.log, MOCKS[shown.log.platform]),
    },
  );
}

/** Without a chat, the simulated runs come back. */
export function watch(chat: ChatAddress | undefined): void {
  useBots.setState({ watching: chat });
  useTabMemory.setState({ hasLeftBot: chat === undefined });
  select(undefined);
  if (chat) send({ type: 'watch', chat });
  seek(Infinity);
  if (chat) void showLatest();
  else setWatchedRun(undefined);
}

export function say(chat: ChatAddress, text: string): void {
  send({ type: 'say', chat, text });
  seek(Infinity);
}

/** Without a `messageId`, the button is the one under the draft. */
function press(label: string, messageId?: MessageId): void {
  const { watching: chat } = useBots.getState();
  if (chat) send({ type: 'press', chat, messageId, label });
  seek(Infinity);
}

/** The bot's newest chat, or else one in which it can be written to. */
export function watchNewest(): void {
  const { chats, usualChats, connected, problems } = useBots.getState();
  const inUse = [...connected, ...problems.map(({ platform }) => platform)];
  const reachable = usualChats.find(({ platform }) => inUse.includes(platform));
  watch(chats.at(-1) ?? reachable ?? usualChats[0]);
}

function receive({ watched, ...status }: WatchUpdate): void {
  const before = useBots.getState();
  const signs = [status.connected, status.chats, status.unsimulated, status.problems];
  const hasBot = before.hasBot || signs.some(({ length }) => length > 0);
  useBots.setState({ ...status, hasBot });
  const isFirstChat = before.watching && before.chats.length === 0 && status.chats.length > 0;
  // A link shows what its sender saw, and a reload what the user last chose.
  const staysOnWork = useWork.getState().origin === 'link' || useTabMemory.getState().hasLeftBot;
  const isFirstBot = hasBot !== before.hasBot && !staysOnWork;
  if (isFirstBot || isFirstChat) watchNewest();
  if (!watched) return;
  // The first patch after a change of chat keeps nothing, so the last chat's log does no harm.
  latest = { name: chatName(watched.chat), log: patched(latest?.log, watched.log) };
  if (useBots.getState().watching) void showLatest();
}

/** Shows a bot as soon as the mocks have seen one, until the user turns to the input again. */
export function followBots(): void {
  useBots.setState({ press });
  socket = new WebSocket(`ws://${location.host}${WATCH_PATH}`);
  socket.addEventListener('message', ({ data }: MessageEvent<string>) => receive(JSON.parse(data)));
  socket.addEventListener('close', ({ reason }) =>
    useBots.setState({ connected: [], ending: reason || 'The server has stopped' }),
  );
  useWork.subscribe(({ input }, before) => {
    if (input !== before.input && useBots.getState().watching) watch(undefined);
  });
}
