import Anthropic from '@anthropic-ai/sdk';
import type { ReplySource } from 'streamscope';

const anthropic = new Anthropic();

/** Claude's answer, as a stream of Messages API events. streamscope closes it if the reply ends early. */
export function askClaude(prompt: string): ReplySource {
  return anthropic.messages.stream({
    model: process.env.ANTHROPIC_MODEL ?? 'claude-opus-5-6',
    max_tokens: 32_000,
    // Without `display`, current models leave out the text that `show_thinking` would show.
    // Models before Claude 4.6 refuse this line.
    thinking: { type: 'adaptive', display: 'summarized' },
    messages: [{ role: 'user', content: prompt }],
  });
}
