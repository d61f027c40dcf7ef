import { useMemo } from 'react';
import { cached } from '../../core/cached.ts';
import type { Platform } from '../../core/platform.ts';
import { shift, type Range } from '../../core/range.ts';
import type { RichText } from '../../sim/rich-text.ts';
import { chatAt } from '../../sim/trace/chat-at.ts';
import type { Trace } from '../../sim/trace/trace.ts';
import { useInputView } from '../input/input-view.ts';
import { useSheet, type Sheet } from '../input/sheet.ts';
import { useFormatted, useRuns } from '../state/results.ts';
import { sourceOfChunk } from '../state/linked.ts';
import { usePlayback } from '../state/playback.ts';
import { firstPlatform, useWork } from '../state/open-work.ts';
import { align, type Match } from './align.ts';
import { readPayload, type ReadPayload } from './payload.ts';

export interface PreviewMessage {
  payload: string;
  /** Absent for the platform's usual one. */
  dialect?: string;
  /** Present where the message has another cap than the platform's usual one. */
  cap?: number;
  /** What counts against the platform's cap. */
  length: number;
  /** Present where a mock has already read the payload, which another bot may send in any mode. */
  content?: RichText;
  /** Which reply it is of, and what that answers, where there are several. */
  reply?: { index: number; prompt: string };
  /** Its part of `Preview.text`. */
  source?: Range;
  /** Where the next message of the same reply begins in `Preview.text`, and why there. */
  cut?: { offset: number; why: string };
}

/** What Preview's three panes show. */
export interface Preview {
  platform: Platform;
  /** The text in the Input box. */
  text: string;
  messages: readonly PreviewMessage[];
  /** The playhead is before the end, so the last message is still growing. */
  isPlaying: boolean;
}

export function readMessage(platform: Platform, message: PreviewMessage): ReadPayload {
  const { payload, dialect, content } = message;
  const read = readPayload(platform, payload, dialect);
  if (!content || (content.text === read.content.text && !read.refusal)) {
    return { ...read, content: content ?? read.content };
  }
  return { content, matches: alignedWith(content)(payload) };
}

/** A message that was sent in another mode has one payload, so its matches are worked out once. */
const alignedWith = cached(({ text }: RichText) => {
  let matches: Match[] | undefined;
  return (payload: string): Match[] => (matches ??= align(text, payload));
});

function messagesAt(trace: Trace, time: number, sheet: Sheet | undefined): PreviewMessage[] {
  const { messages, draft } = chatAt(trace, time);
  const drafts = draft?.content.text ? [{ ...draft, id: undefined }] : [];
  return [...messages, ...drafts].map(({ id, reply: index, content }) => {
    const { payload, length, cap } = content;
    const [reply, place] = [trace.replies[index], sheet?.places[index]];
    const chunk = reply?.messageIds.findIndex((each) => each === id) ?? -1;
    const own = chunk >= 0 && reply?.cuts.length ? sourceOfChunk(reply, chunk) : undefined;
    const cut = time === Infinity ? reply?.cuts[chunk] : undefined;
    return {
      payload,
      length,
      cap,
      content,
      reply: reply && trace.replies.length > 1 ? { index, prompt: reply.prompt } : undefined,
      source: place && (own ? shift(own, place.start) : place),
      cut: cut && { why: cut.why, offset: place ? place.start + cut.offset : Infinity },
    };
  });
}

/**
 * Markdown needs only the formatter. A recording, a bot's chat and any moment before the end come
 * from the run.
 */
export function usePreview(): Preview {
  const platform = useWork(({ view }) => firstPlatform(view.chats));
  const position = usePlayback((playback) => playback.position);
  const showsBot = useRuns(({ watched }) => watched !== undefined);
  const formatted = useFormatted((state) =>
    position === 'end' && !showsBot ? state.formatted : undefined,
  );
  const trace = useRuns(({ watched, simulated }) =>
    formatted ? undefined : (watched ?? simulated[0])?.trace,
  );
  const ownSheet = useSheet(useInputView().showsReply);
  const sheet = formatted || showsBot ? undefined : ownSheet;
  return useMemo(() => {
    if (formatted) return { ...formatted, isPlaying: false };
    const time = position === 'end' ? Infinity : position;
    return {
      platform: trace?.platform ?? platform,
      text: sheet?.text ?? '',
      messages: trace ? messagesAt(trace, time, sheet) : [],
      isPlaying: position !== 'end' || trace?.openUntil !== undefined,
    };
  }, [formatted, trace, position, sheet, platform]);
}
