import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { toDeltas } from '../../core/claude/to-deltas.ts';
import type { Clock } from '../../core/clock.ts';
import { objectOf, stringOf } from '../../core/json.ts';
import { shorten } from '../../core/text.ts';
import { systemClock } from '../../library/system-clock.ts';
import type { Answerer, Question } from './conversation.ts';
import { ATTEMPTS, RequestWatch, rootCauseOf } from './request-watch.ts';
import { API_KEY_VARIABLE } from './secrets.ts';

const MAX_TOKENS = 32_000;
/** A proxy's error can be a whole page of HTML. */
const LONGEST_ERROR = 300;

/** Models before Claude 4.6 refuse adaptive thinking. */
const OLDER_MODEL = /claude-(?:[23]|(?:opus|sonnet|haiku)-4(?!-[6-9](?!\d)))/;

/** Current models leave the text of their thinking out, unless it is asked for. */
export function thinkingFor(model: string): Anthropic.ThinkingConfigParam | undefined {
  return OLDER_MODEL.test(model) ? undefined : { type: 'adaptive', display: 'summarized' };
}

function messagesOf({ prompt, history }: Question): Anthropic.MessageParam[] {
  const earlier = history.flatMap((turn): Anthropic.MessageParam[] => [
    { role: 'user', content: turn.prompt },
    { role: 'assistant', content: turn.answer },
  ]);
  return [...earlier, { role: 'user', content: prompt }];
}

function explain(error: unknown, baseUrl: string): string {
  if (error instanceof APIConnectionError) {
    return `The Messages API at ${new URL(baseUrl).host} cannot be reached (${rootCauseOf(error)}).`;
  }
  if (!(error instanceof APIError)) return `The Messages API broke off: ${rootCauseOf(error)}.`;
  const words = stringOf(objectOf(objectOf(error.error).error).message) || error.message;
  const said = shorten(words.replace(/\s+/g, ' '), LONGEST_ERROR);
  if (error.status === 401) return `The Messages API refused ${API_KEY_VARIABLE}: ${said}`;
  return `The Messages API ${error.status ? `answered ${error.status}` : 'broke off'}: ${said}`;
}

/** Answers through the Messages API. The SDK takes its address from `ANTHROPIC_BASE_URL`. */
export function anthropicAnswerer(
  apiKey: string,
  model: string,
  clock: Clock = systemClock,
): Answerer {
  const client = new Anthropic({
    apiKey,
    authToken: null,
    logLevel: 'off',
    maxRetries: ATTEMPTS - 1,
  });
  return {
    title: model,
    name: { format: 'api-stream', label: 'Messages API stream' },
    async answer(question, sink, signal) {
      const watch = new RequestWatch(clock, question.tell);
      try {
        const events = await client.withOptions({ fetch: watch.fetch }).messages.create(
          {
            model,
            max_tokens: MAX_TOKENS,
            thinking: thinkingFor(model),
            messages: messagesOf(question),
            stream: true,
          },
          { signal: AbortSignal.any([signal, watch.signal]) },
        );
        for await (const delta of toDeltas(events, clock)) {
          // The SDK ends an aborted stream as if it were over.
          watch.signal.throwIfAborted();
          sink.push(delta);
        }
        watch.signal.throwIfAborted();
        sink.close();
      } catch (error) {
        throw new Error(watch.signal.reason ?? explain(error, client.baseURL));
      } finally {
        watch.stop();
      }
    },
  };
}
