import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = 'fixtures/recordings/scripts';

/** Each scripted reply's text, with a call and a result in place of each tool step. */
export const SAMPLES = readdirSync(FOLDER).map((name) => {
  const sections = readFileSync(`${FOLDER}/${name}`, 'utf8').split(/^@@ /m);
  const parts = sections.flatMap((section) => {
    const [, kind, tool, body = ''] = /^(\w+) ?(.*)\n([^]*)/.exec(section) ?? [];
    if (kind === 'tool') return `● **${tool}** \`src/cart.js\`\n⎿ first line\n  second line`;
    return kind === 'text' ? body.trim() : [];
  });
  return { name, text: parts.join('\n\n') };
});
