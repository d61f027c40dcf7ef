import { readFileSync } from 'node:fs';

function lastText(script: string): string {
  const url = new URL(`../fixtures/recordings/scripts/${script}.md`, import.meta.url);
  return readFileSync(url, 'utf8').split('@@ text\n').at(-1) ?? '';
}

const ANSWERS = ['review', 'short', 'unicode'].map(lastText).join('\n');

function grow(length: number, head: string, piece: (index: number) => string): string {
  const pieces = [head];
  for (let total = head.length; total < length; total += pieces.at(-1)?.length ?? 0) {
    pieces.push(piece(pieces.length));
  }
  return pieces.join('').slice(0, length);
}

/** Texts of a given length: the sample answers over and over, and one huge block of each kind. */
export const SHAPES = {
  answers: (length: number): string => grow(length, '', () => `${ANSWERS}\n`),
  fence: (length: number): string =>
    grow(length, '```ts\n', (n) => `  const total${n} = items[${n}].cents * qty < limit;\n`),
  list: (length: number): string =>
    grow(length, '', (n) => `- Step ${n} — check the **totals** in \`cart${n}\` again\n`),
  table: (length: number): string =>
    grow(
      length,
      '| Order | State | Cents |\n|---|---|--:|\n',
      (n) => `| A-${n} | paid | ${n % 977} |\n`,
    ),
  paragraph: (length: number): string =>
    grow(length, '', (n) => `Order ${n} was **rounded** twice, so its total is off by a cent. `),
};

/** Links and their definitions, which together take `length` characters. */
function references(length: number): [links: string, definitions: string] {
  const each = (piece: (n: number) => string): string =>
    Array.from({ length: length / 80 }, (_, n) => piece(n + 1000)).join('');
  return [
    each((n) => `Order ${n} is on [this page][p${n}].\n\n`),
    `${each((n) => `[p${n}]: https://shop.example/orders/${n}\n`)}\n`,
  ];
}

const sentence = (n: number): string => `Order ${n} was **rounded** twice, so it is a cent off.`;
const json = (n: number): string => `{"order":${n},"state":"paid"},`;

/** More shapes that a parser is tempted to read again for each snapshot. */
export const STREAMED_SHAPES: Record<string, (length: number) => string> = {
  'One quote': (length) => grow(length, '', (n) => `> ${sentence(n)}\n`),
  'A quote of paragraphs': (length) => grow(length, '', (n) => `> ${sentence(n)}\n>\n`),
  'A list under one item': (length) => grow(length, '1. Orders\n', (n) => `   - ${sentence(n)}\n`),
  'One item of one line': (length) => grow(length, '- ', (n) => `${sentence(n)} `),
  'A fence in an item': (length) => grow(length, '1. Run:\n   ```\n', (n) => `   ${json(n)}\n`),
  'A table in a quote': (length) =>
    grow(length, '> | Order | State |\n> |-|-|\n', (n) => `> | A-${n} | paid |\n`),
  'Indented code': (length) => grow(length, '', (n) => `    ${json(n)}\n`),
  "One tool's result": (length) => grow(length, '⎿ Read\n', (n) => `  ${json(n)}\n`),
  'One line of code': (length) => grow(length, '```json\n', json),
  'One word': (length) => grow(length, '', (n) => `QUJD${n}`),
  'Lines of links': (length) =>
    grow(length, '', (n) => `[Order ${n}](https://shop.example/${n})\n`),
  'Links, then their definitions': (length) => references(length).join(''),
  'Definitions, then their links': (length) => references(length).reverse().join(''),
};

/** One definition that takes half the text, and links to it in the other half. */
export function oneLongDefinition(length: number): string {
  return `${'[a] '.repeat(length / 8)}\n\n[a]: https://shop.example/${'x'.repeat(length / 2)}`;
}

/** A Claude Code transcript of about `length` characters. Each turn reads a file and answers. */
export function longTranscript(length: number): string {
  const [file, answer] = [SHAPES.fence(35_000), lastText('review')];
  const lines: string[] = [];
  let total = 0;
  function add(type: 'user' | 'assistant', content: unknown): void {
    const n = lines.length;
    const timestamp = new Date(Date.UTC(2026, 0, 1) + n * 20_000).toISOString();
    const message = { id: `msg_${n}`, role: type, content };
    const line = { parentUuid: n ? `u${n - 1}` : null, uuid: `u${n}`, type, timestamp, message };
    lines.push(JSON.stringify(line));
    total += lines.at(-1)?.length ?? 0;
  }
  for (let turn = 0; total < length; turn++) {
    const id = `toolu_${turn}`;
    add('user', `Review file ${turn}`);
    add('assistant', [{ type: 'tool_use', id, name: 'Read', input: { file_path: `${turn}.ts` } }]);
    add('user', [{ type: 'tool_result', tool_use_id: id, content: file }]);
    add('assistant', [{ type: 'text', text: answer }]);
  }
  return `${lines.join('\n')}\n`;
}
