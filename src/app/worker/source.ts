import type { Recording } from '../../core/recording/recording.ts';
import { LOG_FORMAT } from '../../library/explain/log-format.ts';

/** As `readAs`: a ready payload, whose kind is detected. */
export const ANY_PAYLOAD = 'payload';

/** As `readAs`: a bot's log, and one of its chats. Without one, the worst is shown. */
export function asLog(chat?: string): string {
  return chat === undefined ? LOG_FORMAT.format : `${LOG_FORMAT.format} ${chat}`;
}

/** Undefined where `readAs` is not for a log. */
export function logOptionsIn(readAs = ''): { chat?: string } | undefined {
  const [format, chat] = readAs.split(' ');
  return format === LOG_FORMAT.format ? { chat } : undefined;
}

/** What a worker is given to read. */
export interface WorkerInput {
  text: string;
  readAs?: string;
  charsPerSecond: number;
  /** A live run, which is taken in place of the text. */
  live?: Recording;
}
