import Anthropic from '@anthropic-ai/sdk';
import type { ReplySource } from 'streamscope';

const anthropic = new Anthropic();

/** Claude's answer, as a stream of Messages API events. */
export function askClaude(prompt: string): ReplySource {
  return anthropic.messages.stream({
    model: process.env.ANTHROPIC_MODEL ?? 'claude-opus-5-6',
    max_tokens: 8192,
    messages: [{ role: 'user', content: prompt }],
  });
}
