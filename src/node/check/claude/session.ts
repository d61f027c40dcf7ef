import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { objectOf, stringOf, tryParseJson, type JsonObject } from '../../../core/json.ts';
import { atTheirTimes } from '../pace.ts';
import { resultLine, toolUseIn, VERSION } from './print-mode.ts';
import type { ClaudeArguments, TimedLine } from './print-mode.ts';

/** What the stand-in `claude` tells `check` of a turn. A number is the time from which it plays. */
export type TurnNews = number | 'waits' | 'stopped';

interface SessionParts {
  args: ClaudeArguments;
  /** One turn as `stream-json`, made anew for each prompt. */
  turn(): TimedLine[];
  /** Each tool call waits for the caller's permission. */
  asksPermission: boolean;
  write(text: string): void;
  tell(news: TurnNews): Promise<void>;
}

/** The Agent SDK ends the session unless Claude Code confirms each of these that it sent. */
const CONFIRMED = [
  'hooks',
  'plugins',
  'settings',
  'managed_settings',
  'mcp_servers',
  'disallowed_tools',
  'additional_directories',
  'code_running_mcp_tools',
];

const CONTROL_ANSWERS: Record<string, JsonObject> = {
  initialize: {
    commands: [],
    agents: [],
    models: [],
    account: {},
    output_style: 'default',
    available_output_styles: ['default'],
    claude_code_version: VERSION,
    ...Object.fromEntries(CONFIRMED.map((name) => [`${name}_applied`, true])),
  },
  interrupt: { still_queued: [] },
  mcp_status: { mcpServers: [] },
};

const INTERRUPTED = {
  subtype: 'error_during_execution',
  is_error: true,
  result: undefined,
  errors: [],
  terminal_reason: 'aborted_streaming',
};

/** The stand-in `claude` in print mode: one turn, or a turn for each prompt of the Agent SDK. */
export class Session {
  readonly #parts: SessionParts;
  #turn = new AbortController();
  #onPermission: ((isAllowed: boolean) => void) | undefined;

  constructor(parts: SessionParts) {
    this.#parts = parts;
  }

  interrupt(): void {
    this.#turn.abort();
    this.#onPermission?.(false);
  }

  /** Resolves with whether the turn ended well. */
  async playTurn(): Promise<boolean> {
    const { args, asksPermission } = this.#parts;
    const { signal } = (this.#turn = new AbortController());
    const lines = this.#parts.turn();
    const played: JsonObject[] = [];
    let from = 0;
    while (played.length < lines.length && !signal.aborted) {
      await this.#parts.tell(from);
      for await (const { at, line } of atTheirTimes(lines.slice(played.length), signal, from)) {
        played.push(line);
        if (args.format === 'stream-json') this.#printLine(line);
        const use = asksPermission && args.takesPermissionRequests && toolUseIn(line);
        if (!use) continue;
        from = at;
        if (!(await this.#isAllowed(use))) this.#turn.abort();
        break;
      }
    }
    if (played.length < lines.length) {
      await this.#parts.tell('stopped');
      played.push(resultLine({ blocks: [], endAt: 0 }, args, INTERRUPTED));
      if (args.format === 'stream-json') this.#printLine(played.at(-1) ?? {});
    }
    const result = played.at(-1) ?? {};
    if (args.format === 'text') this.#parts.write(`${stringOf(result.result)}\n`);
    if (args.format === 'json') {
      this.#print(args.isVerbose ? played.filter(({ type }) => type !== 'stream_event') : result);
    }
    return result.is_error !== true;
  }

  /** Answers the lines of `input` until it ends. Resolves with whether the last turn ended well. */
  async converse(input: Readable): Promise<boolean> {
    let turns = Promise.resolve(true);
    for await (const text of createInterface({ input, crlfDelay: Infinity })) {
      const { type, request_id, request, response } = objectOf(tryParseJson(text));
      if (type === 'user') turns = turns.then(() => this.playTurn());
      if (type === 'control_response') {
        this.#onPermission?.(objectOf(objectOf(response).response).behavior === 'allow');
      }
      if (type !== 'control_request') continue;
      const subtype = stringOf(objectOf(request).subtype);
      const answer = Object.hasOwn(CONTROL_ANSWERS, subtype) ? CONTROL_ANSWERS[subtype] : {};
      const success = { subtype: 'success', request_id, response: answer };
      this.#print({ type: 'control_response', response: success });
      if (subtype === 'interrupt') this.interrupt();
    }
    this.#onPermission?.(false);
    return turns;
  }

  async #isAllowed({ id, name, input }: JsonObject): Promise<boolean> {
    const answer = new Promise<boolean>((resolve) => (this.#onPermission = resolve));
    await this.#parts.tell('waits');
    const request = { subtype: 'can_use_tool', tool_name: name, input, tool_use_id: id };
    this.#print({ type: 'control_request', request_id: randomUUID(), request });
    return answer;
  }

  #printLine(line: JsonObject): void {
    if (line.type !== 'stream_event' || this.#parts.args.hasPartials) this.#print(line);
  }

  #print(value: unknown): void {
    this.#parts.write(`${JSON.stringify(value)}\n`);
  }
}
