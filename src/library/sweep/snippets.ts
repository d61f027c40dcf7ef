/** The recommended pace in words and as code, for a bot that does not use the library. */

import type { ChatKind } from '../../core/platform.ts';
import type { SnippetWriter } from '../../platforms/debugger/snippets.ts';
import { MOCKS } from '../../platforms/mocks.ts';
import { CHATS, type Tuning } from './chats.ts';

export const ASSUMPTIONS =
  'This holds only for a bot that shares one throttle among all its replies to a chat, makes no call there until a retry_after has run out, and always sends the finished text at the end.';

export const SNIPPET_NOTE =
  'The snippet sets the pace alone: it sends the text as it is, and cuts it at spaces.';

/** Rounded up to a tenth, so that it is never faster than the rate. */
export function secondsBetweenEdits(rate: number): number {
  return Math.ceil(Number((10 / rate).toFixed(6))) / 10;
}

export function describePace(rate: number): string {
  return `Leave at least ${secondsBetweenEdits(rate)} s between edits (edit_rate_limit: ${rate}).`;
}

export interface Snippet {
  client: string;
  language: SnippetWriter['language'];
  code: string;
}

/** For each client of the chat's platform, a function that streams pieces of text at this pace. */
export function snippetsFor(chat: ChatKind, { edit_rate_limit, chunk_size }: Tuning): Snippet[] {
  return MOCKS[CHATS[chat].platform].debugger.snippets.map((writer) => ({
    client: writer.client,
    language: writer.language,
    code: writer.write(secondsBetweenEdits(edit_rate_limit), chunk_size),
  }));
}
