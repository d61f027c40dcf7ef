import { objectOf } from '../../../core/json.ts';
import type { Answer, FaultAnswers } from '../../../sim/world/mock.ts';
import { failure, invalidField, rateLimited } from './answers.ts';

/** A global 429 says nothing of the route's own bucket. */
function botFlood(seconds: number): Answer {
  const { response, ...notes } = rateLimited(seconds);
  const headers = {
    'retry-after': String(Math.ceil(seconds)),
    'x-ratelimit-global': 'true',
    'x-ratelimit-scope': 'global',
  };
  const body = { ...objectOf(response.body), global: true };
  return { ...notes, response: { ...response, headers, body } };
}

export const FAULT_ANSWERS: FaultAnswers = {
  lasting: {
    blocked: () => failure(403, 50001, 'Missing Access'),
    bad_buttons: ({ body: { components } }) =>
      Array.isArray(components) && components.length > 0
        ? invalidField('components', 'BUTTON_COMPONENT_INVALID_EMOJI', 'Invalid emoji')
        : undefined,
    no_history: ({ body }) =>
      body.message_reference
        ? failure(403, 160002, 'Cannot reply without permission to read message history')
        : undefined,
  },
  restart: failure(502, 0, '502: Bad Gateway'),
  botFlood,
};
