import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { toDeltas } from '../../core/claude/to-deltas.ts';
import { messageOf } from '../../core/input-error.ts';
import { objectOf, stringOf } from '../../core/json.ts';
import { systemClock } from '../../library/system-clock.ts';
import type { Answerer, Question } from './conversation.ts';
import { API_KEY_VARIABLE } from './secrets.ts';

const MAX_TOKENS = 32_000;

function messagesOf({ prompt, history }: Question): Anthropic.MessageParam[] {
  const earlier = history.flatMap((turn): Anthropic.MessageParam[] => [
    { role: 'user', content: turn.prompt },
    { role: 'assistant', content: turn.answer },
  ]);
  return [...earlier, { role: 'user', content: prompt }];
}

function explain(error: unknown, baseUrl: string): string {
  if (error instanceof APIConnectionError) {
    return `The Messages API at ${new URL(baseUrl).host} cannot be reached.`;
  }
  if (!(error instanceof APIError)) return `The Messages API broke off: ${messageOf(error)}.`;
  const said = stringOf(objectOf(objectOf(error.error).error).message) || error.message;
  if (error.status === 401) return `The Messages API refused ${API_KEY_VARIABLE}: ${said}`;
  return `The Messages API ${error.status ? `answered ${error.status}` : 'broke off'}: ${said}`;
}

/** Answers through the Messages API. The SDK takes its address from `ANTHROPIC_BASE_URL`. */
export function anthropicAnswerer(apiKey: string, model: string): Answerer {
  const client = new Anthropic({ apiKey, authToken: null, logLevel: 'off' });
  return {
    title: model,
    name: { format: 'api-stream', label: 'Messages API stream' },
    async answer(question, sink, signal) {
      try {
        const events = await client.messages.create(
          { model, max_tokens: MAX_TOKENS, messages: messagesOf(question), stream: true },
          { signal },
        );
        for await (const delta of toDeltas(events, systemClock)) sink.push(delta);
        sink.close();
      } catch (error) {
        throw new Error(explain(error, client.baseURL));
      }
    },
  };
}
