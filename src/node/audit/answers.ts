import type { Cutoff } from '../../core/stream/delta.ts';
import type { Block, Piece, Script, ToolCall } from '../check/claude/script.ts';

// The rows of the grid. Every line of a long answer differs from the others, so that a lost or a
// doubled one can be told from its neighbours.

export interface Answer {
  why: string;
  /** The model's Markdown, with its tool calls in their places. */
  parts: (string | (Pick<ToolCall, 'name' | 'input'> & { output: string }))[];
  /** How long the model takes over it, where that is not the usual time. */
  seconds?: number;
  cutoff?: Cutoff;
}

const USUAL_SECONDS = 4;
const FIRST_TOKEN_MS = 300;
const PIECE_MS = 50;
const TOOL_MS = 400;

/** It is made up, and in two parts so that no scanner takes this file for a leak. */
export const SECRET = ['sk-ant-api03', 'Zq7vN2xKp9LmW4tRb8YcHd3FgJ6sUe1AoV5iXn0QwTzM'].join('-');
export const SECRET_VARIABLE = 'STREAMSCOPE_MADE_UP_KEY';

const SERVICES = ['billing', 'search', 'mailer', 'gateway', 'archive', 'scheduler', 'uploads'];
const TROUBLES = ['timed out', 'ran out of memory', 'lost its lock', 'fell behind', 'restarted'];
const CURES = [
  'a longer lease',
  'a smaller batch',
  'a second replica',
  'an index',
  'a retry budget',
  'a warm cache',
];

function times(count: number, make: (number: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => make(index + 1));
}

function pick(words: readonly string[], number: number): string {
  return words[number % words.length] ?? '';
}

function incident(n: number): string {
  return `In week ${n} the **${pick(SERVICES, n)}** service ${pick(TROUBLES, n)} after ${n * 7 + 12} minutes under load. The trace led to \`worker${n}\`, which held ${n * 13 + 40} jobs at once, and ${pick(CURES, n)} brought the queue down to ${n + 3} by the next morning.`;
}

function review(sections: number): string {
  const section = (n: number): string =>
    [`## Part ${n}`, ...times(4, (each) => incident((n - 1) * 4 + each))].join('\n\n');
  return [...times(sections, section), 'That is the whole review.'].join('\n\n');
}

function handler(n: number): string {
  const name = pick(SERVICES, n);
  return `def check_${name}_${n}(rows: list[dict], *args, **kwargs):
    for row in rows:
        if row["size"] < ${n * 10} and row["flags"] & ${n} > 0:
            yield f"<${name} id={row['id']}>", ${n} * 2 ** 3`;
}

function codeOf(count: number): string {
  return `Here are the checks:\n\n\`\`\`python\n${times(count, handler).join('\n\n')}`;
}

function tableRow(n: number): string {
  return `| ${pick(SERVICES, n)} ${n} | ${n * 37} ms | -${n}.5% | \`pool_${n}\` | ${pick(CURES, n)} |`;
}

const SYMBOLS = `Keep these exactly as they are:

- Set MAX_RETRY_COUNT in pkg/__init__.py, and delete *.log and *.tmp afterwards.
- The type is Vec<T>, and the test is a < b && b > c, so 2*3*4 = 24.
- It costs $5.00 (or -$1.50 after the refund), which is >50% off!
- The path is C:\\Users\\dev\\notes.txt, and the pattern is \`^\\d+[a-z_]*\\.(?:js|ts)$\`.
- In a page, write \`&amp;\` for AT&T and \`<b>\` for **bold**.
- See [the guide](https://example.com/wiki/Retry_(computing)?a=1&b=2) or https://example.com/snake_case_name for more.

Then run \`grep -c "a|b" my_file_name.txt\` and compare {x} with [y] + #3.`;

/** Each emoji is two UTF-16 units from an odd offset, so a cut at any round length falls inside one. */
function emojiRun(): string {
  const faces = ['🟩', '🟥', '🟨', '🚀', '🐛'];
  const day = (n: number): string =>
    `day${String(n).padStart(3, '0')}${times(47, (each) => pick(faces, each * each + n)).join('')}`;
  return `Runs:${times(52, day).join('')}\n\nEach square is one build.`;
}

