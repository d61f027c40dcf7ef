// One long-lived Agent SDK query, which answers a user's prompts in turn.
import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { query } from '@anthropic-ai/claude-agent-sdk';
import type { CanUseTool, Query, SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import type { ReplyResult } from 'streamscope';

/** Each open query is a process, so one that has been unused for this long is closed. */
const UNUSED_MS = 30 * 60_000;

export class AgentSession {
  readonly #hasTools: boolean;
  #open: { agent: Query; prompts: PassThrough } | undefined;
  #sessionId: string | undefined;
  #canUseTool: CanUseTool | undefined;
  #turns: Promise<unknown> = Promise.resolve();
  #unused: NodeJS.Timeout | undefined;

  constructor(hasTools: boolean) {
    this.#hasTools = hasTools;
  }

  /** Waits for the turns before it, since Claude Code would merge prompts that come during a turn. */
  ask(
    prompt: string,
    canUseTool: CanUseTool,
    stream: (agent: Query) => Promise<ReplyResult>,
  ): Promise<ReplyResult> {
    const turn = this.#turns.then(async () => {
      clearTimeout(this.#unused);
      this.#canUseTool = canUseTool;
      const { agent, prompts } = (this.#open ??= this.#start());
      prompts.write({
        type: 'user',
        uuid: randomUUID(),
        message: { role: 'user', content: prompt },
        parent_tool_use_id: null,
      } satisfies SDKUserMessage);
      const result = await stream(agent);
      this.#sessionId = result.sessionId ?? this.#sessionId;
      // The process may be gone or stuck. The next prompt starts another, which resumes the session.
      if (result.ending === 'error' || result.ending === 'stopped') this.close();
      else this.#unused = setTimeout(() => this.close(), UNUSED_MS);
      return result;
    });
    this.#turns = turn.catch(() => {});
    return turn;
  }

  close(): void {
    this.#open?.agent.close();
    this.#open = undefined;
  }

  #start(): { agent: Query; prompts: PassThrough } {
    const prompts = new PassThrough({ objectMode: true });
    const agent = query({
      prompt: prompts,
      options: {
        resume: this.#sessionId,
        includePartialMessages: true,
        thinking: { type: 'adaptive', display: 'summarized' },
        // The machine's own settings could let tools run without asking.
        settingSources: [],
        permissionMode: 'default',
        ...(!this.#hasTools && { tools: [], strictMcpConfig: true }),
        canUseTool: async (...request) =>
          (await this.#canUseTool?.(...request)) ?? {
            behavior: 'deny',
            message: 'No one is here.',
          },
        pathToClaudeCodeExecutable: process.env.CLAUDE_CODE_PATH,
      },
    });
    return { agent, prompts };
  }
}
