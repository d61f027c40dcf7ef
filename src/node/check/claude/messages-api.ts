import { InputError } from '../../../core/input-error.ts';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../../../core/json.ts';
import { TooLargeError } from '../../../sim/world/wire.ts';
import { streamSSE } from '../../server/hono.ts';
import { hangUpSignal, readRequest } from '../../server/read-request.ts';
import { Routes } from '../../server/server.ts';
import { atTheirTimes } from '../pace.ts';
import { CHARACTERS_A_TOKEN, eventsOf, stopReasonOf, wholeMessage } from './events.ts';
import { allAtOnce, messagesOf, withThinking, type Block, type Script } from './script.ts';

const LARGEST_REQUEST_MB = 32;
const ERROR_TYPES = {
  400: 'invalid_request_error',
  404: 'not_found_error',
  413: 'request_too_large',
  500: 'api_error',
};
/** Any other type of tool runs on Anthropic's side, so no call of it reaches the caller. */
const CLIENT_TOOL = /^(?:$|custom$|bash_|text_editor_|memory_|computer_)/;

/** What a stand-in for Claude tells of each answer that it gives. */
export interface Audience {
  /** `from` is the time in the script at which it starts, or goes on after a tool call. */
  onPlay(script: Script, from: number): void;
  /** The caller left before the end. */
  onHangUp(): void;
}

function refusal(status: keyof typeof ERROR_TYPES, message: string): Response {
  const body = { type: 'error', error: { type: ERROR_TYPES[status], message } };
  return Response.json(body, { status, headers: { 'x-should-retry': 'false' } });
}

/** Keeps the calls of tools that are offered. The text around any other is joined into one block. */
function withTools(script: Script, offered: readonly JsonObject[]): Script {
  const tools = offered.filter(({ type }) => CLIENT_TOOL.test(stringOf(type)));
  const byName = new Map(tools.map((tool) => [stringOf(tool.name).toLowerCase(), tool]));
  const blocks: Block[] = [];
  for (const block of script.blocks) {
    const last = blocks.at(-1);
    if (block.kind === 'tool') {
      const tool = byName.get(block.name.toLowerCase());
      // The result is the caller's to give.
      if (tool) blocks.push({ ...block, name: stringOf(tool.name), result: undefined });
    } else if (block.kind === 'text' && last?.kind === 'text') {
      for (const [index, { at, text }] of block.pieces.entries()) {
        last.pieces.push({ at, text: index === 0 ? `\n\n${text}` : text });
      }
    } else blocks.push({ ...block, pieces: [...block.pieces] });
  }
  return { ...script, blocks };
}

/** Current models think only where it is asked for, and show it only where a summary is. */
function displayOf({ type = 'disabled', display }: JsonObject): 'shown' | 'omitted' | 'off' {
  if (type === 'disabled') return 'off';
  return display === 'summarized' ? 'shown' : 'omitted';
}

/** The message that follows the tool call whose result the request ends with, else the first. */
function nextMessage(script: Script, history: JsonObject[]): { message: Script; from: number } {
  const answered = objectsOf(history.at(-1)?.content).map((block) => block.tool_use_id);
  const messages = messagesOf(script);
  const before = messages.findIndex(({ blocks }) =>
    blocks.some((block) => block.kind === 'tool' && answered.includes(block.id)),
  );
  return { message: messages[before + 1] ?? script, from: messages[before]?.endAt ?? 0 };
}

/** A stand-in for the Messages API that answers every prompt with `whole`. */
export function messagesRoutes(whole: Script, audience: Audience, playsTools = true): Routes {
  let wasCutOff = false;
  return new Routes()
    .post('/v1/messages', async (c) => {
      const hangUp = hangUpSignal(c.env.outgoing);
      const { body } = await readRequest(c.env.incoming, LARGEST_REQUEST_MB);
      const model = stringOf(body.model);
      const history = objectsOf(body.messages);
      // The real Claude Code would carry out a recording's commands and edits on this machine.
      const isClaudeCode = c.req.header('user-agent')?.startsWith('claude-cli/');
      const hasTools = playsTools && !isClaudeCode && objectOf(body.tool_choice).type !== 'none';
      const tools = hasTools ? objectsOf(body.tools) : [];
      const asked = withTools(withThinking(whole, displayOf(objectOf(body.thinking))), tools);
      // A bot that asks for the rest of a cut-off answer must not get all of it again.
      const wantsRest = wasCutOff && history.some(({ role }) => role === 'assistant');
      const script = wantsRest ? { blocks: [], endAt: 0 } : asked;
      const { message, from } = nextMessage(script, history);
      wasCutOff ||= !['end_turn', 'tool_use'].includes(stopReasonOf(message));
      const isStreamed = body.stream === true;
      const seen = isStreamed ? script.blocks : messagesOf(script).flatMap(blocksAtOnce);
      audience.onPlay({ ...script, blocks: seen }, from);

      if (isStreamed) {
        const response = streamSSE(c, async (stream) => {
          for await (const { event } of atTheirTimes(eventsOf(message, model), hangUp, from)) {
            await stream.writeSSE({ event: event.type, data: JSON.stringify(event) });
          }
          if (hangUp.aborted) audience.onHangUp();
        });
        // Without a charset, Python's requests would read the events as Latin-1.
        response.headers.set('content-type', 'text/event-stream; charset=utf-8');
        return response;
      }
      await atTheirTimes([{ at: message.endAt }], hangUp, from).next();
      if (hangUp.aborted) audience.onHangUp();
      return message.error === undefined
        ? c.json(wholeMessage(message, model))
        : refusal(500, message.error);
    })
    .post('/v1/messages/count_tokens', async (c) => {
      const { body } = await readRequest(c.env.incoming, LARGEST_REQUEST_MB);
      return c.json({ input_tokens: Math.ceil(JSON.stringify(body).length / CHARACTERS_A_TOKEN) });
    })
    .all('/v1/*', () => refusal(404, 'streamscope stands in for POST /v1/messages alone.'))
    .onError((error) => {
      if (!(error instanceof InputError)) throw error;
      return refusal(error instanceof TooLargeError ? 413 : 400, error.message);
    });
}

function blocksAtOnce(message: Script): Block[] {
  return [...allAtOnce(message).blocks, ...message.blocks.filter(({ kind }) => kind === 'tool')];
}
