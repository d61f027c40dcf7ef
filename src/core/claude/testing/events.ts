// Builders for Messages API events and Claude Code's lines.

export const text = (words: string) => ({ type: 'text', text: words });
export const thinking = (words: string) => ({ type: 'thinking', thinking: words });
export const bash = (id: string, command: string) => ({
  type: 'tool_use',
  id,
  name: 'Bash',
  input: { command },
});
export const toolResult = (id: string, content: unknown) => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
});

export const messageStart = (id = 'm1') => ({
  type: 'message_start',
  message: { id, content: [] },
});
export const blockStart = (index: number, block: object) => ({
  type: 'content_block_start',
  index,
  content_block: block,
});
export const blockDelta = (index: number, delta: object) => ({
  type: 'content_block_delta',
  index,
  delta,
});
export const blockStop = (index: number) => ({ type: 'content_block_stop', index });
export const messageEnd = (reason = 'end_turn') => [
  { type: 'message_delta', delta: { stop_reason: reason } },
  { type: 'message_stop' },
];

/** A block's start and deltas, without its stop. */
export const streamed = (index: number, kind: 'text' | 'thinking', ...pieces: string[]) => [
  blockStart(index, { type: kind, [kind]: '' }),
  ...pieces.map((piece) => blockDelta(index, { type: `${kind}_delta`, [kind]: piece })),
];

export const partial = (...events: object[]) =>
  events.map((event) => ({ type: 'stream_event', event }));
export const assistant = (id: string, ...content: object[]) => ({
  type: 'assistant',
  message: { id, content },
});
export const user = (content: unknown) => ({ type: 'user', message: { content } });
export const result = (words = '') => ({ type: 'result', subtype: 'success', result: words });
