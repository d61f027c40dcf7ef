// Judges the user's own formatter while Preview shows it, in a worker of its own.
import { shallow } from 'zustand/shallow';
import { InputError, messageOf } from '../../core/input-error.ts';
import { FORMATTER_PATH, type FormatterAnswer } from '../../sources/live/protocol.ts';
import { firstPlatform, useWork } from '../state/open-work.ts';
import { useFormatted, useRuns } from '../state/results.ts';
import { useTabMemory } from '../state/work.ts';
import { useYours } from '../state/yours.ts';
import { connect, type Connection } from './connection.ts';
import { newestOnly } from './newest-only.ts';

let connection: Connection | undefined;

function disconnect(): void {
  connection?.close();
  connection = undefined;
}

/** The input itself, or of a recording its last answer. */
function markdownOnShow(): string {
  const { formatted } = useFormatted.getState();
  return formatted?.text ?? useRuns.getState().simulated[0]?.trace.replies.at(-1)?.answer ?? '';
}

async function runFormatter(markdown: string, signal: AbortSignal): Promise<string[]> {
  const headers = { 'content-type': 'application/json' };
  const body = JSON.stringify({ markdown });
  const response = await fetch(FORMATTER_PATH, { method: 'POST', headers, body, signal }).catch(
    () => Promise.reject(new InputError('The streamscope command has stopped.')),
  );
  if (!response.ok) throw new InputError(`The formatter was not run: ${await response.text()}`);
  const answer: FormatterAnswer = await response.json();
  if ('error' in answer) throw new InputError(answer.error);
  const { payloads } = answer;
  const printed = payloads.length > 1 ? JSON.stringify(payloads, null, 2) : payloads.join('');
  useYours.setState({ printed });
  return payloads;
}

async function refresh(signal: AbortSignal): Promise<void> {
  signal.addEventListener('abort', disconnect);
  const { formatter } = useYours.getState();
  const { yourPayload = '', yourDialect } = useTabMemory.getState();
  const platform = firstPlatform(useWork.getState().view.chats);
  const markdown = markdownOnShow();
  const nothing = { judgement: undefined, failure: undefined, isStale: false };
  if ((formatter ? markdown : yourPayload).trim() === '') {
    return useYours.setState({ ...nothing, printed: '' });
  }
  try {
    const output = formatter ? await runFormatter(markdown, signal) : yourPayload;
    connection ??= connect();
    const judgement = await connection.call((engine) =>
      engine.judge(markdown, output, platform, yourDialect),
    );
    useYours.setState({ ...nothing, judgement });
  } catch (error) {
    if (signal.aborted) return;
    disconnect();
    useYours.setState({ ...nothing, printed: '', failure: messageOf(error) });
  }
}

export function followYours(): void {
  const { request } = newestOnly(refresh);
  let last: unknown[] = [];
  function follow(): void {
    const { showsYours, yourPayload, yourDialect } = useTabMemory.getState();
    const { workspace, chats } = useWork.getState().view;
    if (!showsYours || workspace !== 'preview') return;
    const basis = [
      markdownOnShow(),
      chats,
      yourPayload,
      yourDialect,
      useYours.getState().formatter,
    ];
    if (shallow(basis, last)) return;
    last = basis;
    useYours.setState({ isStale: true });
    request();
  }
  for (const store of [useWork, useTabMemory, useFormatted, useRuns, useYours])
    store.subscribe(follow);
}
