import { objectOf } from '../../../core/json.ts';
import type { Answer, FaultAnswers } from '../../../sim/world/mock.ts';
import type { WireRequest } from '../../../sim/world/wire.ts';
import { badRequest, failure, tooManyRequests } from './answers.ts';

/** The ids of basic groups lie between this and 0, and those of supergroups below it. */
const SUPERGROUP_ZERO = -1_000_000_000_000;

/** The id that a basic group gets when it is upgraded. Undefined for any other chat. */
export function supergroupIdOf(id = 0): number | undefined {
  return id < 0 && id > SUPERGROUP_ZERO ? SUPERGROUP_ZERO + id : undefined;
}

function blocked({ body }: WireRequest): Answer {
  const how = Number(body.chat_id) > 0 ? 'blocked by the user' : 'kicked from the supergroup chat';
  return failure(403, `Forbidden: bot was ${how}`);
}

function migrated(request: WireRequest): Answer | undefined {
  const migrate_to_chat_id = supergroupIdOf(Number(request.body.chat_id));
  if (!migrate_to_chat_id) return undefined;
  const { error, response } = badRequest('group chat was upgraded to a supergroup chat');
  const body = { ...objectOf(response.body), parameters: { migrate_to_chat_id } };
  return { error, response: { ...response, body } };
}

export const FAULT_ANSWERS: FaultAnswers = {
  lasting: {
    blocked,
    migrated,
    bad_buttons: ({ body }) => (body.reply_markup ? badRequest('BUTTON_DATA_INVALID') : undefined),
  },
  restart: failure(500, 'Internal Server Error: restart'),
  botFlood: tooManyRequests,
};
