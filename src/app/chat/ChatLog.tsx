import { ArrowDown } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, type MouseEvent, type ReactNode } from 'react';
import { countOf, formatDuration } from '../../core/units.ts';
import type { ChatState } from '../../sim/trace/chat-at.ts';
import { linkedTo, type Linked } from '../state/linked.ts';
import { usePlayback } from '../state/playback.ts';
import type { Run } from '../state/results.ts';
import { useSelection, type Selection } from '../state/selection.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { chatRows, clockTime, flaggedText, reachOf, type Row } from './chat-rows.ts';
import styles from './ChatPane.module.css';
import { BotMessage, Draft, Prompt } from './messages.tsx';
import { reveal, useChatScroll, type Focus } from './use-chat-scroll.ts';

const FOCUS: Record<Selection['kind'], Focus> = {
  message: 'whole',
  reply: 'whole',
  problem: 'flagged',
  warning: 'end',
  call: 'end',
  decision: 'end',
  cut: 'end',
  freeze: 'end',
};

function isSelected(
  row: Row,
  selection: Selection | undefined,
  linked: Linked | undefined,
): boolean {
  if (!linked || row.kind === 'gap') return false;
  const { reply } = row.kind === 'prompt' ? row : row.message;
  if (selection?.kind === 'reply') return reply === linked.reply;
  return row.kind === 'message' && row.message.id === linked.messageId;
}

interface ChatLogProps {
  run: Run;
  name: string;
  chat: ChatState;
  time: number;
}

export function ChatLog({ run: { key, trace }, name, chat, time }: ChatLogProps): ReactNode {
  const selection = useSelection((state) =>
    state.selection?.run === key ? state.selection : undefined,
  );
  const linked = useMemo(() => selection && linkedTo(trace, selection), [trace, selection]);
  const flagged = useMemo(() => flaggedText(trace), [trace]);
  const isAtEnd = time >= trace.durationMs;
  const reach = useMemo(() => reachOf(trace, isAtEnd), [trace, isAtEnd]);
  const rows = chatRows(trace, chat.messages, time);
  const { log, drawn, isFollowing, onScroll, hold, shiftTo } = useChatScroll(rows, reach, time);
  const later = rows.length - drawn.end;
  const isOver = isAtEnd && trace.openUntil === undefined;

  /** A paused chat follows again once the playhead moves. A playing one would do so at once. */
  const whileAt = (): number | undefined => (usePlayback.getState().playing ? undefined : time);

  const revealSelected = useEffectEvent(({ kind }: Selection) => {
    const centre = rows.findIndex((row) => isSelected(row, selection, linked));
    const isNewest = centre === rows.length - 1 && isFollowing && FOCUS[kind] !== 'flagged';
    const isAllInSight = log.current?.scrollHeight === log.current?.clientHeight;
    if (centre < 0 || isNewest || isAllInSight) return;
    hold({
      centre,
      whileAt: whileAt(),
      arrive: (row, element) => reveal(row, element, FOCUS[kind]),
    });
  });
  useEffect(() => selection && revealSelected(selection), [selection]);

  /** What a click opens must not be scrolled away as if it were new text. */
  function holdWhileOpening({ target }: MouseEvent): void {
    const opens = target instanceof Element && target.closest('[aria-expanded]');
    if (opens && isFollowing) hold({ centre: rows.length - 1, whileAt: time });
  }

  function drawRow(row: Row, index: number): ReactNode {
    if (row.kind === 'gap') {
      return <p className={styles.gap}>{formatDuration(row.realMs)} idle, shortened</p>;
    }
    const frame = {
      run: key,
      platform: trace.platform,
      time: clockTime(trace, row.at),
      continues: rows[index - 1]?.kind === row.kind,
      selected: isSelected(row, selection, linked),
    };
    if (row.kind === 'prompt') return <Prompt {...frame} reply={row.reply} text={row.text} />;
    const { id, content, edits } = row.message;
    const found = flagged.get(id);
    const marks = found?.marks.length && found.text === content.text ? found.marks : undefined;
    const reply = trace.settings.simulation.concurrent_replies > 1 ? row.message.reply : undefined;
    return <BotMessage {...frame} {...{ id, content, edits, reply, marks }} />;
  }

  return (
    <div className={styles.body}>
      <div
        ref={log}
        role="log"
        aria-label={name}
        aria-live="off"
        tabIndex={0}
        className={styles.log}
        onScroll={onScroll}
        onClickCapture={holdWhileOpening}
      >
        <div className={styles.column}>
          {drawn.start > 0 && (
            <Button size="small" className={styles.more} onClick={() => shiftTo(drawn.start)}>
              {countOf(drawn.start, 'earlier message')}
            </Button>
          )}
          {rows.slice(drawn.start, drawn.end).map((row, offset) => (
            <div key={row.key} data-row={drawn.start + offset} data-kind={row.kind}>
              {drawRow(row, drawn.start + offset)}
            </div>
          ))}
          {later > 0 && (
            <Button size="small" className={styles.more} onClick={() => shiftTo(drawn.end - 1)}>
              {countOf(later, 'later message')}
            </Button>
          )}
          {isOver && chat.messages.length === 0 && (
            <p className={styles.gap}>Nothing was delivered</p>
          )}
          {later === 0 && chat.draft && (
            <Draft
              run={key}
              trace={trace}
              content={chat.draft.content}
              secondsLeft={Math.ceil((chat.draft.until - time) / 1000)}
              selectedCall={linked?.call}
            />
          )}
        </div>
      </div>
      {!isFollowing && (
        <IconButton
          icon={ArrowDown}
          label="Follow the newest text"
          variant="outline"
          className={styles.follow}
          onClick={() => hold(undefined)}
        />
      )}
    </div>
  );
}
