import type { MessageId } from '../../core/stream/transport.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import type { TextMark } from './text/marked-text.tsx';

interface FlaggedText {
  /** The message's last text. The marks fit no earlier one. */
  text: string;
  marks: TextMark[];
}

/** The words that the verdict found doubled, out of place or left over, by message. */
export function flaggedText({ messages, verdict }: Trace): Map<MessageId, FlaggedText> {
  const flagged = new Map(
    messages.map(({ id, text }): [MessageId, FlaggedText] => [id, { text, marks: [] }]),
  );
  const places = verdict.problems.flatMap(({ shown, why }) => (shown ? [{ ...shown, why }] : []));
  for (const { messageId, start, end, why } of places.sort((a, b) => a.start - b.start)) {
    flagged.get(messageId)?.marks.push({ kind: 'flagged', start, end, title: why });
  }
  return flagged;
}
