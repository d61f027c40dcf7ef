// Judges the user's own formatter while Preview shows it, in a worker of its own.
import { shallow } from 'zustand/shallow';
import { InputError, messageOf } from '../../core/input-error.ts';
import { FORMATTER_PATH, type FormatterAnswer } from '../../sources/live/protocol.ts';
import { firstPlatform, useWork } from '../state/open-work.ts';
import { useFormatted, useRuns } from '../state/results.ts';
import { useTabMemory } from '../state/work.ts';
import { useYours, type YoursState } from '../state/yours.ts';
import { keptWorker } from './connection.ts';
import { newestOnly } from './newest-only.ts';

const callWorker = keptWorker();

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

/** All that the newest request for a judgement depends on. */
let basis: unknown[] = [];

async function refresh(signal: AbortSignal): Promise<void> {
  const judged = basis;
  function show(outcome: Partial<YoursState>): void {
    // A judgement that was overtaken shows, but not as that of the present text.
    const isStale = judged !== basis;
    useYours.setState({ judgement: undefined, failure: undefined, isStale, ...outcome });
  }

  const { formatter } = useYours.getState();
  const { yourPayload = '', yourDialect } = useTabMemory.getState();
  const platform = firstPlatform(useWork.getState().view.chats);
  const markdown = markdownOnShow();
  if ((formatter ? markdown : yourPayload).trim() === '') return show({ printed: '' });
  try {
    const output = formatter ? await runFormatter(markdown, signal) : yourPayload;
    const judgement = await callWorker(signal, (engine) =>
      engine.judge(markdown, output, platform, yourDialect),
    );
    show({ judgement });
  } catch (error) {
    if (!signal.aborted) show({ printed: '', failure: messageOf(error) });
  }
}

export function followYours(): void {
  const { request } = newestOnly(refresh);
  function follow(): void {
    const { showsYours, yourPayload, yourDialect } = useTabMemory.getState();
    const { workspace, chats } = useWork.getState().view;
    if (!showsYours || workspace !== 'preview') return;
    const now = [markdownOnShow(), chats, yourPayload, yourDialect, useYours.getState().formatter];
    if (shallow(now, basis)) return;
    basis = now;
    useYours.setState({ isStale: true });
    request();
  }
  for (const store of [useWork, useTabMemory, useFormatted, useRuns, useYours])
    store.subscribe(follow);
}
