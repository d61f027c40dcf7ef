import { Bot, Download, SendHorizontal, X } from 'lucide-react';
import { type ReactNode, type SubmitEvent } from 'react';
import { MESSAGE_CAPS, chatName } from '../../platforms/index.ts';
import { maskTrace } from '../../sim/trace/mask-trace.ts';
import type { ChatAddress } from '../../sim/world/watch-protocol.ts';
import { useBots } from '../state/bots.ts';
import { useRuns } from '../state/results.ts';
import { useTabMemory } from '../state/work.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { download } from '../ui/download.ts';
import { Notice } from '../ui/Notice.tsx';
import { Select } from '../ui/Select.tsx';
import styles from './BotBar.module.css';
import { say, watch, watchNewest } from './feed.ts';

/** Goes under the chats once a bot has called the mocks: its chats, and the box for writing to it. */
export function BotBar(): ReactNode {
  const { hasBot, watching, unsimulated, problems, ending } = useBots();
  if (!hasBot) return null;
  const problem = problems.find(({ platform }) => platform === watching?.platform);
  return (
    <section aria-label="Your bot" className={styles.bar}>
      {ending && <Notice tone="danger">{ending}. Reload to connect again.</Notice>}
      {watching && unsimulated.length > 0 && (
        <Notice>
          These calls were refused, as they are not simulated: {unsimulated.join(', ')}.
        </Notice>
      )}
      {problem && <Notice>{problem.why}</Notice>}
      <div className={styles.row}>
        <strong>
          <Bot size={16} aria-hidden /> Your bot
        </strong>
        {watching ? (
          <ChatControls watching={watching} />
        ) : (
          <Button size="small" onClick={watchNewest}>
            Show its chat
          </Button>
        )}
        {watching && !ending && <MessageBox chat={watching} />}
      </div>
    </section>
  );
}

function ChatControls({ watching }: { watching: ChatAddress }): ReactNode {
  const { chats, usualChats } = useBots();
  const trace = useRuns(({ watched }) => watched?.trace);
  const byName = new Map([...usualChats, ...chats].map((chat) => [chatName(chat), chat]));
  return (
    <>
      <Select
        aria-label="Chat"
        options={[...byName.keys()]}
        value={chatName(watching)}
        onChange={(name) => watch(byName.get(name))}
      />
      <IconButton
        icon={Download}
        label="Save the trace"
        disabled={!trace}
        onClick={() => trace && download('bot.trace.json', `${JSON.stringify(maskTrace(trace))}\n`)}
      />
      <IconButton icon={X} label="Back to the simulation" onClick={() => watch(undefined)} />
    </>
  );
}

function MessageBox({ chat }: { chat: ChatAddress }): ReactNode {
  const isConnected = useBots(({ connected }) => connected.includes(chat.platform));
  const text = useTabMemory(({ botMessage }) => botMessage);
  const setText = (botMessage: string): void => useTabMemory.setState({ botMessage });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    say(chat, text.trim());
    setText('');
  }

  return (
    <form onSubmit={submit}>
      <input
        aria-label="Message to the bot"
        placeholder={isConnected ? 'Write to the bot' : 'The bot gets this once it connects'}
        autoComplete="off"
        maxLength={MESSAGE_CAPS[chat.platform]}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <IconButton
        type="submit"
        variant="primary"
        icon={SendHorizontal}
        label="Send"
        disabled={text.trim() === ''}
      />
    </form>
  );
}