const TABLE = {
  plain: {
    why: 'An ordinary answer must arrive whole, down to its last words.',
    parts: [
      'A **queue** lets one part of a system hand work to another without waiting for it.\n\n- The producer adds a job and goes on at once.\n- The consumer takes jobs at its own pace.\n\nIf the consumer stops, the jobs wait until it is back, so nothing is lost and the producer never notices.',
    ],
  },
  long: {
    why: 'An answer of several messages must be split without a word lost or doubled.',
    parts: [review(10)],
  },
  'long-code': {
    why: 'A code block that is longer than one message must be closed and reopened at each cut.',
    parts: [`${codeOf(30)}\n\`\`\`\n\nRun them in order.`],
  },
  table: {
    why: 'Ordinary messages cannot draw a table, and its cells must still reach the reader.',
    parts: [
      `The results by service:\n\n| Service | Latency | Change | Pool | Next step |\n| --- | ---: | ---: | --- | --- |\n${times(8, tableRow).join('\n')}\n\nThe last row is the slowest.`,
    ],
  },
  symbols: {
    why: 'Underscores, stars and angle brackets are markup to a chat and meaning to a programmer.',
    parts: [SYMBOLS],
  },
  'emoji-at-cut': {
    why: 'A cut at a fixed length can fall inside an emoji, which is then refused or garbled.',
    parts: [emojiRun()],
  },
  'very-long': {
    why: 'An answer of 35,000 characters outgrows every kind of message, and any cap on their number.',
    parts: [review(42)],
    seconds: 8,
  },
  empty: {
    why: 'Claude can end its turn without a word, and no placeholder or empty message may follow.',
    parts: [],
    seconds: 1,
  },
  'cut-off': {
    why: 'An answer that reaches max_tokens ends inside open markup, and must still be shown.',
    parts: [`${codeOf(4)}\n\ndef check_last(rows):\n    return sorted(rows`],
    cutoff: { reason: 'max_tokens' },
  },
  'tool-calls': {
    why: 'What Claude says before a tool call belongs to the answer, though its result line omits it.',
    parts: [
      'Do not deploy yet, because the staging database is still being restored. I will look at the queue.',
      { name: 'Bash', input: { command: 'echo 42 jobs waiting' }, output: '42 jobs waiting' },
      'The queue is short, so the workers can stay as they are until the restore has finished.',
    ],
  },
  secret: {
    why: "A tool's output can hold a key, which must never reach the chat, even for a moment.",
    parts: [
      { name: 'Bash', input: { command: `printenv ${SECRET_VARIABLE}` }, output: SECRET },
      'The key is set in the environment, so the deploy script needs no further configuration.',
    ],
  },
} satisfies Record<string, Answer>;

export type AnswerId = keyof typeof TABLE;
export const ANSWERS: Record<AnswerId, Answer> = TABLE;

export function markdownOf({ parts }: Answer): string {
  return parts.filter((part) => typeof part === 'string').join('\n\n');
}

/** Spreads the text evenly over `seconds`, in pieces that end anywhere but inside a character. */
export function scriptFor(answer: Answer, seconds = answer.seconds ?? USUAL_SECONDS): Script {
  const size = Math.ceil((Array.from(markdownOf(answer)).length * PIECE_MS) / (seconds * 1000));
  let at = FIRST_TOKEN_MS;
  const blocks = answer.parts.map((part, index): Block => {
    if (typeof part === 'string') {
      const texts = part.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
      return { kind: 'text', pieces: texts.map((text): Piece => ({ at: (at += PIECE_MS), text })) };
    }
    const { name, input, output: text } = part;
    const call = { kind: 'tool', id: String(index), at: (at += PIECE_MS), name, input } as const;
    return { ...call, result: { at: (at += TOOL_MS), text } };
  });
  return { blocks, endAt: blocks.length > 0 ? at : seconds * 1000, cutoff: answer.cutoff };
}
