import { diffArrays } from 'diff';

/** The model's text in a script: its `@@ text` blocks. */
export function scriptAnswer(script: string): string {
  const blocks = script.split(/^@@ /m).filter((block) => block.startsWith('text\n'));
  return blocks.map((block) => block.slice('text\n'.length).trim()).join('\n\n');
}

/** Runs of letters and digits, link targets among them. A code block's language is never drawn. */
function wordsOf(text: string): string[] {
  return text.replace(/^ *```\w+$/gm, '').match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

/** The share of the script's words that came back in order, and of the words that came back, the script's. */
export function wordFigures(expected: string, actual: string) {
  const [wanted, got] = [wordsOf(expected), wordsOf(actual)];
  const changes = diffArrays(wanted, got);
  const common = changes
    .filter((change) => !change.added && !change.removed)
    .flatMap((change) => change.value).length;
  return {
    words: wanted.length,
    recall: common / wanted.length,
    precision: common / got.length,
    changes,
  };
}
